"""Says why family pages must wait, and leads to the remedy."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout

from cdm_desktop.gui.quality.status import MOST_HEADLINES
from cdm_desktop.gui.shell.checker import Checker
from cdm_desktop.gui.widgets.controls import button, label


class WrongKeys(QFrame):
    def __init__(self, checker: Checker, review: Callable[[], object]) -> None:
        super().__init__()
        self._checker = checker
        self.setProperty("role", "faults")
        self.text = label()
        row = QHBoxLayout(self)
        row.addWidget(self.text, 1)
        row.addWidget(button("Fix or dismiss", review))
        self.hide()
        checker.changed.connect(self._follow)

    def _follow(self) -> None:
        texts = [finding.text for finding in self._checker.wrong_keys or ()]
        self.setVisible(bool(texts))
        self.text.setText(" ".join(["Family pages wait for the keys.", *texts[:MOST_HEADLINES]]))
