"""Asks which question of the Q-matrix is which of the responses, where their names do not say."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.edits.assessment_edits import add_retest, emptied
from cdm_desktop.domain.edits.question_edits import leave_out
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.gui.widgets.file_faults import FileFaults
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn
from cdm_desktop.importing.qmatrix.pairing import file_names, likely_rows
from cdm_desktop.jobs.load import UnpairedBlueprintError, with_blueprint

NOT_PAIRED, LEFT_OUT = "Not paired", "No question: leave it out"


class PairingDialog(QDialog):
    def __init__(
        self, services: WindowServices, responses: Responses, refusal: UnpairedBlueprintError, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._blueprint, self._reason = refusal.blueprint, str(refusal)
        self._qmatrix = qmatrix = refusal.blueprint.qmatrix
        self._names, self._labels = responses.question_names, file_names(qmatrix)
        self._rows = likely_rows(qmatrix, responses.questions)[0]
        self._left_out: set[str] = set()
        self.setWindowTitle("Pair the questions")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.table, self.choice, self.faults = (
            TableView("Pairs of questions"),
            QComboBox(),
            FileFaults(services),
        )
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.choice.setAccessibleName("The Q-matrix's question for the chosen row")
        self.choice.addItems([NOT_PAIRED, LEFT_OUT, *(name[:80] for name in self._labels)])
        self._diagnosed = services.document.test.assessment.fit is not None
        self._lay_out()
        self.table.selectionModel().currentRowChanged.connect(self._follow_row)
        self.choice.activated.connect(self._choose)
        self.faults.edited.connect(self.accept)
        self.finished.connect(self.faults.cancel)
        self._draw(next((at for at, name in enumerate(self._names) if name not in self._rows), 0))
        size_window(self, 860, 620)

    def _lay_out(self) -> None:
        choosing, answers = QHBoxLayout(), QHBoxLayout()
        choosing.addWidget(label("The chosen row is"))
        choosing.addWidget(self.choice, 1)
        choosing.addWidget(button("Pair the rest in order", self._pair_in_order))
        choosing.addWidget(button("Leave out the rest", self._leave_out_the_rest))
        self._offer_new_test(answers)
        answers.addStretch()
        answers.addWidget(button("Cancel", self.reject))
        answers.addWidget(use := button("Use these pairs", self._use, primary=True))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSpacing(12)
        layout.addWidget(label(self._reason))
        advice = "If it is the same test, say which question is which, and leave out what is no question."
        layout.addWidget(label(advice, "muted"))
        layout.addWidget(self.table, 3)
        layout.addLayout(choosing)
        layout.addWidget(self.faults, 1)
        layout.addLayout(answers)
        use.setDefault(True)

    def _offer_new_test(self, answers: QHBoxLayout) -> None:
        answers.addWidget(button("It is a new test: clear the responses", self._begin_test))
        if self._diagnosed:
            answers.addWidget(button("It is a new test: add a retest", self._begin_retest))

    def _draw(self, current: int) -> None:
        def paired(at: int) -> str:
            row = self._rows.get(self._names[at])
            if self._names[at] in self._left_out:
                return "Left out"
            return NOT_PAIRED if row is None else self._labels[row]

        def skills(at: int) -> str:
            row = self._rows.get(self._names[at])
            return "" if row is None else "; ".join(self._qmatrix.skills_of(row))

        ours = ViewColumn("In the responses", self._names.__getitem__)
        self.table.fill(
            len(self._names), [ours, ViewColumn("In the Q-matrix", paired), ViewColumn("Skills", skills)]
        )
        self.table.selectRow(min(current, len(self._names) - 1))
        self._follow_row()

    def _follow_row(self) -> None:
        name = self._names[self.table.currentIndex().row()]
        self.choice.setCurrentIndex(
            self._rows[name] + 2 if name in self._rows else int(name in self._left_out)
        )

    def _choose(self, entry: int) -> None:
        at = self.table.currentIndex().row()
        name, row = self._names[at], entry - 2
        self._rows = {other: its for other, its in self._rows.items() if other != name and its != row}
        self._left_out.discard(name)
        if row >= 0:
            self._rows[name] = row
        elif entry:
            self._left_out.add(name)
        self._draw(at + 1)

    @property
    def _rest(self) -> list[str]:
        return [name for name in self._names if name not in self._rows and name not in self._left_out]

    def _pair_in_order(self) -> None:
        free = sorted(set(range(len(self._labels))) - set(self._rows.values()))
        self._rows |= dict(zip(self._rest, free, strict=False))
        self._draw(0)

    def _leave_out_the_rest(self) -> None:
        self._left_out.update(self._rest)
        self._draw(self.table.currentIndex().row())

    def _use(self) -> None:
        blueprint, rows, left_out = self._blueprint, dict(self._rows), set(self._left_out)
        self.faults.edit(
            "Open Q-matrix", lambda test, _: with_blueprint(leave_out(test, left_out), blueprint, rows)
        )

    def _begin_retest(self) -> None:
        blueprint = self._blueprint
        self.faults.edit("Add a retest", lambda test, _: with_blueprint(add_retest(test), blueprint))

    def _begin_test(self) -> None:
        blueprint = self._blueprint
        self.faults.edit("Begin a new test", lambda test, _: with_blueprint(emptied(test), blueprint))
