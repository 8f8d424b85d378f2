"""Giving keys to the rows of a class list as it comes in."""

from collections.abc import Collection, Sequence

import numpy as np

from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import NO_STUDENTS, Register
from cdm_desktop.domain.students.enrolment import known_students
from cdm_desktop.domain.students.identification import Identification, open_conflicts
from cdm_desktop.domain.students.matching import match_students
from cdm_desktop.domain.students.roster import ClassList, Conflict, Moment, Roster


def identify_list(
    project: Project, roster: Roster, since: Moment, tests: Sequence[Assessment], old: ClassList | None
) -> tuple[Project, ClassList]:
    """Match a list's rows with the year's students. `tests` will go by it, and it replaces the `old` one.

    The project that is returned has issued the new keys, and does not hold the list yet.
    """
    found, replaced = Identification.of(roster.students), old.register if old else NO_STUDENTS
    sat = Register.joining(each.papers for each in tests).distinct()
    settled, doubted = {key for each in tests for key in each.settled}, open_conflicts(project)

    # Those whom staff dealt with stay who the old list said. The rest are matched as if it never was.
    commented = {key for each in tests for key, own in each.adjustments.items() if own.comment}
    found.look_among(replaced.among({*settled, *commented, *project.amendments}), noting_conflicts=False)
    known = Register.joining([replaced.among(commented), known_students(project, since)])
    # A paper that the user settled as nobody on the list does not take a row that the list had then.
    previous = old or project.class_list_at(since)
    unlisted = [key for key in settled if previous and key not in previous.register]
    known = known.distinct().without(found.keys).without(unlisted)
    claims = _take_rows(found, known, doubted)

    # The list says who a row is, so only its history can be in doubt.
    others = [each.papers for each in project.assessments.values() if each not in tests]
    others += [each.register for each in project.class_lists]
    for key, rows in claims.items():
        for row in rows if key not in doubted and any(key in each for each in others) else ():
            if found.keys[row] == NOBODY:
                found.conflicts[row] = Conflict((key,), withholds_page=False).joined(found.conflicts.get(row))
    absent = Register.joining([replaced, *(each.departed for each in tests)]).distinct().without(sat.keys)
    found.look_among(absent, noting_conflicts=False)
    found.look_among_aliases(project, settled, known, None)
    project, conflicts = found.complete(project)

    carried = {key: each for key, each in old.conflicts.items() if key in found.keys} if old else {}
    return project, ClassList(since, roster, found.keys, carried | conflicts)


def _take_rows(
    found: Identification, known: Register, doubted: Collection[StudentKey]
) -> dict[StudentKey, tuple[int, ...]]:
    """Give each row the key of its known student. Return the rows that each unmatched student may be."""
    matches = match_students(known.students, found.students, taken=found.keys != NOBODY)
    rows, candidates = matches.rows, matches.candidates
    # A paper in conflict is tried against the whole list, since its rival's row has just been taken.
    unsure = np.isin(known.keys, list(doubted)) & (rows != NOBODY)
    for at, others in match_students(known.students, found.students, among=unsure).candidates.items():
        rows[at], candidates[at] = NOBODY, others
    found.keys[rows[rows != NOBODY]] = known.keys[rows != NOBODY]
    return {known.key(at): own for at, own in candidates.items()}
