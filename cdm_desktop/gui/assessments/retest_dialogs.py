"""What only the user can say of a retest: which questions recur, and which student is which."""

import numpy as np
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

from cdm_desktop.domain.assessments.assessment import Recurrence
from cdm_desktop.domain.assessments.responses import Students
from cdm_desktop.domain.edits.assessment_edits import could_recur, with_recurring
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.links import doubts, links, match_by_hand, sure_namesakes
from cdm_desktop.domain.students.matching import NOBODY
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, captioned, label, size_window
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, student_titles

Button, Check = QDialogButtonBox.StandardButton, Qt.CheckState
MOST_OFFERED = 2_000


class _Dialog(QDialog):
    """Its choices go into the project as one edit, named as the dialog is."""

    def __init__(self, services: WindowServices, parent: QWidget, title: str, advice: str) -> None:
        super().__init__(parent)
        self._document, self.project = services.document, services.document.project
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        size_window(self, 820, 500)
        self.body, buttons = QVBoxLayout(), QDialogButtonBox(Button.Ok | Button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        self.advice = label(advice)
        layout.addWidget(self.advice)
        layout.addLayout(self.body, 1)
        layout.addWidget(buttons)


class RecurringDialog(_Dialog):
    def __init__(self, services: WindowServices, parent: QWidget) -> None:
        advice = (
            "Tick a question only if it is the very same as the earlier one, word for word. It is then "
            "judged as it was at first. Only questions with the same skills as an earlier one are listed."
        )
        super().__init__(services, parent, "Recurring questions", advice)
        self._options = [each for each in could_recur(self.project).values() if each]
        held = set(self.project.recurring)
        self._chosen = [next((r for r in each if r in held), each[0]) for each in self._options]
        self.questions, self.earlier = QListWidget(), QComboBox()
        self.questions.setAccessibleName("Questions that recur")
        for each in self._chosen:
            item = QListWidgetItem(self._line(each), self.questions)
            item.setCheckState(Check.Checked if each in held else Check.Unchecked)
        row = QHBoxLayout()
        row.addWidget(captioned("The chosen question was", self.earlier), 1)
        row.addWidget(button("Tick all with the same name", self._tick_namesakes))
        self.body.addWidget(self.questions)
        self.body.addLayout(row)
        self.questions.currentRowChanged.connect(self._offer)
        self.earlier.activated.connect(self._choose)
        self.questions.setCurrentRow(0)

    def accept(self) -> None:
        items = map(self.questions.item, range(len(self._chosen)))
        ticked = [
            r for r, item in zip(self._chosen, items, strict=True) if item.checkState() == Check.Checked
        ]
        if tuple(ticked) != self.project.sitting.recurring:
            self._document.edit("Say which questions recur", with_recurring(self._document.project, ticked))
        super().accept()

    def _source(self, each: Recurrence) -> str:
        return f"{each.earlier} in {self.project.sittings[each.sitting].caption}"

    def _line(self, each: Recurrence) -> str:
        return f"{each.question} is {self._source(each)}"

    def _offer(self, row: int) -> None:
        self.earlier.clear()
        self.earlier.addItems(list(map(self._source, self._options[row])))
        self.earlier.setCurrentIndex(self._options[row].index(self._chosen[row]))

    def _choose(self, entry: int) -> None:
        row = self.questions.currentRow()
        self._chosen[row] = self._options[row][entry]
        self.questions.item(row).setText(self._line(self._chosen[row]))
        self.questions.item(row).setCheckState(Check.Checked)

    def _tick_namesakes(self) -> None:
        for row, each in enumerate(self._chosen):
            if each.question == each.earlier:
                self.questions.item(row).setCheckState(Check.Checked)


class MatchDialog(_Dialog):
    def __init__(self, services: WindowServices, parent: QWidget) -> None:
        advice = (
            "These students' IDs and names do not say who they were at an earlier sitting. "
            "Each has no history from it unless you choose one. The unclear cases come first."
        )
        super().__init__(services, parent, "Match students", advice)
        self._links, unclear = links(self.project), doubts(self.project)
        self._lines = [
            (row, number)
            for number, link in self._links.items()
            for row in [*np.flatnonzero(link.rows == NOBODY).tolist(), *link.by_hand]
        ]
        self._lines = sorted(dict.fromkeys(self._lines), key=lambda line: unclear.get(line[0]) != line[1])
        read = {number: self.project.at(number).responses for number in (*self._links, self.project.current)}
        self._students = {number: each.students for number, each in read.items() if each}
        self._chosen: dict[tuple[int, int], int] = {}
        self._offered: list[int] = []
        self.table, self.earlier = TableView("Students to match"), QComboBox()
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.body.addWidget(self.table)
        row, by_name = QHBoxLayout(), button("Match all with the same name", self._match_namesakes)
        by_name.setEnabled(bool(sure_namesakes(self.project)))
        row.addWidget(captioned("The chosen student was", self.earlier), 1)
        row.addWidget(by_name)
        self.body.addLayout(row)
        self.table.selectionModel().currentRowChanged.connect(self._offer)
        self.earlier.activated.connect(self._choose)
        self._draw(0)

    def accept(self) -> None:
        try:
            if self._chosen:
                self._document.edit("Match students", match_by_hand(self._document.project, self._chosen))
        except InputError as refusal:
            self.advice.setText(str(refusal))
        else:
            super().accept()

    def _match(self, row: int, number: int) -> int:
        return self._chosen.get((row, number), self._links[number].rows.item(row))

    def _draw(self, current: int) -> None:
        def was(at: int) -> str:
            row, number = line = self._lines[at]
            if (match := self._match(*line)) != NOBODY:
                return _who(self._students[number], match)
            guess = None if line in self._chosen else self._links[number].guesses.get(row)
            return "Nobody" if guess is None else f"Unclear: perhaps {_who(self._students[number], guess)}"

        columns = [
            ViewColumn("Student", lambda at: _who(self._students[self.project.current], self._lines[at][0])),
            ViewColumn("Earlier sitting", lambda at: self.project.sittings[self._lines[at][1]].caption),
            ViewColumn("Was", was),
        ]
        self.table.fill(len(self._lines), columns)
        self.table.selectRow(min(current, len(self._lines) - 1))

    def _offer(self) -> None:
        self.earlier.clear()
        if not self.table.currentIndex().isValid():
            return
        row, number = self._lines[self.table.currentIndex().row()]
        rows, students = self._links[number].rows.copy(), self._students[number]
        for (other, sitting), match in self._chosen.items():
            if sitting == number:
                rows[other] = match
        own, guess = rows.item(row), self._links[number].guesses.get(row)
        free = np.setdiff1d(np.arange(len(students)), rows).tolist()
        likely = [] if guess is None else [guess]
        self._offered = list(dict.fromkeys([NOBODY, own, *likely, *free[:MOST_OFFERED]]))
        self.earlier.addItems(["Nobody: new since then", *(_who(students, at) for at in self._offered[1:])])
        self.earlier.setCurrentIndex(self._offered.index(own))

    def _choose(self, entry: int) -> None:
        at = self.table.currentIndex().row()
        self._chosen[self._lines[at]] = self._offered[entry]
        self._draw(at + 1)

    def _match_namesakes(self) -> None:
        self._chosen = sure_namesakes(self.project) | self._chosen
        self._draw(0)


def _who(students: Students, row: int) -> str:
    return student_titles(students, [row])[0]
