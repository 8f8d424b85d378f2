"""How the checks stand, and the findings that need action."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QVBoxLayout

from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.task import Progress
from cdm_desktop.gui.shell.checker import Checker
from cdm_desktop.gui.widgets.controls import button, label

MOST_HEADLINES = 3


class CheckStatus(QFrame):
    """A bar that shows while the checks are running, or after they were stopped."""

    def __init__(self, checker: Checker) -> None:
        super().__init__()
        self._checker = checker
        self.setProperty("role", "question")
        self.text, self._bar = label(), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress of the checks")
        self._cancel = button("Cancel the checks", checker.cancel)
        self._start = button("Check the test", checker.start)
        row = QHBoxLayout(self)
        row.addWidget(self.text, 2)
        row.addWidget(self._bar, 1)
        row.addWidget(self._cancel)
        row.addWidget(self._start)
        self.hide()
        checker.changed.connect(self._follow)
        checker.progressed.connect(self._advance)

    def _follow(self) -> None:
        running, stopped = self._checker.running, self._checker.review.stopped
        self.setVisible(running or bool(stopped))
        self._bar.setVisible(running)
        self._cancel.setVisible(running)
        self._start.setVisible(not running)
        if not running:
            self.text.setText(stopped)

    def _advance(self, progress: Progress) -> None:
        if self._checker.running:
            self.text.setText(f"{progress.step}…")
            self._bar.setValue(round(100 * progress.share_done))


class Headlines(QFrame):
    """A card at the top of the overview, which lists the first open findings."""

    def __init__(self, checker: Checker, review: Callable[[], object]) -> None:
        super().__init__()
        self._checker = checker
        self.setProperty("role", "faults")
        self.heading, self.text = label(role="strong"), label()
        words = QVBoxLayout()
        words.addWidget(self.heading)
        words.addWidget(self.text)
        row = QHBoxLayout(self)
        row.addLayout(words, 1)
        row.addWidget(button("Review the findings", review))
        self.hide()
        checker.changed.connect(self._follow)

    def _follow(self) -> None:
        findings = self._checker.open_findings
        self.setVisible(bool(findings))
        self.heading.setText(f"{counted(len(findings), 'finding')} to look at before the results go out")
        self.text.setText("\n".join(f"•  {finding.text}" for finding in findings[:MOST_HEADLINES]))
