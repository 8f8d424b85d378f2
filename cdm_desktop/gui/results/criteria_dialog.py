"""The office's thresholds and words for the four states."""

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from cdm_desktop.analysis.states import State
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.criteria import LEAST_EVIDENCE, LONGEST_WORD, SHARES, Criteria
from cdm_desktop.gui.widgets.controls import label, size_window

PURPOSE = (
    "Each student gets one of four labels on each skill. Choose the words, and how sure the diagnosis "
    "must be. They apply on screen and in reports, with no new diagnosis."
)


class CriteriaDialog(QDialog):
    def __init__(self, criteria: Criteria, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cut-offs and labels")
        self.chosen = criteria
        self.words = [QLineEdit(maxLength=LONGEST_WORD) for _ in State]
        self.secure = QSpinBox(minimum=50, maximum=99, suffix="%")
        self.practice = QSpinBox(minimum=1, maximum=50, suffix="%")
        self.share, self.fewest = QComboBox(), QSpinBox(minimum=LEAST_EVIDENCE, maximum=20)
        self.share.addItems(list(SHARES))
        self.fault = label(role="warning")
        self.fault.hide()
        answer = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(answer.Ok | answer.Cancel | answer.RestoreDefaults)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(answer.RestoreDefaults).clicked.connect(lambda: self._show(Criteria()))

        form = QFormLayout(self)
        form.setContentsMargins(24, 22, 24, 18)
        form.setSpacing(10)
        form.addRow(label(PURPOSE, "muted"))
        for state, field in zip(State, self.words, strict=True):
            form.addRow(f'{state.symbol} Your word for "{state.word}"', field)
        form.addRow("&Secure: probability of mastery at least", self.secure)
        form.addRow("Secure: share of the &marks at least", self.share)
        form.addRow("Needs &practice: probability at most", self.practice)
        form.addRow("Fewest right-or-wrong &questions for either", self.fewest)
        form.addRow(self.fault)
        form.addRow(self.buttons)
        size_window(self, 600)
        self._show(criteria)

    def accept(self) -> None:
        secure, not_sure, practice, not_assessed = (" ".join(field.text().split()) for field in self.words)
        try:
            self.chosen = Criteria(
                self.secure.value() / 100,
                self.practice.value() / 100,
                self.share.currentText(),
                self.fewest.value(),
                (secure, not_sure, practice, not_assessed),
            )
        except InputError as refusal:
            self.fault.setText(str(refusal))
            self.fault.show()
            size_window(self, self.width())
        else:
            super().accept()

    def _show(self, criteria: Criteria) -> None:
        for field, word in zip(self.words, criteria.words, strict=True):
            field.setText(word)
        self.secure.setValue(round(100 * criteria.secure_from))
        self.practice.setValue(round(100 * criteria.practice_up_to))
        self.share.setCurrentText(criteria.share_right)
        self.fewest.setValue(criteria.least_evidence)
