"""A column of notices, each above the buttons of its remedies."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QVBoxLayout

from cdm_desktop.gui.widgets.controls import OfferBar, Offers, clear, label


class NoticeList(QFrame):
    def __init__(self, heading: str, role: str = "") -> None:
        """Make an empty list. With one of the theme's roles, it is set apart on a coloured card."""
        super().__init__()
        self.sentences: list[str] = []
        self.setAccessibleName(heading)
        self.setProperty("role", role)
        self._lines, layout = QVBoxLayout(), QVBoxLayout(self)
        self._lines.setSpacing(10)
        layout.setContentsMargins(*[12 if role else 0] * 4)
        layout.addWidget(label(heading, "strong"))
        layout.addLayout(self._lines)
        self.hide()

    def fill(self, lines: Sequence[tuple[str, Offers]]) -> None:
        clear(self._lines)
        self.sentences = [text for text, _ in lines]
        for text, offers in lines:
            self._lines.addWidget(words := label(text))
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            if offers:
                self._lines.addWidget(bar := OfferBar())
                bar.fill(offers, text)
        self.setEnabled(True)
        self.setVisible(bool(lines))
