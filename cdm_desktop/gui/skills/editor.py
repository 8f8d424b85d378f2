"""The grid with its tools, its warnings and the panels beside it."""

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QMenu, QTabWidget, QVBoxLayout, QWidget

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits import question_edits, skill_edits
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.skills.grid import TickGrid
from cdm_desktop.gui.skills.question_panel import QuestionPanel
from cdm_desktop.gui.skills.skill_panel import SkillPanel
from cdm_desktop.gui.widgets.controls import button, label

HOW = "Click or press Space to tick. Type 1 and 0, drag over a range, or paste from Excel."


class SkillsEditor(QWidget):
    refused = Signal(str)

    def __init__(self, document: Document, paste: Callable[[], object]) -> None:
        super().__init__()
        self._document, self._paste, self._test = document, paste, new_project()
        self.new_skill = QLineEdit(placeholderText="New skill, or several with ; between them")
        self.new_skill.setAccessibleName("New skill")
        self.grid, self.warnings, self._how = TickGrid(), label(role="warning"), label(HOW, "muted")
        self.warnings.setAccessibleName("Warnings")
        self.skill, self.question = SkillPanel(self.edit), QuestionPanel(self.edit)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("The chosen skill and question")
        self.tabs.addTab(self.skill, "Skill")
        self.tabs.addTab(self.question, "Question")
        self.tabs.setFixedWidth(max(280, 17 * self.fontMetrics().height()))

        adding, left, row = QHBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        self.new_skill.setTextMargins(4, 5, 4, 5)
        adding.addWidget(self.new_skill, 1)
        adding.addWidget(button("Add skill", self._add))
        left.addLayout(adding)
        left.addWidget(self._how)
        left.addWidget(self.grid, 1)
        left.addWidget(self.warnings)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        left.setSpacing(8)
        row.addLayout(left, 1)
        row.addWidget(self.tabs)

        self.new_skill.returnPressed.connect(self._add)
        self.grid.ticked.connect(self._tick)
        self.grid.moved.connect(self._fill_panels)
        self.grid.horizontalHeader().sectionPressed.connect(lambda: self.tabs.setCurrentWidget(self.skill))
        self.grid.horizontalHeader().sectionDoubleClicked.connect(self._start_renaming)
        self.grid.verticalHeader().sectionPressed.connect(lambda: self.tabs.setCurrentWidget(self.question))
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        for field in (self.new_skill, *self.skill.fields):
            field.installEventFilter(self)

    @property
    def unsaved_typing(self) -> str:
        name = self.new_skill.text().strip()
        return name and f"the new skill {quoted([name])}"

    def discard_typing(self) -> None:
        self.new_skill.clear()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """Pass Undo and Redo on to the window when a field has no typing of its own to take back."""
        keys = QKeySequence.StandardKey
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and (event.matches(keys.Undo) or event.matches(keys.Redo))
            and not (isinstance(field, QLineEdit) and field.isModified())
        )

    def fill(self, test: AssessmentView) -> None:
        self._test = test
        self.grid.fill(test)
        sentences = self.grid.cells.coverage.sentences if test.skills and test.question_names else ()
        self.warnings.setText("\n".join(f"⚠ {sentence}" for sentence in sentences))
        self.warnings.setVisible(bool(sentences))
        if not test.question_names:
            self._how.setText("The questions will be listed here once you open the answers, in Responses.")
        else:
            self._how.setText(HOW if test.skills else "Name the test's skills above. Each gets a column.")

    def edit(self, name: str, change: Callable[[AssessmentView], AssessmentView], run: object = None) -> bool:
        """Make an edit, and say whether it was made. Edits with one `run` are undone together."""
        try:
            self._document.edit(name, change(self._document.test), run=run)
        except InputError as error:
            self._fill_panels()
            self.refused.emit(str(error))
            return False
        return True

    def _fill_panels(self) -> None:
        test, (row, column) = self._test, self.grid.at
        question = test.question_names[row] if test.question_names else ""
        self.skill.fill(test, column)
        self.question.fill(test, question, self.grid.cells.texts.get(question, ""))

    def _tick(self, name: str, needs: Flags) -> None:
        self.edit(
            name,
            lambda test: skill_edits.tick(test, test.question_names, test.skill_names, needs),
        )

    def _add(self) -> None:
        names = [name for name in re.split(r"[;\t\r\n]", self.new_skill.text()) if name.strip()] or [""]
        if self.edit("Add skill" + "s" * (len(names) > 1), lambda test: skill_edits.add_skills(test, names)):
            self.new_skill.setText("")
            self.grid.go_to(self.grid.at[0], len(self._test.skills) - 1)
        self.new_skill.setFocus()

    def _start_renaming(self) -> None:
        self.tabs.setCurrentWidget(self.skill)
        self.skill.name.setFocus()
        self.skill.name.selectAll()

    def _show_menu(self, where: QPoint) -> None:
        chosen, ticks = self.grid.selected(), self._test.ticks
        if not chosen.any():
            return
        questions = [ticks.questions[row] for row in np.flatnonzero(chosen.any(axis=1))]
        skills = [ticks.skills[column] for column in np.flatnonzero(chosen.any(axis=0))]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Tick\t1", lambda: self.grid.set_selected(True))
        menu.addAction("Clear\t0", lambda: self.grid.set_selected(False))
        menu.addAction("Fill down", self.grid.fill_down)
        menu.addAction("Copy", self.grid.copy)
        menu.addAction("Paste", self._paste)
        menu.addSeparator()

        def offer(name: str, change: Callable[[AssessmentView], AssessmentView]) -> None:
            menu.addAction(name, lambda: self.edit(name, change))

        these, left_out = (
            "question" + "s" * (len(questions) > 1),
            set(wanted_marking(self._test.assessment).left_out),
        )
        if not left_out.issuperset(questions):
            offer(f"Leave {these} out", lambda test: question_edits.leave_out(test, questions))
        if left_out.intersection(questions):
            offer(f"Put {these} back", lambda test: question_edits.put_back(test, questions))
        menu.addSeparator()
        if len(skills) > 1:
            offer("Merge skills", lambda test: skill_edits.merge_skills(test, skills, skills[0]))
        else:
            menu.addAction("Rename skill", self._start_renaming)
        offer(
            "Delete skill" + "s" * (len(skills) > 1),
            lambda test: skill_edits.delete_skills(test, skills),
        )
        menu.popup(self.grid.viewport().mapToGlobal(where))
