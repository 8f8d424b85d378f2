"""Every fault in a file, in a list that leads to each one's cell."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QListWidget, QVBoxLayout

from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.widgets.controls import label

MOST_LISTED = 200
TALLEST = 330
GAP = 5
MARGINS = 50
"""The frame, the gaps and a scroll bar take this much width from a message."""


class FaultList(QFrame):
    picked = Signal(int)
    """The user has picked the fault at this place among those given to `fill`."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "faults")
        self.heading, self.list = label(role="strong"), QListWidget()
        self.heading.setIndent(8)
        self.list.setAccessibleName("What to put right")
        self.list.setSpacing(GAP)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(self._pick)
        self.list.activated.connect(self._pick)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 12, 6, 6)
        layout.addWidget(self.heading)
        layout.addWidget(self.list, 1)
        self.hide()

    def fill(self, messages: Sequence[str]) -> None:
        heading = f"{counted(len(messages), 'thing')} to put right"
        if len(messages) > MOST_LISTED:
            heading += f" (the first {MOST_LISTED} are listed)"
        self.heading.setText(heading)
        self.list.clear()
        self.list.addItems(messages[:MOST_LISTED])
        self.setVisible(bool(messages))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        room = QRect(0, 0, self.width() - MARGINS, 0)
        texts = (self.list.item(row).text() for row in range(min(self.list.count(), TALLEST // GAP)))
        heights = (metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() for text in texts)
        self.list.setFixedHeight(min(TALLEST, sum(height + 3 * GAP for height in heights)))

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(index.row())
