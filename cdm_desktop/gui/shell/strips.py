"""The two bands across the window: a message above the page, and progress below it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar

from cdm_desktop.domain.task import Progress, TimeLeft
from cdm_desktop.gui.shell.runner import Runner
from cdm_desktop.gui.widgets.controls import OfferBar, Offers, button, label

BAR_STEPS = 1000


class Strip(QFrame):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.text = label()
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(20, 6, 20, 6)
        self.row.setSpacing(16)
        self.row.addWidget(self.text, 1)
        self.hide()


class ProblemStrip(Strip):
    """The strip for refusals. Unlike a dialog, it stays in sight while the user puts a file right."""

    def __init__(self) -> None:
        super().__init__("problem")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = OfferBar()
        self.row.addWidget(self._offers)
        self.row.addWidget(button("Dismiss", self.hide))

    def say(self, message: str, offers: Offers | None = None) -> None:
        self.text.setText(message)
        self._offers.fill(offers or {}, message)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message))

    def say_if_free(self, message: str) -> None:
        if self.isHidden():
            self.say(message)


class ProgressStrip(Strip):
    def __init__(self, runner: Runner) -> None:
        super().__init__("notice")
        self._time_left = TimeLeft()
        self.bar = QProgressBar(maximum=BAR_STEPS, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.row.addWidget(self.bar, 1)
        self.row.addWidget(button("Cancel", runner.cancel))
        runner.busy_changed.connect(self.setVisible)
        runner.progressed.connect(self._show_progress)

    def _show_progress(self, progress: Progress) -> None:
        parts = [progress.step, f"{progress.share_done:.0%}", self._time_left(progress)]
        if progress.log_likelihood is not None:
            parts.append(f"log-likelihood {progress.log_likelihood:,.1f}")
        self.text.setText("  ·  ".join(filter(None, parts)))
        self.bar.setValue(round(progress.share_done * BAR_STEPS))
