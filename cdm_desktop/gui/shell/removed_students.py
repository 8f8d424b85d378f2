"""Offers to delete the earlier copies that hold a removed student, once the removal is saved.

It waits for the save because that makes one more such backup, and because a deletion cannot be undone.
"""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from cdm_desktop.domain.errors import counted, listed
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.choosers import Answer, ask
from cdm_desktop.jobs.earlier_copies import copies_holding, delete_copies, rows_of


def offer_deletion(
    window: QWidget,
    services: WindowServices,
    saved: Project,
    paths: Collection[Path],
    then: Callable[[], object],
) -> None:
    """Ask about the copies of these files, if a student was removed from the saved project. Then go on."""
    removed = services.document.removed
    gone = {key: rows for key, rows in removed.items() if not len(rows_of(saved, key))}
    if not gone:
        then()
        return

    def confirm(copies: dict[Path, bool]) -> None:
        for key in gone:
            removed.pop(key, None)
        names = listed(rows.called(len(rows) - 1) for rows in gone.values())
        lines = "".join(f"{copy.name}{'' if read else ' (unreadable)'}\n" for copy, read in copies.items())
        question = (
            f"{names} can still be found in {counted(len(copies), 'earlier copy', 'earlier copies')} "
            f"of the project:\n\n{lines}\n"
            "Delete these files for good? Everything else in them goes too. The saved project stays."
        )
        if copies and ask(window, question, Answer.Yes | Answer.No, Answer.No) == Answer.Yes:
            job = Job("Deleting the copies", lambda _: delete_copies(copies), lambda _: then(), urgent=True)
            services.runner.start(job)
        else:
            then()

    search = partial(copies_holding, paths, list(gone.values()))
    services.runner.start(Job("Looking through the backups", search, confirm, urgent=True))
