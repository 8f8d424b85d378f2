"""A column of widgets that scrolls."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget


class ScrollPage(QScrollArea):
    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(sheet := QWidget())
        sheet.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.column, self._changing = QVBoxLayout(sheet), QVBoxLayout()
        self.column.setContentsMargins(16, 14, 16, 14)
        self.column.setSpacing(10)
        self.column.addLayout(self._changing)
        self.column.addStretch()
        self._parts: list[QWidget] = []

    def showEvent(self, event: QShowEvent) -> None:
        # If the column changed while hidden, Qt resizes the sheet but can leave its parts at their old width.
        self.column.invalidate()
        super().showEvent(event)

    def fill(self, parts: Iterable[QWidget]) -> None:
        """Show these widgets in place of the last ones."""
        for part in self._parts:
            if (focused := part.focusWidget()) and focused.hasFocus():
                self.setFocus()  # or it would pass to another button, and a second Enter would press that
            part.hide()
            part.deleteLater()
        self._parts = list(parts)
        for part in self._parts:
            self._changing.addWidget(part)
            part.show()  # at once, or the page would be empty for a moment and lose its place
