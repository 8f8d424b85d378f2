"""Every fault in a file, in a list that leads to each one's cell."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QListWidget, QVBoxLayout

from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.widgets.controls import label

MOST_LISTED = 200
TALLEST = 330
GAP = 5
MARGINS = 50
"""The frame, the gaps and a scroll bar take this much width from a message."""


def leading_on(message: str, others: str) -> str:
    """Return the line for a fault and for the sentence, if there is one, on others like it."""
    return f"{message}{others} Click again for the next." if others else message


class FaultList(QFrame):
    picked = Signal(int, int)
    """This carries a line's place, and how often it was picked just before, so that each click leads on."""

    def __init__(self) -> None:
        super().__init__()
        self._picks = Counter[int]()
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
        self._picks.clear()
        self.list.addItems(messages[:MOST_LISTED])
        self.setVisible(bool(messages))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        room = QRect(0, 0, self.width() - MARGINS, 0)
        total = 0
        for item in map(self.list.item, range(self.list.count())):
            # The list's own measure is for a wider line than it draws, and would cut the last words off.
            height = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, item.text()).height() + GAP
            item.setSizeHint(QSize(room.width(), height))
            total += height + 2 * GAP
        self.list.setFixedHeight(min(TALLEST, total))

    def _pick(self, index: QModelIndex) -> None:
        earlier = self._picks[index.row()]
        self._picks = Counter({index.row(): earlier + 1})
        self.picked.emit(index.row(), earlier)
