"""The tables of totals that the office, a school and a class have alike, each for its own students."""

from collections.abc import Sequence

import numpy as np

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.skills import SkillResult
from cdm_desktop.analysis.states import ASSESSED, State
from cdm_desktop.analysis.suppression import FEWEST
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.sheets import Column, Kind, Sheet, Value

WITHHELD = "Withheld"


def summary_sheet(criteria: Criteria, skills: Sequence[SkillResult], sentences: Sequence[str]) -> Sheet:
    columns = [
        Column("Skill"),
        *(Column(criteria.words[state], Kind.SHARE) for state in ASSESSED),
        Column("Students assessed", Kind.NUMBER),
    ]
    rows: list[list[Value]] = [[s.name, *map(s.share, ASSESSED), s.assessed] for s in skills]
    return Sheet("Summary", columns, rows, 0, sentences, "Students by skill", ASSESSED)


def participation(result: ClassResult) -> list[Value]:
    share = result.took_part / result.students
    return [result.students, result.took_part, share, result.correct, *result.secure.tolist()]


def side_by_side(
    test: AssessmentView, title: str, who: Sequence[str], rows: Sequence[Sequence[Value]]
) -> Sheet:
    """Return a sheet of groups. Each row has a text for each of `who`, and then its `participation`."""
    columns = [
        *map(Column, who),
        *(Column("Students", Kind.NUMBER), Column("Took part", Kind.NUMBER)),
        Column("Share who took part", Kind.SHARE),
        *_result_columns(test),
    ]
    return Sheet(title, columns, rows, len(who))


def comparison_sheets(cohort: Cohort, place: int) -> list[Sheet]:
    """Return the sheet of one school, or of the `DISTRICT`, if the class list has columns to compare by."""
    columns = [Column("Compared by"), Column("Group"), Column("Took part", Kind.NUMBER)]
    columns += _result_columns(cohort.test)
    tested = [True, True, *(cohort.judged.states != State.NOT_ASSESSED.value).any(axis=0)]

    def line(heading: str, group: str, figures: Sequence[float]) -> list[Value]:
        worded = (
            WITHHELD if np.isnan(f) and own else float(f) for f, own in zip(figures, tested, strict=True)
        )
        return [heading, group, *worded]

    rows: list[list[Value]] = []
    for each in cohort.comparisons:
        for at in np.flatnonzero(~np.isnan(each.took_part[place])).tolist():
            figures = [each.took_part[place, at], each.correct[place, at], *each.secure[place, at]]
            rows.append(line(each.heading, each.groups[at], figures))
        if each.incomplete[place]:
            rest = "All groups" if np.isnan(each.took_part[place]).all() else "Other groups"
            rows.append(line(each.heading, rest, [np.nan] * len(tested)))
    return [Sheet("Comparisons", columns, rows, 2)] if rows else []


def skills_sheet(test: AssessmentView, results: Sequence[SkillResult]) -> Sheet:
    columns = [
        *(Column("Skill"), Column("Description", Kind.PROSE), Column("Prerequisites", Kind.PROSE)),
        *(Column("Questions", Kind.NUMBER), Column("Mean probability of mastery", Kind.PROBABILITY)),
        *(Column(test.project.criteria.words[state], Kind.NUMBER) for state in State),
    ]
    names = test.skill_names
    before = [", ".join(names[k] for k in np.flatnonzero(row)) for row in test.prerequisites.parents(names)]
    rows: list[list[Value]] = [
        [skill.name, skill.description, needs, result.questions, result.mastery, *result.students.values()]
        for skill, needs, result in zip(test.skills, before, results, strict=True)
    ]
    return Sheet("Skills", columns, rows)


def legend_rows(test: AssessmentView) -> list[tuple[Value, Value]]:
    """Return rows that say what the states mean, and why a figure may be withheld."""
    rows: list[tuple[Value, Value]] = [
        (test.project.criteria.words[s], s.meaning(test.project.criteria)) for s in State
    ]
    reason = (
        f"No figure is given for a class-list group of fewer than {FEWEST} students, nor for a larger one "
        "from which, with the other groups, classes and schools, a figure for so few might be worked out."
    )
    return [*rows, (WITHHELD, reason)] if class_list_of(test) else rows


def model_rows(test: AssessmentView) -> list[tuple[Value, Value]]:
    origin = test.current_diagnosis().origin
    return [("Model", origin.sentence)] if origin else []


def making_sheet(rows: Sequence[tuple[Value, Value]]) -> Sheet:
    return Sheet("How it was made", [Column("About"), Column("Detail", Kind.PROSE)], rows)


def _result_columns(test: AssessmentView) -> list[Column]:
    secure = test.project.criteria.words[State.SECURE].lower()
    return [
        Column("Correct", Kind.SHARE),
        *(Column(f"{n}: {secure}", Kind.SHARE) for n in test.skill_names),
    ]
