"""Opening and saving a project."""

from pathlib import Path

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.load import prepared
from cdm_desktop.storage.backups import back_up, is_backup
from cdm_desktop.storage.claims import Claim, Stamp, stamp
from cdm_desktop.storage.drafts import replacing
from cdm_desktop.storage.project_file import read_project, write_project


def open_project(path: Path, task: Task | None = None) -> AssessmentView:
    """Return the project's test that was last worked on."""
    return prepared(read_project(Path(path), task or Task()))


def save_project(test: AssessmentView, path: Path, task: Task | None = None) -> None:
    """Save the whole project, to open next on this test. The file that it replaces is kept as a backup."""
    path = Path(path)
    if is_backup(path.resolve()):
        raise InputError(
            f"{path.name} is a backup, which is never changed. Work on a copy in another folder."
        )
    with replacing(path) as (draft,):
        write_project(test, draft, task or Task())
        back_up(path.resolve())


def save_over(test: AssessmentView, path: Path, as_opened: Stamp | None) -> None:
    """Refuses if a window holds the file, or if it has been saved since it was opened."""
    with Claim(path):
        if stamp(path) != as_opened:
            raise InputError(f"{path.name} was changed meanwhile. Run the command again.")
        save_project(test, path)
