"""The manual, read from the pages that ship with the program."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlockFormat, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QTextBrowser, QVBoxLayout, QWidget

from cdm_desktop.domain.resources import shipped
from cdm_desktop.gui.widgets.controls import button, size_window

CONTENTS = "README.md"
PICTURE_WIDTH = 760


class ManualBrowser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(24)
        self.sourceChanged.connect(self._open_up)

    def turn_to(self, page: str) -> None:
        self.setSource(QUrl.fromLocalFile(shipped("docs") / page))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture, ratio = QImage(self.source().resolved(QUrl(name)).toLocalFile()), self.devicePixelRatioF()
        picture = picture.scaledToWidth(
            round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        return picture

    def _open_up(self) -> None:
        """Add space around headings and tables, which Qt sets tight against the text of Markdown."""
        spacing, block = QTextBlockFormat(), self.document().begin()
        spacing.setTopMargin(18)
        while (block := block.next()).isValid():
            if block.blockFormat().headingLevel():
                QTextCursor(block).mergeBlockFormat(spacing)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorderBrush(self.palette().mid())
                look.setCellPadding(5)
                look.setTopMargin(8)
                table.setFormat(look)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        size_window(self, PICTURE_WIDTH + 120, 800)
        self.pages = ManualBrowser()
        back = button("Back", self.pages.backward)
        self.pages.backwardAvailable.connect(back.setEnabled)
        row = QHBoxLayout()
        row.addWidget(back)
        row.addWidget(button("Contents", lambda: self.pages.turn_to(CONTENTS)))
        row.addStretch()
        layout = QVBoxLayout(self)
        layout.addLayout(row)
        layout.addWidget(self.pages)
        self.pages.turn_to(CONTENTS)
        self.pages.setFocus()
