"""The steps down the left side, each with its number or, once done, a tick."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QListWidget, QVBoxLayout, QWidget

BADGE = 26


class Sidebar(QListWidget):
    def __init__(self, titles: Sequence[str], foot: QWidget) -> None:
        super().__init__()
        self._done: Sequence[bool] = ()
        self.setAccessibleName("Steps")
        self.addItems(titles)
        self.setIconSize(QSize(BADGE + 8, BADGE))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(max(titles, key=len)) + 120)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 2)
        layout.addStretch()
        layout.addWidget(foot)

    def mark(self, done: Sequence[bool]) -> None:
        self._done = done
        for row, is_done in enumerate(done):
            item = self.item(row)
            item.setIcon(self._badge(row + 1, is_done))
            spoken = f"Step {row + 1}, {item.text()}, {'done' if is_done else 'not done'}"
            item.setData(Qt.ItemDataRole.AccessibleTextRole, spoken)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.mark(self._done)

    def _badge(self, number: int, done: bool) -> QIcon:
        palette, scale = self.window().palette(), self.devicePixelRatioF()
        picture = QPixmap(self.iconSize() * scale)
        picture.setDevicePixelRatio(scale)
        picture.fill(Qt.GlobalColor.transparent)
        circle = QRectF(1, 1, BADGE - 2, BADGE - 2)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.accent() if done else palette.placeholderText(), 1.2))
            if done:
                painter.setBrush(palette.accent())
            painter.drawEllipse(circle)
            painter.setPen((palette.highlightedText() if done else palette.placeholderText()).color())
            painter.drawText(circle, Qt.AlignmentFlag.AlignCenter, "✓" if done else str(number))
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)
        return icon
