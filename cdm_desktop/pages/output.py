"""Documents sent to a PDF, a printer or pictures."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageLayout, QPainter, QPdfWriter
from PySide6.QtPrintSupport import QPrinter

from cdm_desktop.domain.errors import InputError
from cdm_desktop.pages.document import Mark, PagedDocument
from cdm_desktop.pages.fonts import advice_on, lacking_by_script
from cdm_desktop.pages.lettering import prepare_drawing
from cdm_desktop.pages.searchable import searchable

_POINTS_PER_INCH = 72
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def write_pdf(
    documents: Iterable[PagedDocument], path: Path, title: str = "", own_sheets: bool = False
) -> int:
    """Write the documents as one PDF, and return its number of pages.

    `own_sheets` is as in `print_documents`. The title is all that the file's properties say of its contents.
    """
    prepare_drawing()
    # Through memory, because Qt does not report a full disk.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("CDM Desktop")
    pages = print_documents(documents, writer, own_sheets)
    path.write_bytes(searchable(bytes(buffer.data().data())))
    return pages


def print_documents(
    documents: Iterable[PagedDocument], device: QPagedPaintDevice, own_sheets: bool = False
) -> int:
    """Draw the documents on the device, and return the number of pages.

    With `own_sheets`, a blank back follows each document of an odd length.

    However it ends, what was drawn is printed. `QPrinter.abort` cannot prevent that: it does nothing on
    Windows, and ends the job normally on macOS.
    """
    painter, pages = QPainter(), 0
    if isinstance(device, QPrinter):
        device.setFullPage(True)
    try:
        for document in documents:
            if scripts := lacking_by_script(document.lacking):
                advice = " ".join(advice_on(*each) for each in scripts.items())
                raise InputError(f"The page was held back, since it would show boxes for letters. {advice}")
            if own_sheets and pages % 2:
                device.newPage()
                pages += 1
            turn = QPageLayout.Orientation
            device.setPageSize(document.paper)
            device.setPageOrientation(turn.Landscape if document.landscape else turn.Portrait)
            device.setPageMargins(QMarginsF())
            for page in document.pages:
                if not (device.newPage() if pages else painter.begin(device)):
                    raise OSError("The printer did not take the page.")
                # A printer may hold other paper than was asked for.
                paper = device.pageLayout().fullRectPixels(device.logicalDpiX())
                fit = min(paper.width() / document.size.width(), paper.height() / document.size.height())
                _draw(painter, page, fit)
                pages += 1
    finally:
        if painter.isActive():
            painter.end()
    return pages


def page_images(document: PagedDocument, dpi: float = 96) -> list[QImage]:
    scale, images = dpi / _POINTS_PER_INCH, []
    for page in document.pages:
        image = QImage(QSizeF(document.size * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            _draw(painter, page, scale)
        images.append(image)
    return images


def _draw(painter: QPainter, page: list[Mark], scale: float) -> None:
    painter.save()
    painter.setRenderHints(_SMOOTH)
    painter.scale(scale, scale)
    for mark in page:
        mark(painter)
    painter.restore()
