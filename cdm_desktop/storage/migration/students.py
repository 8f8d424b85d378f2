"""Who is who in a project of format 1, which matched each sitting apart with the list and with each other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, product

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.names import names_agree
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.matching import match_students
from cdm_desktop.domain.students.roster import Conflict
from cdm_desktop.storage.formats.project_1 import DetailsCorrection, Sitting, Tag
from cdm_desktop.storage.migration.matching import BY_ID, BY_NAME, Lookup, match

LIST = -1
"""The class list's number, beside those of the sittings."""
_BARRED = -2
"""In place of a child's row: the user said that the child has no paper in that sitting."""
_Place = tuple[int, int]
"""A sitting's number or `LIST`, and a row there."""


class Seating:
    """One sitting's students as format 1 showed them: its papers, then those who are only on the list."""

    def __init__(self, sitting: Sitting, read: Responses, listed: Lookup) -> None:
        self.sitting, self.read, self.papers = sitting, read, len(read.students)
        self.amended_rows: dict[DetailsCorrection, int] = {}
        own = Lookup(self._amended(read.students, over_roster=False))
        paired = {}
        for pair in sitting.pairs:
            ours = own.rows_being(pair.student, unnamed=read.digest)
            theirs = listed.rows_being(pair.listed) if pair.listed else [NOBODY]
            if listed.names and len(ours) == len(theirs) == 1:
                paired[ours[0]] = theirs[0]
        rows, self.claims = match(own, listed, paired, BY_ID + BY_NAME if listed.names else ())
        self.list_rows = np.append(rows, np.setdiff1d(np.arange(len(listed.names)), rows))
        self.settled = set(paired)
        """The papers that were matched by hand."""
        today = match_students(
            own.students,
            listed.students,
            among=~np.isin(np.arange(self.papers), [*paired]),
            taken=np.isin(np.arange(len(listed.names)), [*paired.values()]),
        )
        self.list_rows_today = today.rows
        """(papers,): the rows that today's rules would give."""
        self.misbubbled = [
            row
            for row, candidates in today.candidates.items()
            if (at := rows[row]) != NOBODY and len(candidates) > 1 and own.names[row]
            if own.bare_ids[row] == listed.bare_ids[at] != "" or own.emails[row] == listed.emails[at] != ""
        ]
        """The papers that went to a listed child by their ID, although another's name and class fit."""
        self.shown = Lookup(self._amended(_with_list(own, listed, self.list_rows), over_roster=True))

    def row(self, tag: Tag) -> int | None:
        return self.shown.row_of(tag, self.read.digest)

    def _amended(self, students: Students, *, over_roster: bool) -> Students:
        beneath = Lookup(students)
        own = (each for each in self.sitting.amendments if each.over_roster == over_roster)
        found = {
            row: each for each in own if (row := beneath.row_of(each.student, self.read.digest)) is not None
        }
        self.amended_rows |= {each: row for row, each in found.items()}
        return students.changed({row: dict(each.changes) for row, each in found.items()})


def _with_list(own: Lookup, listed: Lookup, rows: Integers) -> Students:
    """Return the details of these rows of the list, with the papers' own wherever the list has none."""
    if not listed.names:
        return own.students
    papers = own.students.take(np.where(np.arange(len(rows)) < len(own.names), np.arange(len(rows)), NOBODY))
    official = listed.students.take(rows)

    def id_rank(students: Students) -> Integers:
        ids, names, emails = (np.array(c, object) for c in (students.ids, students.names, students.emails))
        return np.select([ids == names, ids == emails], [0, 1], 2)

    lesser = np.flatnonzero(id_rank(official) < id_rank(papers)).tolist()
    columns = zip(official.changed({row: {"ids": ""} for row in lesser}).columns, papers.columns, strict=True)
    return Students(*(tuple(a or b for a, b in zip(*both, strict=True)) for both in columns))


class Children:
    """Gives each child one key, for their row of the list and their paper in each sitting.

    Format 1's matches need not agree with each other. The user's own count first, then those with the list,
    then those between sittings. One that would give a child two papers in a sitting becomes a doubt.
    """

    def __init__(self, seatings: Mapping[int, Seating], listed: int, first_key: int) -> None:
        """`seatings` are by their places in the file, the oldest first. The list has `listed` rows."""
        self._seatings = seatings
        sizes = {**{number: each.papers for number, each in seatings.items()}, LIST: listed}
        self._rows = np.full((sum(sizes.values()), max(sizes) + 2), NOBODY, np.int32)
        """(children, sittings and the list): each child's row there."""
        ends = zip(sizes.items(), accumulate(sizes.values()), strict=True)
        self._child = {number: np.arange(end - size, end) for (number, size), end in ends}
        """For each sitting and the list, (rows,): whose each row is."""
        self._doubts: dict[int, list[tuple[int, _Place]]] = defaultdict(list)
        """For each sitting, its papers that may be an earlier row's child, each with that row."""
        for number, children in self._child.items():
            self._rows[children, number] = np.arange(len(children))
        self.next_key = first_key + len(self._rows)

        order = list(seatings)
        pairs = [(later, before) for at, later in enumerate(order) for before in reversed(order[:at])]
        with_absences = [each for pair in reversed(pairs) for each in self._join_by_hand(*pair)]
        for number in reversed(order):
            self._join(number, LIST, dict(enumerate(seatings[number].list_rows[: sizes[number]].tolist())))
        for (number, row), (other, at) in with_absences:
            self._join(number, other, {row: at})
        for pair in pairs:
            self._join_by_details(*pair)

        self.keys = {LIST: self._child[LIST] + first_key}
        """The key of each row of the list, and of each that a sitting showed. An absence may repeat one."""
        for number, each in seatings.items():
            absent = self.keys[LIST][each.list_rows[each.papers :]]
            self.keys[number] = np.append(self._child[number] + first_key, absent)

    def conflicts(self, number: int) -> dict[StudentKey, Conflict]:
        """Return a sitting's conflicts with the list, which withhold a page, and its doubts, which do not."""
        claims, doubts = self._seatings[number].claims, self._doubts[number]
        candidates = defaultdict(list)
        for row, (other, at) in (*((row, (LIST, at)) for row, at in claims.items()), *doubts):
            candidates[row].append(self._key(other, at))
        return {
            self._key(number, row): Conflict(tuple(dict.fromkeys(keys)), withholds_page=row in claims)
            for row, keys in candidates.items()
        }

    def key_elsewhere(self, tag: Tag, number: int) -> StudentKey | None:
        """Return the key that other sittings give to a child whom this one no longer has."""
        for other, seating in self._seatings.items():
            numbered = not tag.who.name and (seating.read.numbered or self._seatings[number].read.numbered)
            row = None if numbered else seating.shown.row_of(tag, "")
            if row is not None and (key := self._key(other, row)) not in self.keys[number]:
                return key
        return None

    def _key(self, number: int, row: int) -> StudentKey:
        return StudentKey(self.keys[number].item(row))

    def _join(self, number: int, other: int, matches: Mapping[int, int]) -> dict[int, int]:
        """Make one child of each of these rows and its match. Return the matches that cannot hold."""
        pairs = np.array([each for each in matches.items() if each[1] != NOBODY], int).reshape(-1, 2)
        one, two = self._child[number][pairs[:, 0]], self._child[other][pairs[:, 1]]
        ours, theirs = self._rows[one], self._rows[two]
        clash = ((ours != NOBODY) & (theirs != NOBODY) & (ours != theirs)).any(axis=1)
        self._rows[two[~clash]] = np.where(theirs == NOBODY, ours, theirs)[~clash]
        successor = np.arange(len(self._rows))
        successor[one[~clash]] = two[~clash]
        self._child = {each: successor[children] for each, children in self._child.items()}
        return dict(pairs[clash].tolist())

    def _join_by_hand(self, number: int, before: int) -> list[tuple[_Place, _Place]]:
        """Join the papers that the user matched. Return the matches with a child who was only on the list."""
        later, earlier = self._seatings[number], self._seatings[before]
        theirs = {m.key: earlier.row(m.student) for m in earlier.sitting.matches if m.sitting == number}
        own = {later.row(m.student): theirs.get(m.key) for m in later.sitting.matches if m.sitting == before}
        matches = {row: was for row, was in own.items() if row is not None}
        papers = {row: was for row, was in matches.items() if row < later.papers}
        both = {row: was for row, was in papers.items() if was is not None and was < earlier.papers}
        later.settled.update(papers)
        self._doubts[number] += [
            (row, (before, was)) for row, was in self._join(number, before, both).items()
        ]
        alone = self._child[number][list(papers.keys() - both.keys())]
        self._rows[alone[self._rows[alone, before] == NOBODY], before] = _BARRED
        return [
            (self._place(number, row), self._place(before, was))
            for row, was in matches.items()
            if was is not None and row not in both
        ]

    def _place(self, number: int, row: int) -> _Place:
        seating = self._seatings[number]
        return (number, row) if row < seating.papers else (LIST, seating.list_rows.item(row))

    def _join_by_details(self, number: int, before: int) -> None:
        """A name was a match only where neither sitting had IDs, and was otherwise a doubt."""
        later, earlier = self._seatings[number], self._seatings[before]
        now, then = (
            Lookup(replace(s.read, students=s.shown.students).identifiable) for s in (later, earlier)
        )
        known = enumerate(self._rows[self._child[number], before].tolist())
        settled = {row: max(was, NOBODY) for row, was in known if was != NOBODY}
        rows, doubts = match(now, then, settled, BY_ID if any(now.ids) or any(then.ids) else BY_ID + BY_NAME)
        found = {row: rows[row] for row in range(later.papers) if row not in settled}
        lone = [row for row, was in found.items() if not 0 <= was < earlier.papers and row not in doubts]
        free = np.setdiff1d(np.arange(earlier.papers), rows[: later.papers]).tolist() if lone else []
        unmatched = [row for row in lone if rows[row] == NOBODY]
        for column, among in (("bare_ids", unmatched), ("name_keys", lone)) if free else ():
            ours, theirs = getattr(now, column), getattr(then, column)
            row_of = {theirs[was]: was for was in free if theirs[was]}
            doubts |= {row: row_of[ours[row]] for row in among if ours[row] in row_of}
        found = {row: was for row, was in found.items() if 0 <= was < earlier.papers}
        for row, was in found.items():
            # A paper in conflict may be anyone's, and one with no name must not make one child of two.
            one_child = (now.names[row] and then.names[was]) or self._names_agree(number, row, before, was)
            if row in later.claims or was in earlier.claims or not one_child:
                doubts[row] = was
        doubts |= self._join(number, before, {row: was for row, was in found.items() if row not in doubts})
        self._doubts[number] += [(row, (before, was)) for row, was in doubts.items() if row < later.papers]

    def _names_agree(self, number: int, row: int, before: int, was: int) -> bool:
        """Say whether the names on all the papers of these two rows' children may be one person's."""

        def names(child: int) -> Iterator[str]:
            rows = self._rows[child].tolist()
            return (s.shown.names[rows[n]] for n, s in self._seatings.items() if rows[n] >= 0)

        pairs = product(names(int(self._child[number][row])), names(int(self._child[before][was])))
        return all(not (one and other) or names_agree(one, other) for one, other in pairs)
