"""Writing a diagnosis out."""

from pathlib import Path

from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.reports.data_files import write_items, write_mastery, write_scores, write_summary
from cdm_desktop.reports.office import office_sheets
from cdm_desktop.reports.workbook import write_workbook
from cdm_desktop.storage.drafts import making, replacing
from cdm_desktop.storage.project_file import write_project


def export_workbook(project: Project, path: Path, task: Task | None = None) -> None:
    with replacing(Path(path)) as (draft,):
        _write_office_workbook(project, draft, task or Task())


def export_all(project: Project, folder: Path, task: Task | None = None) -> None:
    """The results as data, as a workbook and as a project: all of the files, or none."""
    task, folder = task or Task(), Path(folder)
    project.current_diagnosis()
    writers = {
        "scores.csv": write_scores,
        "mastery.csv": write_mastery,
        "items.csv": write_items,
        "summary.json": write_summary,
        "report.xlsx": _write_office_workbook,
        "project.cdm": write_project,
    }
    with making(folder), replacing(*(folder / name for name in writers)) as drafts:
        for done, (write, draft) in enumerate(zip(writers.values(), drafts, strict=True)):
            write(project, draft, task.part(done / len(writers), (done + 1) / len(writers)))


def _write_office_workbook(project: Project, path: Path, task: Task) -> None:
    task.report("Preparing the workbook", 0)
    write_workbook(office_sheets(project), path, task)
