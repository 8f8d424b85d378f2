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

from cdm_desktop.domain.method import METHODS, MODELS, Method
from cdm_desktop.gui.parts import label

WHEN_TO_CHOOSE = {
    "recommended": "Right for one classroom and for large cohorts, with nothing to tune.",
    "bnmi-dina": "For large cohorts, when a question needs all of its skills. It uses your prerequisites.",
    "irp": "For a first look. Its model comes from the skills and prerequisites alone, with no training.",
    "irp-em": "For smaller groups, when you trust the prerequisites. It starts from them, then learns.",
    "irp-gd": "The same start as with EM, trained by gradients. Choose it to compare the two.",
    "ml": "For comparing standard models, with standard errors. It needs several hundred students.",
    "dina": "When a question needs all of its skills.",
    "dino": "When any one of a question's skills is enough.",
    "gdina": "When you do not know how the skills combine. It needs the most students.",
    "acdm": "When each skill adds its own amount to the chance of a right answer.",
    "llm": "When each skill multiplies the odds of a right answer.",
    "rrum": "When each missing skill cuts the chance of a right answer by its own factor.",
}
"""A line for each method and each model."""
STRICT = "When nobody can master a skill without its prerequisites. Unticked, the arrows go unused."
SEED = "The same seed gives the same results. Change it to see whether they depend on chance."
ONLY_ML = f"Only for {METHODS['ml'].lower()}."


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
        of_ml = (WHEN_TO_CHOOSE[self.model.currentData()], STRICT) if standard else (ONLY_ML, ONLY_ML)
        for advice, line in zip(self._advice, (WHEN_TO_CHOOSE[name], *of_ml, SEED), strict=True):
            advice.setText(line)

    def _restore(self) -> None:
        self.method.setCurrentIndex(self.method.findData(Method.name))
        self.seed.setText(str(Method.seed))


def _choice(titles: dict[str, str], current: str) -> QComboBox:
    choice = QComboBox()
    for name, title in titles.items():
        choice.addItem(title, name)
    choice.setCurrentIndex(choice.findData(current))
    return choice
