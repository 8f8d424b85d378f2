"""The panel for the current skill: its name, subject, unit and words, and merging or deleting it."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits import skill_edits
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.gui.widgets.controls import button, captioned, label

OWN_LANGUAGE = "The school's own"


class Edit(Protocol):
    def __call__(
        self, name: str, change: Callable[[AssessmentView], AssessmentView], run: object = None
    ) -> bool: ...


class SkillPanel(QWidget):
    def __init__(self, edit: Edit) -> None:
        super().__init__()
        self._edit, self._skill = edit, Skill("")
        self.name, self.language, self.target = QLineEdit(), QComboBox(editable=True), QComboBox()
        self.description = _text_box("Description", "In words that a family knows")
        self.at_home = _text_box("Try at home", "One thing to try together")
        self.subject, self.unit = QLineEdit(), QLineEdit()
        self.fields = self.name, self.subject, self.unit, self.description, self.at_home
        self.language.setToolTip(
            "For a translation, choose a language or type its name as the class list has it."
        )
        self.language.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.target.setAccessibleName("Skill to merge into")
        self.target.setPlaceholderText("Choose a skill")
        for choice in (self.language, self.target):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._merge = button("Merge into", self._merge_into_target)
        self._languages: list[str] = []
        self._others: list[str] = []

        merging = QHBoxLayout()
        merging.addWidget(self._merge)
        merging.addWidget(self.target, 1)
        column = QVBoxLayout(self)
        column.addWidget(captioned("Name", self.name))
        column.addLayout(grouping := QHBoxLayout())
        grouping.addWidget(captioned("Subject", self.subject), 4)
        grouping.addWidget(captioned("Unit", self.unit), 3)
        column.addWidget(captioned("Language", self.language))
        for box in (self.description, self.at_home):
            column.addWidget(label(box.accessibleName(), "muted"))
            column.addWidget(box, 1)
            box.textChanged.connect(self._describe)
        column.addLayout(merging)
        column.addWidget(button("Delete skill", self._delete))
        self.subject.textEdited.connect(partial(self._classify, "subject"))
        self.unit.textEdited.connect(partial(self._classify, "unit"))
        self.name.editingFinished.connect(self._rename)
        self.language.currentTextChanged.connect(self._show_words)
        self.target.currentIndexChanged.connect(lambda at: self._merge.setEnabled(at >= 0))

    def fill(self, test: AssessmentView, column: int) -> None:
        self.setEnabled(bool(test.skills))
        earlier, self._skill = self._skill, test.skills[column] if test.skills else Skill("")
        if earlier.name != self._skill.name or not self.name.isModified():
            self.name.setText(self._skill.name)
        for field, text in ((self.subject, self._skill.subject), (self.unit, self._skill.unit)):
            if field.text().strip() != text:
                field.setText(text)
        spoken = {*(listed.roster.languages if (listed := class_list_of(test)) else ())}
        spoken |= {wording.language for skill in test.skills for wording in skill.translations}
        if (languages := [OWN_LANGUAGE, *sorted(spoken - {""})]) != self._languages:
            with QSignalBlocker(self.language):
                self._languages, chosen = languages, self.language.currentText() or OWN_LANGUAGE
                self.language.clear()
                self.language.addItems(languages)
                self.language.setCurrentText(chosen)
        if (others := [name for name in test.skill_names if name != self._skill.name]) != self._others:
            self._others = others
            self.target.clear()
            self.target.addItems(others)
        self._merge.setEnabled(self.target.currentIndex() >= 0)
        self._show_words()

    @property
    def _language(self) -> str:
        typed = self.language.currentText().strip()
        typed = next((known for known in self._languages if known.casefold() == typed.casefold()), typed)
        return "" if typed == OWN_LANGUAGE else typed

    def _show_words(self) -> None:
        wording = self._skill.wording(self._language)
        for box, text in ((self.description, wording.description), (self.at_home, wording.at_home)):
            if box.toPlainText().strip() != text:
                with QSignalBlocker(box):
                    box.setPlainText(text)

    def _describe(self) -> None:
        """Store the words at every key, so that saving misses nothing. The keys are undone together."""
        name, language = self._skill.name, self._language
        words = self.description.toPlainText(), self.at_home.toPlainText()
        self._edit(
            "Describe skill",
            lambda test: skill_edits.describe_skill(test, name, *words, language),
            run=(name, language, self.at_home.hasFocus()),
        )

    def _classify(self, field: str, text: str) -> None:
        name = self._skill.name
        self._edit(
            f"Change the skill's {field}",
            lambda test: skill_edits.change_skills(test, {name: {field: text.strip()}}),
            run=(name, field),
        )

    def _rename(self) -> None:
        old, new = self._skill.name, self.name.text()
        self.name.setModified(False)
        if new != old:
            self._edit("Rename skill", lambda test: skill_edits.rename_skill(test, old, new))
            self.name.setText(self._skill.name)

    def _merge_into_target(self) -> None:
        name, into = self._skill.name, self.target.currentText()
        self._edit("Merge skills", lambda test: skill_edits.merge_skills(test, [name], into))

    def _delete(self) -> None:
        self._edit("Delete skill", lambda test: skill_edits.delete_skills(test, [self._skill.name]))


def _text_box(name: str, hint: str) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True, placeholderText=hint, undoRedoEnabled=False)
    box.setAccessibleName(name)
    box.setMinimumHeight(2 * box.fontMetrics().height())
    return box
