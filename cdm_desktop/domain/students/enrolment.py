"""The students of a sitting as the roster knows them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.responses import Gap, Responses, Students
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.notices import stored_sentences
from cdm_desktop.domain.students.matching import NOBODY, match_students
from cdm_desktop.domain.students.roster import HandPair, Identity, Roster, identity


@dataclass(frozen=True, eq=False)
class Enrolment:
    roster: Roster
    responses: Responses
    """The students who were read, in their order; then those who are only on the roster, as absent."""
    rows: Integers
    """(students,): each one's row of the roster, or `NOBODY`."""
    sat: int
    """How many students were read from the responses."""
    conflicts: dict[int, int]
    """From a student to the row of the roster that they seem to be, but that names or has another child."""

    @property
    def unlisted(self) -> Integers:
        """The students who are not matched, those in conflict included."""
        return np.flatnonzero(self.rows == NOBODY)

    @property
    def withheld(self) -> Flags:
        """(students,): is to get no family page until a conflict is settled."""
        return np.isin(np.arange(len(self.rows)), list(self.conflicts))

    @property
    def languages(self) -> tuple[str, ...]:
        return _at(self.roster.languages, self.rows)

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """By heading, each student's language and their entries in the roster's further columns."""
        further = {column.heading: _at(column.values, self.rows) for column in self.roster.further}
        return {"Language": self.languages, **further}


def student_identity(responses: Responses, row: int) -> Identity:
    """An ID with no name may be mis-bubbled, so a pair that was made for it holds for these answers only."""
    return identity(responses.students, row, unnamed=responses.digest)


@remember(latest=2)
def enrol(responses: Responses, roster: Roster, pairs: tuple[HandPair, ...] = ()) -> Enrolment:
    """Cached, since every edit makes a new project with the same students."""
    sat, listed = responses.students, roster.students
    rows, conflicts = match_students(sat, listed, _settled(responses, roster, pairs))
    absent = np.flatnonzero(np.bincount(rows[rows != NOBODY], minlength=len(listed)) == 0)
    rows = np.concatenate([rows, absent])

    def column(name: str) -> tuple[str, ...]:
        own = np.array(getattr(sat, name) + ("",) * len(absent), object)
        official = np.array(_at(getattr(listed, name), rows), object)
        wanted = official != ""
        if name == "ids":
            wanted[: len(sat)] &= np.append(_id_rank(listed), 0)[rows[: len(sat)]] >= _id_rank(sat)
        return tuple(np.where(wanted, official, own))

    below = ((0, len(absent)), (0, 0))
    unlisted = [row for row in np.flatnonzero(rows == NOBODY).tolist() if row not in conflicts]
    enrolled = replace(
        responses,
        students=Students(**{field.name: column(field.name) for field in fields(Students)}),
        notices=(
            *responses.notices,
            *roster.notices,
            *stored_sentences(_notices(sat, roster, unlisted, absent, conflicts)),
        ),
    )
    if moved := _moved(sat, enrolled.students):
        notice = (
            f"{counted(len(moved), 'student')} had another class in the responses than in {roster.source}, "
            f"whose class is used: {quoted(moved)}."
        )
        enrolled = replace(enrolled, notices=(*enrolled.notices, *stored_sentences([notice])))
    if len(absent):
        gaps, chosen = responses.gaps, responses.chosen
        enrolled = replace(
            enrolled,
            scores=np.pad(responses.scores, below, constant_values=np.nan),
            gaps=None if gaps is None else np.pad(gaps, below, constant_values=Gap.NOT_GIVEN),
            chosen=None if chosen is None else np.pad(chosen, below, constant_values=-1),
        )
    return Enrolment(roster, enrolled, rows, len(sat), conflicts)


def _moved(sat: Students, enrolled: Students) -> list[str]:
    """After a change of classes, an old roster would send results to the wrong teachers."""
    pairs = set(zip(sat.classes, enrolled.classes, strict=False))
    differing = {(own, listed) for own, listed in pairs if own and plain(own) != plain(listed)}
    each = enumerate(zip(sat.classes, enrolled.classes, strict=False)) if differing else ()
    return [enrolled.called(row) for row, pair in each if pair in differing]


def _at(values: Sequence[str], rows: Integers) -> tuple[str, ...]:
    return tuple(np.array([*values, ""], object)[rows])


def _id_rank(students: Students) -> Integers:
    """(students,): 2 for a school's ID, 1 for an e-mail address that stands in for one, 0 for a name."""
    ids, names, emails = (np.array(each, object) for each in (students.ids, students.names, students.emails))
    return np.select([ids == names, ids == emails], [0, 1], 2)


def _settled(responses: Responses, roster: Roster, pairs: tuple[HandPair, ...]) -> dict[int, int]:
    """The pairs whose students are both still there, and cannot be taken for anyone else."""
    ours = _rows_of(responses.students, {pair.student for pair in pairs}, responses.digest if pairs else "")
    theirs = _rows_of(roster.students, {pair.listed for pair in pairs if pair.listed}, "")
    return {
        ours[pair.student]: theirs[pair.listed] if pair.listed else NOBODY
        for pair in pairs
        if pair.student in ours and (pair.listed is None or pair.listed in theirs)
    }


def _rows_of(students: Students, wanted: set[Identity], unnamed: str) -> dict[Identity, int]:
    ids = {each.id for each in wanted}
    found: dict[Identity, list[int]] = {}
    for row, own in enumerate(students.ids if ids else ()):
        if own in ids:
            found.setdefault(identity(students, row, unnamed), []).append(row)
    return {each: rows[0] for each, rows in found.items() if len(rows) == 1}


def _notices(
    sat: Students, roster: Roster, unlisted: list[int], absent: Integers, conflicts: dict[int, int]
) -> list[str]:
    listed = roster.students
    groups = {
        f"In the responses but not in {roster.source}": [sat.called(r) for r in unlisted],
        f"Only in {roster.source}, and so counted as absent": [listed.called(r) for r in absent],
        f"In conflict with {roster.source}, and given no family page until paired by hand": [
            f"{sat.ids[row]} {sat.names[row]}".strip() + f", listed as {listed.called(other)}"
            for row, other in sorted(conflicts.items())
        ],
    }
    return [f"{what}: {counted(len(who), 'student')} ({quoted(who)})." for what, who in groups.items() if who]
