"""Blank workbooks that read back once they are filled in."""

from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.students.enrolment import amended, class_list_of
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.blueprint import glossary
from cdm_desktop.reports.sheets import Book, Column, Kind, Sheet
from cdm_desktop.reports.workbook import write_book
from cdm_desktop.storage.drafts import replacing

_QUESTIONS, _SKILLS = 10, 4


class Template(Enum):
    RESPONSES = "Responses"
    QMATRIX = "Q-matrix"
    PREREQUISITES = "Prerequisites"
    ROSTER = "Class list"


def write_template(template: Template, test: AssessmentView, path: Path, task: Task | None = None) -> None:
    """Write a blank workbook with the test's questions, skills and students, as far as it has any."""
    with replacing(Path(path)) as (draft,):
        write_book(Book(_sheets(template, test)), draft, task)


def _sheets(template: Template, test: AssessmentView) -> list[Sheet]:
    questions = test.question_names or tuple(f"Q{number + 1}" for number in range(_QUESTIONS))
    skills = test.skill_names or tuple(f"Skill {number + 1}" for number in range(_SKILLS))
    title, who = template.value, ["Student ID", "Name", "Class"]
    match template:
        case Template.RESPONSES:
            in_force = class_list_of(test)
            listed = amended(in_force.register, test.project.amendments).students if in_force else None
            rows = list(zip(listed.ids, listed.names, listed.classes, strict=True)) if listed else []
            return [_sheet(title, who, rows, questions)]
        case Template.QMATRIX:
            return [
                _sheet(title, ["Question"], [(name,) for name in questions], skills),
                glossary(test),
            ]
        case Template.PREREQUISITES:
            return [_sheet(title, ["Skill", "Prerequisites"], [(name,) for name in test.skill_names])]
        case Template.ROSTER:
            return [_sheet(title, [*who[:2], "E-mail address", "School", "Class", "Language"], [])]


def _sheet(
    title: str, texts: list[str], rows: Sequence[tuple[str, ...]], numbers: tuple[str, ...] = ()
) -> Sheet:
    columns = [*map(Column, texts), *(Column(heading, Kind.NUMBER) for heading in numbers)]
    return Sheet(title, columns, [row + ("",) * (len(columns) - len(row)) for row in rows])
