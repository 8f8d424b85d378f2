"""The dialog in which the user says which questions of a retest were asked before."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from cdm_desktop.domain.assessments.assessment import Anchor
from cdm_desktop.domain.edits.question_edits import possible_anchors, with_anchors
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, captioned, label, size_window

Button, Check = QDialogButtonBox.StandardButton, Qt.CheckState
ADVICE = (
    "Tick a question only if it is the very same as the earlier one, word for word. It is then "
    "judged as it was at first. Only questions with the same skills as an earlier one are listed."
)


class RecurringDialog(QDialog):
    def __init__(self, services: WindowServices, parent: QWidget) -> None:
        super().__init__(parent)
        self._reviser, self._test = services.reviser, services.document.test
        self.setWindowTitle("Recurring questions")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        size_window(self, 820, 500)
        self._options = {name: each for name, each in possible_anchors(self._test).items() if each}
        self._names, held = list(self._options), self._test.anchors
        self._chosen = {n: held[n] if held.get(n) in each else each[0] for n, each in self._options.items()}
        self.questions, self.earlier = QListWidget(), QComboBox()
        self.questions.setAccessibleName("Questions that recur")
        for name, anchor in self._chosen.items():
            item = QListWidgetItem(f"{name} is {self._source(anchor)}", self.questions)
            item.setCheckState(Check.Checked if held.get(name) == anchor else Check.Unchecked)
        row, layout, buttons = QHBoxLayout(), QVBoxLayout(self), QDialogButtonBox(Button.Ok | Button.Cancel)
        row.addWidget(captioned("The chosen question was", self.earlier), 1)
        row.addWidget(button("Tick all with the same name", self._tick_namesakes))
        layout.addWidget(label(ADVICE))
        layout.addWidget(self.questions)
        layout.addLayout(row)
        layout.addWidget(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.questions.currentRowChanged.connect(self._offer)
        self.earlier.activated.connect(self._choose)
        self.questions.setCurrentRow(0)

    def accept(self) -> None:
        ticked = {
            name: self._chosen[name]
            for row, name in enumerate(self._names)
            if self.questions.item(row).checkState() == Check.Checked
        }
        if ticked != self._test.anchors:
            self._reviser.start(
                "Say which questions recur", lambda test, _: with_anchors(test, ticked), self._test
            )
        super().accept()

    def _earlier_name(self, anchor: Anchor) -> str:
        return self._test.project.assessments[anchor.assessment].items[anchor.question].name

    def _source(self, anchor: Anchor) -> str:
        return f"{self._earlier_name(anchor)} in {self._test.project.assessments[anchor.assessment].caption}"

    def _offer(self, row: int) -> None:
        name = self._names[row]
        self.earlier.clear()
        self.earlier.addItems(list(map(self._source, self._options[name])))
        self.earlier.setCurrentIndex(self._options[name].index(self._chosen[name]))

    def _choose(self, entry: int) -> None:
        name, item = self._names[self.questions.currentRow()], self.questions.currentItem()
        self._chosen[name] = self._options[name][entry]
        item.setText(f"{name} is {self._source(self._chosen[name])}")
        item.setCheckState(Check.Checked)

    def _tick_namesakes(self) -> None:
        for row, (name, anchor) in enumerate(self._chosen.items()):
            if name == self._earlier_name(anchor):
                self.questions.item(row).setCheckState(Check.Checked)
