"""The tables of totals that the office, a school and a class have alike, each for its own students."""

from collections.abc import Sequence

import numpy as np

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.skills import SkillResult
from cdm_desktop.analysis.states import ASSESSED, State
from cdm_desktop.analysis.suppression import FEWEST
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.criteria import Criteria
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


def side_by_side(project: Project, title: str, who: Sequence[str], rows: Sequence[Sequence[Value]]) -> Sheet:
    """Each row has a text for each of `who`, and then its `participation`."""
    columns = [
        *map(Column, who),
        *(Column("Students", Kind.NUMBER), Column("Took part", Kind.NUMBER)),
        Column("Share who took part", Kind.SHARE),
        *_result_columns(project),
    ]
    return Sheet(title, columns, rows, len(who))


def comparison_sheets(cohort: Cohort, place: int) -> list[Sheet]:
    """For one of the cohort's schools, or the `DISTRICT`. No sheet if the roster has nothing to go by."""
    columns = [Column("Compared by"), Column("Group"), Column("Took part", Kind.NUMBER)]
    columns += _result_columns(cohort.project)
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


def skills_sheet(project: Project, results: Sequence[SkillResult]) -> Sheet:
    columns = [
        *(Column("Skill"), Column("Description", Kind.PROSE), Column("Prerequisites", Kind.PROSE)),
        *(Column("Questions", Kind.NUMBER), Column("Mean probability of mastery", Kind.PROBABILITY)),
        *(Column(project.criteria.words[state], Kind.NUMBER) for state in State),
    ]
    names = project.skill_names
    before = [
        ", ".join(names[k] for k in np.flatnonzero(row)) for row in project.prerequisites.parents(names)
    ]
    rows: list[list[Value]] = [
        [skill.name, skill.description, needs, result.questions, result.mastery, *result.students.values()]
        for skill, needs, result in zip(project.skills, before, results, strict=True)
    ]
    return Sheet("Skills", columns, rows)


def legend_rows(project: Project) -> list[tuple[Value, Value]]:
    """What the states mean, and why a figure may be withheld."""
    rows: list[tuple[Value, Value]] = [
        (project.criteria.words[s], s.meaning(project.criteria)) for s in State
    ]
    reason = (
        f"No figure is given for a class-list group of fewer than {FEWEST} students, nor for a larger one "
        "from which, with the other groups, classes and schools, a figure for so few might be worked out."
    )
    return [*rows, (WITHHELD, reason)] if project.roster else rows


def model_rows(project: Project) -> list[tuple[Value, Value]]:
    origin = project.current_diagnosis().origin
    return [("Model", origin.sentence)] if origin else []


def making_sheet(rows: Sequence[tuple[Value, Value]]) -> Sheet:
    return Sheet("How it was made", [Column("About"), Column("Detail", Kind.PROSE)], rows)


def _result_columns(project: Project) -> list[Column]:
    secure = project.criteria.words[State.SECURE].lower()
    return [
        Column("Correct", Kind.SHARE),
        *(Column(f"{n}: {secure}", Kind.SHARE) for n in project.skill_names),
    ]
