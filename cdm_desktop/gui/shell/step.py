"""What the five steps share: a heading, tools, a body or a prompt, and a way on."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.choosers import files_in
from cdm_desktop.gui.widgets.controls import Prompt, button, label
from cdm_desktop.gui.widgets.file_faults import FileFaults


class Step(QWidget):
    title: ClassVar[str]
    purpose: ClassVar[str]
    refused = Signal(str)
    finished = Signal()
    """The step may have become done, or ceased to be, without an edit to the project."""
    sent_back = Signal()
    """The user asked to be taken to the earlier step that this one is waiting for."""

    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self.services = services
        self._drawn: AssessmentView | None = None
        self.setAccessibleName(self.title)
        self.prompt, self.summary = Prompt(), label(role="muted")
        self._content, self._tool_bar, self._onward = QStackedWidget(), QWidget(), QWidget()
        self._content.addWidget(self.prompt)
        self.tools = QHBoxLayout(self._tool_bar)
        body = QWidget()
        self._content.addWidget(body)
        self.body = QVBoxLayout(body)
        self._onward_row = QHBoxLayout(self._onward)
        for inner in (self.tools, self.body, self._onward_row):
            inner.setContentsMargins(0, 0, 0, 0)
            inner.setSpacing(8)

        header, top, footer = QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(label(self.title, "title"), 1)
        top.addWidget(self._tool_bar)
        header.setSpacing(2)
        header.addLayout(top)
        header.addWidget(label(self.purpose, "muted"))
        footer.addWidget(self.summary, 1)
        footer.addWidget(self._onward)
        self._column = layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 14, 20, 12)
        layout.setSpacing(10)
        layout.addLayout(header)
        layout.addWidget(self._content, 1)
        layout.addLayout(footer)
        services.document.changed.connect(self._refresh_if_seen)

    def is_done(self, test: AssessmentView) -> bool:
        raise NotImplementedError

    def draw(self, test: AssessmentView) -> None:
        """Show the test, ending in `show_body` or `show_prompt`. It is called only for the visible step."""
        raise NotImplementedError

    def take_files(self, paths: list[Path]) -> None:
        self.refused.emit("Drop scores on Responses, a Q-matrix on Skills, or arrows on Prerequisites.")

    def take_text(self, text: str) -> None:
        self.refused.emit("To paste the students' answers, go to Responses first.")

    def paste(self) -> None:
        clipboard = QApplication.clipboard()
        if paths := files_in(clipboard.mimeData()):
            self.take_files(paths)
        else:
            self.take_text(clipboard.text())

    def only_file(self, paths: list[Path]) -> Path | None:
        if len(paths) > 1:
            self.refused.emit(f"{self.title} are read from one file. Drop just that one.")
        return paths[0] if len(paths) == 1 else None

    def lead_to(self, title: str, go: Callable[[], object]) -> None:
        self._onward_row.addWidget(button(f"Next: {title}", go, primary=True))

    def allow_onward(self, allowed: bool) -> None:
        self._onward.setEnabled(allowed)

    def show_faults(self, faults: FileFaults) -> None:
        """Put a file's faults above the step's content, or in its place while cells are being corrected."""
        self._column.insertWidget(1, faults)
        self._column.insertWidget(1, faults.code_page)
        faults.correcting.connect(self._content.setHidden)

    def show_body(self, summary: str) -> None:
        self._show(summary, ready=True)

    def show_prompt(self, heading: str, advice: str, offer: str, action: Callable[[], object]) -> None:
        self.prompt.say(heading, advice, offer, action)
        self._show("", ready=False)

    def show_waiting(self, heading: str, advice: str) -> None:
        self.show_prompt(heading, advice, "Take me there", self.sent_back.emit)

    def keep_focus_in_sight(self) -> None:
        """Move the focus on if Qt has given it back to a control that has since been hidden."""
        if (focused := self.focusWidget()) and focused.hasFocus() and not focused.isVisible():
            if self.prompt.isVisible():
                self.prompt.button.setFocus()
            else:
                self.focusNextChild()

    def redraw(self) -> None:
        self._drawn = None
        self._refresh_if_seen()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_if_seen()

    def _show(self, summary: str, *, ready: bool) -> None:
        self.summary.setText(summary)
        self._content.setCurrentIndex(int(ready))
        self._tool_bar.setVisible(ready)
        self._onward.setVisible(ready)

    def _refresh_if_seen(self) -> None:
        test = self.services.document.test
        if self.isVisible() and test is not self._drawn:
            self._drawn = test
            self.draw(test)
