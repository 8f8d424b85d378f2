"""The tables of totals that the office, a school and a class have alike, each for its own students."""

from collections.abc import Iterable, Sequence

import numpy as np

from cdm_desktop.analysis.blurring import FEWEST, FEWEST_BLURRED
from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.skills import SkillResult
from cdm_desktop.analysis.states import ASSESSED, State
from cdm_desktop.domain.arrays import Floats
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
    """Return the sheet of one school, or of the `DISTRICT`, if there is a class list.

    It is there, and has its last row, whatever the list holds. Otherwise either could tell of one child.
    """
    if not class_list_of(cohort.test):
        return []
    columns = [Column("Compared by"), Column("Group"), Column("Took part", Kind.NUMBER)]
    columns += [*_result_columns(cohort.test), Column("How exact", Kind.PROSE)]
    tested = [True, *(cohort.judged.states != State.NOT_ASSESSED.value).any(axis=0)]

    def worded(shares: Iterable[float]) -> list[Value]:
        return [WITHHELD if np.isnan(s) and own else float(s) for s, own in zip(shares, tested, strict=True)]

    rows: list[list[Value]] = [
        [each.heading, each.name, each.took_part, *worded(each.shares), _exactness(each.margins)]
        for each in cohort.comparisons[place]
    ]
    rest = f"Groups of up to about {FEWEST_BLURRED} are left out, if there are any."
    rows.append(["Any column", "Smaller groups", WITHHELD, *worded([np.nan] * len(tested)), rest])
    return [Sheet("Comparisons", columns, rows, 2)]


def _exactness(margins: Floats) -> str:
    correct, *skills = 100 * margins[~np.isnan(margins)]
    of_skills = f", skills ±{max(skills):.0f}" if skills else ""
    return f"Blurred for privacy: Correct ±{correct:.0f} points{of_skills}."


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
    """Return rows that say what the states mean, and why a figure may be withheld or blurred."""
    rows: list[tuple[Value, Value]] = [
        (test.project.criteria.words[s], s.meaning(test.project.criteria)) for s in State
    ]
    withheld = (
        f"No figure is given for a class-list group of fewer than {FEWEST} students, and seldom for one "
        f"under {FEWEST_BLURRED}. The more skills the test has, the more students a skill's figure needs."
    )
    blurred = (
        "Every figure about a class-list group is moved a little at random, so that the difference of two "
        'exports does not show one child\'s group. "How exact" holds 19 times in 20, and a size is within '
        "about ten. Any change to the data moves them all anew, so read nothing into a change within those "
        "margins, and take no figure from here for an official return."
    )
    return [*rows, (WITHHELD, withheld), ("Blurred", blurred)] if class_list_of(test) else rows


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
