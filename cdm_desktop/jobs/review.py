"""Reading responses for a user to look over and correct."""

from collections.abc import Sequence

from cdm_desktop.domain.progress import Task
from cdm_desktop.importing.choices import Choices
from cdm_desktop.importing.grid import Grid
from cdm_desktop.importing.reading import Reading
from cdm_desktop.importing.responses import read_tables


def review_responses(grids: Sequence[Grid], choices: Choices, task: Task | None = None) -> Reading:
    """`grids` holds every sheet of every file, in order. Bad input comes back as faults, never raised.

    `jobs.load.with_responses` then puts `Reading.responses` into a project.
    """
    return read_tables(grids, choices, task or Task())
