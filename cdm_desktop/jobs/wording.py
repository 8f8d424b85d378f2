"""Giving a school the wording files to edit."""

import shutil
from pathlib import Path

from cdm_desktop.domain.resources import resource
from cdm_desktop.storage.drafts import making, replacing


def copy_wording(folder: Path) -> None:
    """Files that are there already are the school's own, and stay."""
    lacking = [file for file in resource("wording").glob("*.toml") if not (folder / file.name).exists()]
    with making(folder), replacing(*(folder / file.name for file in lacking)) as drafts:
        for file, draft in zip(lacking, drafts, strict=True):
            shutil.copyfile(file, draft)
