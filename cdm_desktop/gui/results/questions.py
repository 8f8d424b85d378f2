"""How each question behaved."""

import math
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.analysis.questions import has_errors
from cdm_desktop.gui.results.exporting import export_table
from cdm_desktop.gui.results.prepared_results import PreparedResults
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn
from cdm_desktop.jobs.export import export_chances, export_parameters

MEANING = (
    "Guess is how often students without the question's skills get it right. Slip is how often students "
    "with them get it wrong. In a good question both are low."
)
AT_AVERAGE = " They are for a student of average ability."
ERRORS = " SE is the standard error, left empty where the answers do not determine it."


class QuestionList(QWidget):
    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self.table = TableView("Guess and slip of each question")
        self.table.horizontalHeader().setStretchLastSection(True)
        layout = QVBoxLayout(self)
        layout.addWidget(self.table)
        self._meaning = label(role="muted")
        chances = button("Export parameters…", partial(export_table, services, "parameters", export_chances))
        chances.setToolTip("Each question's chance of success with each combination of its skills, as CSV.")
        below = QHBoxLayout()
        below.addWidget(self._meaning, 1)
        below.addWidget(
            button("Export as CSV…", partial(export_table, services, "questions", export_parameters))
        )
        below.addWidget(chances)
        layout.addLayout(below)

    def present(self, results: PreparedResults) -> None:
        questions = results.questions
        diagnosis = results.test.current_diagnosis()
        with_errors = has_errors(diagnosis)
        self._meaning.setText(MEANING + AT_AVERAGE * bool(diagnosis.model.ability) + ERRORS * with_errors)

        def share(title: str, values: list[float]) -> ViewColumn:
            texts = ["–" if math.isnan(value) else f"{value:.0%}" for value in values]
            return ViewColumn(title, texts.__getitem__, centred=True, width_of="  100%  ")

        def error(title: str, values: list[float]) -> list[ViewColumn]:
            texts = ["" if math.isnan(value) else f"{value:.1%}" for value in values]
            return [ViewColumn(title, texts.__getitem__, centred=True)] if with_errors else []

        columns = [
            ViewColumn("Question", lambda row: questions[row].name),
            ViewColumn("Answered by", lambda row: f"{questions[row].answered:,}", centred=True),
            share("Right", [question.share_right for question in questions]),
            share("Guess", [question.guess if question.answered else math.nan for question in questions]),
            *error("Guess SE", [question.guess_se for question in questions]),
            share("Slip", [question.slip if question.answered else math.nan for question in questions]),
            *error("Slip SE", [question.slip_se for question in questions]),
            ViewColumn("Skills", lambda row: ", ".join(questions[row].skills)),
        ]
        self.table.fill(len(questions), columns)
