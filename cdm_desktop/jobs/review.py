"""Reading responses for a user to look over and correct."""

from collections.abc import Sequence

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_tables
from cdm_desktop.importing.responses.reading import Reading


def review_responses(grids: Sequence[Grid], choices: Choices, task: Task | None = None) -> Reading:
    """`grids` holds every sheet of every file, in order. Bad input comes back as faults, never raised.

    `jobs.load.with_responses` then puts `Reading.responses` into a project.
    """
    return read_tables(grids, choices, task or Task())
