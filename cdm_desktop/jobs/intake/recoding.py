"""Open files of responses, read again in the code page that the user has chosen."""

from dataclasses import replace

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.jobs.intake.draft import Source


def recoded(source: Source, task: Task) -> Source:
    """Return the source with each sheet that is not Unicode in the chosen code page, if there is one."""
    chosen = source.choices.encoding
    paths = {path for path, grid in source.sheets if path and chosen and grid.encoding not in ("", chosen)}
    if not paths:
        return source
    fresh = {(path, grid.sheet): grid for path in paths for grid in read_grids(path, task, chosen)}
    sheets = ((path, fresh.get((path, grid.sheet), grid) if path else grid) for path, grid in source.sheets)
    return replace(source, sheets=tuple(sheets))
