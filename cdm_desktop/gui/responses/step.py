"""Step 1: the students' answers as they were read, with all that it takes to correct the reading."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout

from cdm_desktop.analysis.notices import assessment_notices
from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, counted, quoted
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.responses.hand_pairing import WaitingPairs
from cdm_desktop.gui.responses.importer import Importer
from cdm_desktop.gui.responses.panel import Panel
from cdm_desktop.gui.responses.remembered_choices import RememberedChoices
from cdm_desktop.gui.responses.table_editor import TableEditor
from cdm_desktop.gui.responses.wording import Line, notice_lines
from cdm_desktop.gui.results.model_files import USE, use_model
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.step import Step
from cdm_desktop.gui.students.class_list_dialog import ClassListDialog
from cdm_desktop.gui.widgets.choosers import Answer, ask
from cdm_desktop.gui.widgets.controls import Offers, button, literal, tooltip
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, student_columns
from cdm_desktop.gui.widgets.templates import template_button
from cdm_desktop.jobs.intake.draft import Draft
from cdm_desktop.jobs.intake.reading import may_be_late
from cdm_desktop.jobs.templates import Template
from cdm_desktop.storage.model_file import SUFFIX as MODEL_SUFFIX

ADD_LATE = "Add late students…"
SCORES = "Scores as counted"


class ResponsesStep(Step):
    title = "Responses"
    purpose = "The students' answers. Click a column or a row to say what it holds, or type over a cell."

    def __init__(self, services: WindowServices, settings: QSettings) -> None:
        super().__init__(services)
        self.importer = Importer(self, services, RememberedChoices(settings))
        self.retest_added = self.importer.retest_added
        self._noticing: Job | None = None
        self._noticed = services.document.test
        self._sheets: tuple[object, ...] = ()
        self.table, self.editor = TableView("Scores of each student"), TableEditor(self.importer)
        dialogs: dict[Remedy, Offers] = {
            Remedy.FIELDS: {"Mark the fields…": self._mark_fields},
            Remedy.MAXIMA: {"Type each question's maximum…": self.editor.type_maxima},
        }
        self.panel = Panel(self.importer, services, dialogs)
        self.tabs = QTabBar(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideNone)
        self.tabs.setAccessibleName("Sheets")
        self._discard = button("Discard", self.importer.discard)
        self._roster = button("Class list…", lambda: ClassListDialog(services, self).open())
        self._late = button(ADD_LATE, self.add_late_students)
        self._pages = QStackedWidget()
        self._lay_out()
        self.importer.changed.connect(self.redraw)
        self.importer.changed.connect(self.finished)
        self.tabs.currentChanged.connect(self._show_tab)
        self.panel.faults.picked.connect(self._go_to_fault)
        self.panel.pairing_wanted.connect(self._pair_by_hand)

    def is_done(self, test: AssessmentView) -> bool:
        return test.assessment.responses is not None and self.importer.waiting is None

    def draw(self, test: AssessmentView) -> None:
        if self._noticing:
            self._noticing.cancel.set()
        draft, waiting = self.importer.draft, self.importer.waiting
        stored = test.assessment.responses and test.scored.marked
        responses = None if waiting else stored
        if draft is None and responses is None:
            self._sheets = ()
            self.show_prompt(
                "Drop the students' answers here",
                "Use the export from your scanner or quiz platform as it is, or your own workbook. "
                "You can drop several files at once, or paste cells from Excel.",
                "Open responses…",
                lambda: self._choose(adding=True),
            )
            return
        if responses:
            scores = [_score_column(responses, number) for number in range(len(responses.questions))]
            self.table.fill(len(responses.students), student_columns(responses.students) + scores)
        self.panel.fill(draft)
        if waiting:
            self.panel.show_notices(draft, notice_lines(draft, waiting.notices, waiting.reading.students))
        else:
            self._find_notices(test, draft)
        self._fill_tabs(draft, scores=responses is not None)
        self._discard.setVisible(waiting is not None)
        self._late.setVisible(test.diagnosed)
        self._roster.setVisible(waiting is None)
        self.show_body(_holding_up(waiting, stored) if waiting else _size(stored) if stored else "")
        self.allow_onward(waiting is None)

    def take_files(self, paths: list[Path]) -> None:
        if paths[0].suffix.lower() == MODEL_SUFFIX:
            use_model(self.services, path=paths[0])
        elif (late := self._are_late()) is not None:
            self.importer.open(paths, adding=True, late=late)

    def add_late_students(self) -> None:
        try:
            self.services.document.test.current_diagnosis()
        except InputError as refusal:
            self.refused.emit(f"Late students are scored with the model of the results. {refusal}")
            return
        paths = self.services.chooser.existing("Open the late students' answers", several=True)
        self.importer.open(paths, adding=True, late=True)

    def _are_late(self) -> bool | None:
        """Say whether new answers are late students', asking if they may be. Return None on a cancel."""
        if not may_be_late(self.services.document.test):
            return False
        question = (
            "Add these as late students?\n\nYes scores them with the model already fitted, and nobody "
            "else's result moves. No reads them as other answers, and the test must be diagnosed again."
        )
        answer = ask(self, question, Answer.Yes | Answer.No | Answer.Cancel, Answer.Yes)
        return None if answer == Answer.Cancel else answer == Answer.Yes

    def take_text(self, text: str) -> None:
        """Paste a single value into the current cell, and anything more as a table of responses."""
        sheet = self.editor.sheet
        if sheet.hasFocus() and not {"\t", "\n"} & set(text.strip()):
            sheet.type_in(text)
        elif (late := self._are_late()) is not None:
            self.importer.paste(text, late=late)

    def _find_notices(self, test: AssessmentView, draft: Draft | None) -> None:
        """Work out the notices off the main thread. Until then, those of an earlier state offer nothing."""

        def work(task: Task) -> list[Line]:
            return notice_lines(draft, assessment_notices(test), test.assessment.enrolment.students)

        if self.services.document.find(self._noticed) is not test:
            self.panel.show_notices(None, ())
        self._noticed = test
        for notices in (self.panel.warnings, self.panel.notices):
            notices.setEnabled(False)
        self._noticing = Job("Listing the notices", work, partial(self.panel.show_notices, draft))
        self.services.runner.start_quietly(self._noticing)

    def _lay_out(self) -> None:
        self.tools.addWidget(self._discard)
        self.tools.addWidget(self._late)
        self.tools.addWidget(button("Add files…", lambda: self._choose(adding=True)))
        self.tools.addWidget(button("Replace responses…", lambda: self._choose(adding=False)))
        self.tools.addWidget(self._roster)
        self.prompt.extras.addStretch()
        self.prompt.extras.addWidget(button("Paste cells", self.paste))
        self.prompt.extras.addWidget(template_button(self.services, Template.RESPONSES))
        self.prompt.extras.addWidget(button(USE, lambda: use_model(self.services)))
        self.prompt.extras.addStretch()
        self._pages.addWidget(self.editor)
        self._pages.addWidget(self.table)
        tabs, left, row = QHBoxLayout(), QVBoxLayout(), QHBoxLayout()
        tabs.addWidget(self.tabs, 1)
        tabs.addWidget(self.editor.used)
        left.addLayout(tabs)
        left.addWidget(self._pages, 1)
        row.addLayout(left, 1)
        row.addWidget(self.panel)
        self.body.addLayout(row)

    def _choose(self, *, adding: bool) -> None:
        paths = self.services.chooser.existing("Open responses", several=True)
        if paths and adding:
            self.take_files(paths)
        else:
            self.importer.open(paths, adding=False)

    def _mark_fields(self) -> None:
        faults = self.importer.draft.faults if self.importer.draft else ()
        lacking = [
            fault.table for fault in faults if Remedy.FIELDS in fault.remedies and fault.table is not None
        ]
        if lacking and self.tabs.currentIndex() not in lacking:
            self.tabs.setCurrentIndex(lacking[0])
        self.editor.mark_fields()

    def _pair_by_hand(self) -> None:
        draft, qmatrix = self.importer.waiting, self.services.document.test.ticks
        if draft and draft.unpaired:
            WaitingPairs(self.services, self.importer, draft.unpaired, qmatrix, self).open()

    def _fill_tabs(self, draft: Draft | None, *, scores: bool) -> None:
        tables, sheets = (draft.reading.tables, tuple(draft.source.grids)) if draft else ((), ())
        current = self.tabs.currentIndex()
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for table in tables:
            name = table.grid.sheet or table.grid.file
            self.tabs.addTab(literal(name if table.used else f"{name} (left out)"))
            self.tabs.setTabToolTip(table.index, tooltip(table.grid.title))
        if scores:
            self.tabs.addTab(SCORES)
        opened = sheets != self._sheets
        if opened or current >= self.tabs.count():
            fresh = (
                table.index for table in tables if table.used and sheets[table.index] not in self._sheets
            )
            current = next(fresh, 0)
        self._sheets = sheets
        self.tabs.setCurrentIndex(current)
        self.tabs.blockSignals(False)
        self.tabs.updateGeometry()  # a bar that was filled while hidden would keep its height of nothing
        self._show_tab()
        if opened:
            self.editor.sheet.clearSelection()
            self.editor.sheet.scrollToTop()
            self.editor.sheet.horizontalScrollBar().setValue(0)
            if draft and draft.faults:
                self._go_to_fault(0)

    def _show_tab(self) -> None:
        draft, index = self.importer.draft, self.tabs.currentIndex()
        tables = draft.reading.tables if draft else ()
        if draft and index < len(tables):
            self.editor.fill(draft, tables[index])
        self._pages.setCurrentWidget(self.editor if index < len(tables) else self.table)
        self.editor.used.setVisible(index < len(tables) and (len(tables) > 1 or not tables[index].used))

    def _go_to_fault(self, line: int, turn: int = 0) -> None:
        draft = self.importer.draft
        alike = draft.grouped_faults[line] if draft else ()
        if alike and (fault := alike[turn % len(alike)]).table is not None:
            self.tabs.setCurrentIndex(fault.table)
            if fault.cell:
                self.editor.sheet.go_to(*fault.cell)
                self.editor.sheet.setFocus()


def _holding_up(draft: Draft, stored: Responses | None) -> str:
    choosing = any(query.answer is None and len(query.options) > 1 for query in draft.queries)
    answering = "Choose an answer and press Confirm" if choosing else "Answer the question"
    todo = "Put right what is listed" if draft.faults else answering
    kept = f" The project still holds {_size(stored)}." if stored else ""
    return f"{todo} on the right: these answers are not in the project yet.{kept}"


def _size(responses: Responses) -> str:
    size = (
        f"{counted(len(responses.students), 'student')} and {counted(len(responses.questions), 'question')}"
    )
    return f"{size}, from {quoted(responses.sources, 3)}" if responses.sources else size


def _score_column(responses: Responses, number: int) -> ViewColumn:
    question = responses.questions[number]

    def points(row: int) -> str:
        share = float(responses.scores[row, number])
        return "–" if math.isnan(share) else f"{round(share * question.points, 3):g}"

    def detail(row: int) -> str:
        if points(row) != "–":
            return f"{points(row)} out of {question.points:g}"
        if responses.absent[row]:
            return "Absent"
        stopped = responses.gaps is not None and responses.gaps[row, number] == Gap.NOT_REACHED
        return "Not reached" if stopped else "Not given"

    return ViewColumn(question.name, points, centred=True, detail=detail, width_of="0.25")
