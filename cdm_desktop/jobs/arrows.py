"""The verb that writes the prerequisites as a table."""

from pathlib import Path

from cdm_desktop.domain.project import Project
from cdm_desktop.reports.data_files import write_arrows
from cdm_desktop.storage.drafts import replacing


def export_arrows(project: Project, path: Path) -> None:
    with replacing(path) as (draft,):
        write_arrows(project, draft)
