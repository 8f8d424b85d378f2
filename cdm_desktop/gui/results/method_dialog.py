"""The advanced settings: how to fit."""

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from cdm_desktop.domain.results.method import METHODS, MODELS, Method, MethodOption
from cdm_desktop.gui.widgets.controls import label

STRICT = "When nobody can master a skill without its prerequisites. Unticked, the arrows go unused."
SEED = "The same seed gives the same results. Change it to see whether they depend on chance."
ONLY_ML = f"Only for {METHODS['ml'].title.lower()}."


class MethodDialog(QDialog):
    def __init__(self, method: Method, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Advanced settings")
        self.method, self.model = _choice(METHODS, method.name), _choice(MODELS, method.rule)
        self.strict = QCheckBox("Strict &prerequisites")
        self.strict.setChecked(method.strict_prerequisites)
        self.seed = QLineEdit(str(method.seed), placeholderText=str(Method.seed))
        self.seed.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,18}"), self))
        self._advice = [label(role="muted") for _ in range(4)]

        form = QFormLayout()
        rows = (("&Method", self.method), ("M&odel", self.model), ("", self.strict), ("&Seed", self.seed))
        for (title, field), advice in zip(rows, self._advice, strict=True):
            form.addRow(title, field)
            form.addRow("", advice)
        answer = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(answer.Ok | answer.Cancel | answer.RestoreDefaults)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        buttons.button(answer.RestoreDefaults).clicked.connect(self._restore)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 22, 24, 18)
        layout.addLayout(form)
        layout.addStretch()
        layout.addWidget(buttons)
        self.resize(640, 380)

        for choice in (self.method, self.model):
            choice.currentIndexChanged.connect(self._advise)
        self._advise()

    @property
    def chosen(self) -> Method:
        name, seed = self.method.currentData(), int(self.seed.text() or Method.seed)
        if name != "ml":
            return Method(name, seed=seed)
        return Method(name, self.model.currentData(), self.strict.isChecked(), seed)

    def _advise(self) -> None:
        name = self.method.currentData()
        standard = name == "ml"
        self.model.setEnabled(standard)
        self.strict.setEnabled(standard)
        of_ml = (MODELS[self.model.currentData()].advice, STRICT) if standard else (ONLY_ML, ONLY_ML)
        for advice, line in zip(self._advice, (METHODS[name].advice, *of_ml, SEED), strict=True):
            advice.setText(line)

    def _restore(self) -> None:
        self.method.setCurrentIndex(self.method.findData(Method.name))
        self.seed.setText(str(Method.seed))


def _choice(offered: dict[str, MethodOption], current: str) -> QComboBox:
    choice = QComboBox()
    for name, each in offered.items():
        choice.addItem(each.title, name)
    choice.setCurrentIndex(choice.findData(current))
    return choice
