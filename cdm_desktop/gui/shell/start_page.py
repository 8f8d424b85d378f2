"""What the window shows before there is a project."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from cdm_desktop.domain.resources import resource
from cdm_desktop.gui.shell.project_files import ProjectFiles
from cdm_desktop.gui.shell.recent import caption
from cdm_desktop.gui.widgets.controls import button, label, literal, tooltip

MOST_RECENT = 4


class StartPage(QWidget):
    def __init__(self, product: str, files: ProjectFiles) -> None:
        super().__init__()
        self._files, self._recent = files, QWidget()
        icon = QLabel()
        icon.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(56))
        name = label(product, "hero")
        name.setWordWrap(False)
        masthead, cards = QHBoxLayout(), QHBoxLayout()
        masthead.addStretch()
        masthead.addWidget(icon)
        masthead.addWidget(name)
        masthead.addStretch()
        cards.setSpacing(16)
        cards.addStretch()
        for heading, advice, offer in (
            (
                "Your own test",
                "Start from a spreadsheet of scores, or drop one on this window.",
                button("New project", files.new, primary=True),
            ),
            (
                "Earlier work",
                "Carry on with a project that you or a colleague saved.",
                button("Open a project…", files.choose),
            ),
            (
                "A first look",
                "See every step with a simulated year group of three classes.",
                button("Try the sample", files.try_sample),
            ),
        ):
            card = QFrame()
            card.setProperty("role", "card")
            card.setMaximumWidth(270)
            inside = QVBoxLayout(card)
            inside.setContentsMargins(18, 16, 18, 16)
            inside.setSpacing(12)
            inside.addWidget(label(heading, "heading"))
            inside.addWidget(label(advice, "muted"), 1)
            inside.addWidget(offer)
            cards.addWidget(card, 1)
        cards.addStretch()

        self._column = layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addStretch(2)
        layout.addLayout(masthead)
        layout.addWidget(label("Find out which skills each student has mastered.", "muted", centred=True))
        layout.addSpacing(16)
        layout.addLayout(cards)
        layout.addWidget(self._recent)
        layout.addWidget(label("Everything stays on this computer.", "muted", centred=True))
        layout.addStretch(3)
        files.recent.changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        old, self._recent = self._recent, QWidget()
        rows = QVBoxLayout(self._recent)
        rows.setSpacing(2)
        if paths := self._files.recent.paths[:MOST_RECENT]:
            rows.addWidget(label("Recent projects", "strong", centred=True))
        for path in paths:
            text = self.fontMetrics().elidedText(caption(path), Qt.TextElideMode.ElideMiddle, 600)
            link = button(literal(text), partial(self._files.open, path))
            link.setProperty("role", "link")
            link.setToolTip(tooltip(str(path)))
            rows.addWidget(link, alignment=Qt.AlignmentFlag.AlignCenter)
        self._column.replaceWidget(old, self._recent)
        old.hide()
        old.deleteLater()
