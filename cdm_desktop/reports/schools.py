"""A principal's workbook: their own school, with the district as one total."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop import __version__
from cdm_desktop.analysis.blurring import FEWEST
from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.overview import sentences_among
from cdm_desktop.analysis.questions import answered_and_right
from cdm_desktop.analysis.skills import SkillResult, skill_results, skills_among
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.reports import tables
from cdm_desktop.reports.cohort import NO_SCHOOL, Cohort
from cdm_desktop.reports.office import class_sheets, district_row
from cdm_desktop.reports.sheets import Book, Column, Kind, Sheet, Value
from cdm_desktop.reports.students import student_sheets


@dataclass(frozen=True)
class SchoolReport:
    school: str
    """The school's name as in the responses. It is empty for students with no school."""
    book: Book


@dataclass(frozen=True, eq=False)
class _District:
    row: list[Value]
    took_part: int
    skills: Sequence[SkillResult]
    answered: Integers
    right: Floats


def school_reports(test: AssessmentView) -> Iterator[SchoolReport]:
    """Yield each school's report in order of name, or none where there is only one school."""
    cohort = Cohort(test)
    if len(cohort.schools) < 2:
        return
    skills, took_part = skill_results(test, cohort.judged), sum(s.took_part for s in cohort.schools)
    answers = answered_and_right(cohort.responses.scores)
    district = _District(district_row(cohort, skills), took_part, skills, *answers)
    for place, school in enumerate(cohort.schools):
        sheets = _sheets(cohort, place, district)
        yield SchoolReport(school.school, cohort.book(sheets, school.school or NO_SCHOOL))


def _sheets(cohort: Cohort, place: int, district: _District) -> list[Sheet]:
    test, school = cohort.test, cohort.schools[place]
    rows, name = school.rows, school.school or NO_SCHOOL
    skills = skills_among(cohort.qmatrix, cohort.judged.states[rows], cohort.mastery[rows])
    students, left_out = student_sheets(cohort, rows)
    sentences = [
        cohort.title,
        f"{name} · {test.assessment.date.isoformat()}",
        *sentences_among(test, skills, rows),
        *(f'The sheet "{title}" would be too large. Ask the office for its figures.' for title in left_out),
    ]
    both = [[name, *tables.participation(school)], _district_row(district, school, skills)]
    making: list[tuple[Value, Value]] = [
        ("Date", test.assessment.date.isoformat()),
        ("Method", test.assessment.method.title),
        *tables.model_rows(test),
        *tables.legend_rows(test),
        ("District", f"A figure is withheld if the other schools add fewer than {FEWEST} students to it."),
        ("Checks", "The office has the files that were read and the checks of the test."),
        ("Program", f"CDM Desktop {__version__}"),
    ]
    return [
        tables.summary_sheet(test.project.criteria, skills, sentences),
        *students,
        tables.side_by_side(test, "School and district", ["School"], both),
        *class_sheets(cohort, cohort.classes[school.school]),
        *tables.comparison_sheets(cohort, place),
        _questions(cohort, school, district),
        tables.skills_sheet(test, skills),
        tables.making_sheet(making),
    ]


def _unless_telling(figure: Value, others: float) -> Value:
    """Return a district's figure, unless subtracting this school would give away a small group of others."""
    return tables.WITHHELD if 0 < others < FEWEST else figure


def _district_row(district: _District, school: ClassResult, skills: Sequence[SkillResult]) -> list[Value]:
    *counts, correct = district.row[: -len(skills)]
    pairs = zip(district.skills, skills, strict=True)
    secure = (
        _unless_telling(whole.share(State.SECURE), whole.assessed - own.assessed) for whole, own in pairs
    )
    return [*counts, _unless_telling(correct, district.took_part - school.took_part), *secure]


def _questions(cohort: Cohort, school: ClassResult, district: _District) -> Sheet:
    answered, right = answered_and_right(cohort.responses.scores[school.rows])
    figures = np.column_stack([answered, right, district.right, district.answered - answered]).tolist()
    columns = [
        *(Column("Question"), Column("Skills", Kind.PROSE), Column("Points", Kind.NUMBER)),
        *(Column("Answered", Kind.NUMBER), Column("Right", Kind.SHARE)),
        Column("Right in the district", Kind.SHARE),
    ]
    rows: list[list[Value]] = [
        [each.name, ", ".join(cohort.qmatrix.skills_of(at)), each.points, *own[:2], _unless_telling(*own[2:])]
        for at, (each, own) in enumerate(zip(cohort.responses.questions, figures, strict=True))
    ]
    return Sheet("Questions", columns, rows)
