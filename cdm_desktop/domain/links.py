"""Which student of a retest is which of an earlier sitting. In any doubt a child has no history."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.assessment import Match
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.names import name_key
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.matching import NOBODY, match_by_id


@dataclass(frozen=True, eq=False)
class Link:
    rows: Integers
    """(students,): each one's row in the earlier sitting, or `NOBODY`."""
    guesses: dict[int, int]
    """For the students who are unclear, the row that they may be."""
    by_hand: dict[int, int]


@remember(latest=1)
def links(project: Project) -> dict[int, Link]:
    """By the number of each earlier sitting that has students, the latest first."""
    view = cache(project.at)

    @cache
    def links_of(later: int) -> dict[int, Link]:
        found: dict[int, Link] = {}
        for number in reversed(view(later).earlier):
            if view(later).sitting.responses and view(number).sitting.responses:
                settled = by_hand = _by_hand(view(later), view(number))
                for between, link in found.items():
                    settled = _followed(link, links_of(between)[number], settled)
                found[number] = _link(view(later), view(number), settled, by_hand)
        return found

    return links_of(project.current)


def doubts(project: Project) -> dict[int, int]:
    """From each student whom the user should be asked about to the latest sitting at which it is unclear."""
    return {row: number for number, link in reversed(links(project).items()) for row in link.guesses}


def counterparts(project: Project, student: int) -> dict[int, int]:
    """The student's row in each other sitting that has them, by its number."""
    rows = {number: link.rows.item(student) for number, link in links(project).items()}
    for number in project.by_date[len(project.earlier) + 1 :]:
        if link := links(project.at(number)).get(project.current):
            rows[number] = next(iter(np.flatnonzero(link.rows == student).tolist()), NOBODY)
    return {number: row for number, row in rows.items() if row != NOBODY}


def match_by_hand(project: Project, chosen: Mapping[tuple[int, int], int]) -> Project:
    """From (student, earlier sitting) to the student's row there, or `NOBODY`."""
    here, keys = (
        project.current,
        count(1 + max((m.key for s in project.sittings for m in s.matches), default=0)),
    )
    sittings, own = list(project.sittings), project.sitting.matches
    rows, views = project.rows_of([each.student for each in own]), cache(project.at)
    gone = {each.key for row, each in zip(rows, own, strict=True) if (row, each.sitting) in chosen}
    matches = [[each for each in sitting.matches if each.key not in gone] for sitting in sittings]
    for ((row, number), was), key in zip(chosen.items(), keys, strict=False):
        matches[here].append(Match(project.tag(row), number, key))
        if was != NOBODY:
            matches[number].append(Match(views(number).tag(was), here, key))
    changed = (replace(sitting, matches=tuple(each)) for sitting, each in zip(sittings, matches, strict=True))
    project = replace(project, sittings=tuple(changed))
    if any(links(project)[number].rows[row] != was for (row, number), was in chosen.items()):
        raise InputError(
            "Two students cannot have one history. Match each with an earlier student of their own."
        )
    return project


def _by_hand(later: Project, earlier: Project) -> dict[int, int]:
    def halves(view: Project, other: Project) -> dict[int, int]:
        own = [each for each in view.sitting.matches if each.sitting == other.current]
        rows = view.rows_of([each.student for each in own])
        return {each.key: row for each, row in zip(own, rows, strict=True) if row is not None}

    theirs = halves(earlier, later)
    return {row: theirs.get(key, NOBODY) for key, row in halves(later, earlier).items()}


def _followed(first: Link, second: Link, settled: dict[int, int]) -> dict[int, int]:
    """With what is known by way of a sitting in between, so that nobody is asked about twice."""
    rows, taken = np.append(second.rows, NOBODY)[first.rows].tolist(), set(settled.values()) - {NOBODY}
    steps = enumerate(zip(first.rows.tolist(), rows, strict=True))
    known = {
        row: end for row, (via, end) in steps if (end != NOBODY or via in second.by_hand) and end not in taken
    }
    return known | settled


def _link(later: Project, earlier: Project, settled: dict[int, int], by_hand: dict[int, int]) -> Link:
    assert later.responses and earlier.responses
    rows, guesses = match_by_id(later.responses.students, earlier.responses.students, settled)
    namesakes = _namesakes(later, earlier, rows, {*settled, *guesses})
    rows[list(namesakes)] = NOBODY
    taken = set(settled.values())
    guesses = {row: was for row, was in guesses.items() if row < _papers(later) or was not in taken}
    guesses |= namesakes
    # A paper that is in conflict with the roster may be another child's.
    doubtful = np.isin(np.arange(len(rows)), _conflicts(later)) | np.isin(rows, _conflicts(earlier))
    doubtful &= rows != NOBODY
    doubtful[list(by_hand)] = False
    guesses |= {row: rows.item(row) for row in np.flatnonzero(doubtful).tolist()}
    rows[doubtful] = NOBODY
    rows[np.isin(rows, np.flatnonzero(np.bincount(rows + 1)[1:] > 1))] = NOBODY
    return Link(rows, guesses, by_hand)


def _namesakes(later: Project, earlier: Project, rows: Integers, decided: set[int]) -> dict[int, int]:
    """Once IDs change, the roster lists a child as absent beside their paper, and that row takes the match.

    So a paper that has no earlier paper may be one of the same name that has no later one.
    """
    assert later.responses and earlier.responses
    of_papers, now, before = rows[: _papers(later)], later.responses.students, earlier.responses.students
    lone = set(np.flatnonzero((of_papers == NOBODY) | (of_papers >= _papers(earlier))).tolist()) - decided
    free = np.setdiff1d(np.arange(_papers(earlier)), of_papers).tolist() if lone else []
    row_of = {name_key(before.names[row]): row for row in free if before.names[row]}
    return {row: row_of[key] for row in sorted(lone) if (key := name_key(now.names[row])) in row_of}


@remember(latest=1)
def sure_namesakes(project: Project) -> dict[tuple[int, int], int]:
    """For `match_by_hand`: the guesses whose name stands just once among the papers of both sittings."""

    def by_name(view: Project) -> dict[str, int]:
        assert view.responses
        keys = list(map(name_key, view.responses.students.names[: _papers(view)]))
        counts = Counter(keys)
        return {key: row for row, key in enumerate(keys) if key and counts[key] == 1}

    unclear = {number: link for number, link in links(project).items() if link.guesses}
    now, sure = by_name(project) if unclear else {}, {}
    for number, link in unclear.items():
        before, taken = by_name(project.at(number)), set(link.rows[: _papers(project)].tolist())
        for key, row in now.items():
            if (was := before.get(key)) is not None and link.guesses.get(row) == was and was not in taken:
                sure[row, number] = was
    return sure


def _papers(project: Project) -> int:
    """How many students were read. Those whom only the roster has come after them."""
    return len(project.sitting.responses.students) if project.sitting.responses else 0


def _conflicts(project: Project) -> list[int]:
    return list(project.enrolment.conflicts) if project.enrolment else []
