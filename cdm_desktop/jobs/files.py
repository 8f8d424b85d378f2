"""Opening and saving a project."""

from pathlib import Path

from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.jobs.load import enrolled
from cdm_desktop.storage.claims import Claim
from cdm_desktop.storage.drafts import replacing
from cdm_desktop.storage.project_file import read_project, write_project


def open_project(path: Path, task: Task | None = None) -> Project:
    return enrolled(read_project(Path(path), task or Task()))


def save_project(project: Project, path: Path, task: Task | None = None) -> None:
    with replacing(Path(path)) as (draft,):
        write_project(project, draft, task or Task())


def freeze_saved(path: Path) -> None:
    """Records in a saved project that family pages have gone out."""
    with Claim(path):
        save_project(open_project(path).with_sitting(frozen=True), path)
