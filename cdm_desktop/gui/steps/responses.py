"""Step 1: the students' scores, as they were read."""

import math
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit

from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.responses import Responses
from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.parts import button
from cdm_desktop.gui.steps.step import Step
from cdm_desktop.gui.tables import Column, Table, student_columns
from cdm_desktop.jobs.load import load_responses

MOST_NOTICE_LINES = 5


class ResponsesStep(Step):
    title = "Responses"
    purpose = "The points that each student earned on each question. A dash means that it was not given."

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table = Table("Scores of each student")
        self.notices = QPlainTextEdit(readOnly=True)
        self.notices.setAccessibleName("How the files were read")
        self.tools.addWidget(button("Replace responses…", self._choose))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.notices)

    def is_done(self, project: Project) -> bool:
        return project.sitting.responses is not None

    def draw(self, project: Project) -> None:
        responses = project.sitting.responses
        if responses is None:
            self.show_prompt(
                "Drop the students' scores here",
                "Use a CSV or Excel file with a row for each student and a column for each question.",
                "Open responses…",
                self._choose,
            )
            return
        scores = [_score_column(responses, number) for number in range(len(responses.questions))]
        self.table.fill(len(responses.students), student_columns(responses.students) + scores)
        self.notices.setPlainText("\n".join(responses.notices))
        lines = min(len(responses.notices), MOST_NOTICE_LINES)
        self.notices.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 24)
        self.notices.setVisible(bool(responses.notices))
        size = f"{counted(len(responses.students), 'student')} and {counted(len(scores), 'question')}"
        self.show_body(f"{size}, from {quoted(responses.sources)}" if responses.sources else size)

    def take_files(self, paths: list[Path]) -> None:
        if paths:
            self.desk.edit_slowly(
                "Open responses",
                "Reading the responses",
                lambda project, task: load_responses(project, paths, task),
            )

    def _choose(self) -> None:
        self.take_files(self.desk.chooser.existing("Open responses", several=True))


def _score_column(responses: Responses, number: int) -> Column:
    question = responses.questions[number]

    def points(row: int) -> str:
        share = float(responses.scores[row, number])
        return "–" if math.isnan(share) else f"{round(share * question.points, 3):g}"

    return Column(question.name, points, centred=True, width_of="0.25")
