"""The one guard for typing that is not in the project yet, and so would not be saved with it."""

from typing import Protocol
from weakref import WeakSet

from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

from cdm_desktop.domain.errors import listed
from cdm_desktop.gui.widgets.choosers import Answer, ask


class Holder(Protocol):
    @property
    def unsaved_typing(self) -> str:
        """Return what it holds, in words such as "your corrections to a.csv", or an empty text."""

    def discard_typing(self) -> None: ...


class TypingGuard:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._holders: WeakSet[Holder] = WeakSet()

    def watch(self, holder: Holder) -> None:
        self._holders.add(holder)

    @property
    def holding(self) -> list[Holder]:
        return [holder for holder in self._holders if holder.unsaved_typing]

    def may_drop(self, only: Holder | None = None) -> bool:
        """Say whether the typing of one holder, or of all, is out of the way. The user is asked first."""
        finish_typing()
        if holding := [holder for holder in self.holding if only in (None, holder)]:
            if not self.consents(*sorted(holder.unsaved_typing for holder in holding)):
                return False
            for holder in holding:
                holder.discard_typing()
        return True

    def consents(self, *typing: str) -> bool:
        """Ask whether this typing may be lost."""
        question = f"What you typed is not in the project yet. Discard {listed(typing)}?"
        parent = QApplication.activeModalWidget() or self._window
        return ask(parent, question, Answer.Discard | Answer.Cancel, Answer.Cancel) == Answer.Discard


def finish_typing() -> None:
    """Make a half-typed cell, name or number take effect. That needs a loss of focus."""
    if isinstance(box := QApplication.focusWidget(), QLineEdit | QComboBox | QAbstractSpinBox):
        box.clearFocus()
        if box.isVisible():
            box.setFocus()
