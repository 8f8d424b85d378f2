"""Giving keys to the rows of a class list as it comes in."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import NO_STUDENTS, Register
from cdm_desktop.domain.students.enrolment import known_students
from cdm_desktop.domain.students.identification import Identification, open_conflicts
from cdm_desktop.domain.students.matching import match_students
from cdm_desktop.domain.students.roster import ClassList, Conflict, Moment, Roster


class IdentifiedList(NamedTuple):
    project: Project
    """It has issued the new keys, and does not hold the list yet."""
    class_list: ClassList
    paper_conflicts: dict[StudentKey, Conflict]
    """For the students of the list's tests who may be one of its rows."""


def identify_list(
    project: Project, roster: Roster, since: Moment, tests: Sequence[Assessment], old: ClassList | None
) -> IdentifiedList:
    """Match a list's rows with the year's students. `tests` will go by it, and it replaces the `old` one."""
    found, replaced = Identification.of(roster.students), old.register if old else NO_STUDENTS
    sat = Register.joining(each.papers for each in tests).distinct()
    settled, doubted = {key for each in tests for key in each.settled}, open_conflicts(project)

    # Those whom staff dealt with stay who the old list said. The rest are matched as if it never was.
    commented = {key for each in tests for key, own in each.adjustments.items() if own.comment}
    found.look_among(replaced.among({*settled, *commented, *project.amendments}), noting_conflicts=False)
    known = Register.joining([replaced.among(commented), known_students(project, since)])
    known = known.distinct().without(found.keys)
    claims = _take_rows(found, known, doubted)

    # A child who has a paper under the list is asked about on that paper, and any other on the list's row.
    for key, (rows, withholds) in claims.items():
        for row in rows if key not in sat and key not in doubted else ():
            if found.keys[row] == NOBODY:
                found.conflicts[row] = Conflict((key,), withholds).beside(found.conflicts.get(row))
    found.look_among_aliases(project, settled, known)
    absent = Register.joining([replaced, *(each.departed for each in tests)]).distinct().without(sat.keys)
    found.look_among(absent, noting_conflicts=False)
    project, conflicts = found.complete(project)

    listed = Register(found.keys, roster.students)
    carried = {key: each for key, each in old.conflicts.items() if key in listed} if old else {}
    on_papers = {
        key: Conflict(tuple(map(listed.key, rows)), withholds)
        for key, (rows, withholds) in claims.items()
        if key not in listed and key not in settled
    }
    return IdentifiedList(project, ClassList(since, roster, found.keys, carried | conflicts), on_papers)


def _take_rows(
    found: Identification, known: Register, doubted: Collection[StudentKey]
) -> dict[StudentKey, tuple[tuple[int, ...], bool]]:
    """Give each row the key of its known student.

    Return, for each student in conflict, the rows that they may be and whether that withholds their page.
    """
    matches = match_students(known.students, found.students, taken=found.keys != NOBODY)
    rows, candidates = matches.rows, matches.candidates
    # A paper that is in conflict must not win a row just because its rival's own record took the other.
    unsure = np.isin(known.keys, list(doubted)) & (rows != NOBODY)
    for at, others in match_students(known.students, found.students, among=unsure).candidates.items():
        rows[at], candidates[at] = NOBODY, others
    found.keys[rows[rows != NOBODY]] = known.keys[rows != NOBODY]
    return {known.key(at): (own, at not in matches.only_class_differs) for at, own in candidates.items()}
