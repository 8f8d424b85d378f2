"""Handing pages to a printer, which gives none back, and counting those that it took."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.output import print_documents

if TYPE_CHECKING:
    from PySide6.QtGui import QPagedPaintDevice

LAID_OUT_FIRST = 200
"""So many documents are laid out before the printer hears of any, so that an early cancel stops them all."""
_REMEDY = "Check the printer, or write the files and print those."


def print_pages(
    documents: Iterable[PagedDocument], count: int, printer: QPagedPaintDevice, task: Task
) -> tuple[int, str]:
    """Print `count` documents, each whole and on its own sheets, until a cancel or the printer's refusal.

    Return how many went out, and why the rest did not. If none did, the reason is raised.
    """
    rest, ready, sent = iter(documents), list[PagedDocument](), 0
    for document in islice(rest, LAID_OUT_FIRST):
        task.report("Laying out the pages", len(ready) / count / 2)
        ready.append(document)

    def handed_over() -> Iterator[PagedDocument]:
        nonlocal sent
        for document in chain(ready, rest):
            task.report("Printing", (sent + max(sent, len(ready))) / count / 2)
            yield document
            sent += 1

    try:
        print_documents(handed_over(), printer, own_sheets=True)
    except Cancelled:
        if not sent:
            raise
        return sent, "Cancelled."
    except (OSError, InputError) as error:
        reason = str(error) if isinstance(error, InputError) else f"{error} {_REMEDY}"
        if not sent:
            raise InputError(reason) from error
        return sent, reason
    return sent, ""
