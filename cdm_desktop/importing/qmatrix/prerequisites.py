"""Arrows between skills: a list of pairs, or a square of ticks."""

import re
from collections.abc import Sequence
from graphlib import CycleError
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.skills.prerequisites import Arrow, Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.headed_grid import HeadedGrid, Problem, below_headings, refuse
from cdm_desktop.importing.files.reader import grids_of
from cdm_desktop.importing.qmatrix.layouts import is_never_a_skill
from cdm_desktop.importing.qmatrix.skill_lists import known_skills_in, names_nothing
from cdm_desktop.importing.vocabulary.headings import keyword, plain, suggestion
from cdm_desktop.importing.vocabulary.ticks import not_a_tick, ticks_in

_NEEDED = "prereq(uisite)?s?|requires|required|needs|dependson|buildson|(must|needto)know(first)?"
_BEFORE = rf"(from|before|first|earlier|source|parent|learnfirst|comesfirst|{_NEEDED})(skills?)?\d*"
_AFTER = (
    "(to|after|then|later|next|target|child|dependent|leadsto|unlocks|neededfor|(is)?prerequisite(of|for))"
)
_AFTER += r"(skills?)?\d*"
_EITHER = "(skill|attribute|standard|topic|concept)s?(name)?"
_MOST_SUGGESTIONS = 50


def read_prerequisites(
    file: Path | Sequence[Grid], skills: Sequence[str], task: Task | None = None
) -> Prerequisites:
    grids = grids_of(file, task)
    if not skills:
        raise InputError(f"{grids[0].file} cannot be read without the skills. Open a Q-matrix first.")
    readers = [_ArrowReader(grid, skills) for grid in grids]
    return max(readers, key=lambda reader: (all(reader.sides()), reader.is_square())).read()


class _ArrowReader:
    def __init__(self, grid: Grid, skills: Sequence[str]) -> None:
        self.grid, self.known = grid, {plain(skill): skill for skill in skills}
        # An export puts an apostrophe before a name that a spreadsheet would run as a formula.
        self.known = {f"'{key}": name for key, name in self.known.items() if key[:1] in "=+-@"} | self.known
        heading = f"{_BEFORE}|{_AFTER}|{_EITHER}"
        self.table = below_headings(
            grid, lambda t: plain(t) not in self.known and re.fullmatch(heading, keyword(t))
        )
        self.problems: list[Problem] = []
        self.places: dict[Arrow, tuple[int, int]] = {}

    def sides(self) -> tuple[list[int], list[int]]:
        """Return the columns of prerequisites, and those of the skills that need them."""
        before, after, either = map(self.table.headed, (_BEFORE, _AFTER, _EITHER))
        return before or (either if after else []), after or (either if before else [])

    def _square_columns(self) -> tuple[int, list[int]]:
        """Return the column that names the rows, and those of ticks. Totals and remarks are neither."""
        table = self.table
        label = max(table.columns, key=lambda at: sum(plain(text) in self.known for text in table.under(at)))
        return label, [at for at in table.columns if at != label and not self._is_aside(table.headings[at])]

    def _is_aside(self, name: str) -> bool:
        return plain(name) not in self.known and is_never_a_skill(name)

    def is_square(self) -> bool:
        columns = self._square_columns()[1]
        ticks = ticks_in(self.grid.cells[self.table.rows][:, columns])
        named = any(plain(self.table.headings[at]) in self.known for at in columns)
        return len(columns) > 1 and named and ticks.size > 0 and bool(np.isnan(ticks).mean() < 0.25)

    def read(self) -> Prerequisites:
        table, assumed = self.table, None
        if all(sides := self.sides()):
            before, after = sides
            spilt = [at for at in table.columns if at > max(before + after) and not table.headings[at]]
            (before if max(before) > max(after) else after).extend(spilt)
            self._read_pairs(table, before, after)
        elif self.is_square():
            assumed = self._read_square()
        elif len(table.columns) == 2 and any(plain(heading) in self.known for heading in table.headings):
            self._read_pairs(HeadedGrid(self.grid, table.top - 1), table.columns[:1], table.columns[1:])
            assumed = NoticeKind.FIRST_IS_PREREQUISITE
        else:
            raise InputError(
                f"{self.grid.title}, row {table.top + 1}: the headings do not say which skill comes first. "
                'Head the column of prerequisites "from", and the column of skills that need them "to".'
            )
        refuse(self.grid, self.problems)
        example = next(iter(self.places), ())
        notices = (Notice(assumed, names=example, sources=(self.grid.file,)),) if assumed and example else ()
        try:
            return Prerequisites(tuple(self.places), notices)
        except InputError as error:
            assert isinstance(error.__context__, CycleError)
            cycle = pairwise(error.__context__.args[1])
            problem = str(error)[:1].lower() + str(error)[1:]
            refuse(self.grid, [(*self.places[arrow], problem) for arrow in cycle])
            raise

    def _read_pairs(self, table: HeadedGrid, before: list[int], after: list[int]) -> None:
        # Under "Skill", a row may say that its skill has no arrow.
        listed = self.table.headed(_EITHER)
        for row in table.rows.tolist():
            ends: list[list[tuple[int, str]]] = [
                [(at, name) for at in side for name in self._names(row, at)] for side in (before, after)
            ]
            for side, other, own in ((before, after, ends[0]), (after, before, ends[1])):
                if any(ends) and not own and other[0] not in listed:
                    problem = "an arrow needs two skills. Type one in, or remove the row."
                    self.problems.append((row, side[0], problem))
            first, then = ([(at, self._skill(row, at, name)) for at, name in end] for end in ends)
            for (column, earlier), (_, later) in product(first, then):
                self.places.setdefault((earlier, later), (row, column))

    def _read_square(self) -> NoticeKind:
        table, cells = self.table, self.grid.cells
        label, columns = self._square_columns()
        rows = [row for row in table.rows.tolist() if not self._is_aside(cells[row, label])]
        down = [self._skill(row, label, cells[row, label]) for row in rows]
        across = [self._skill(table.top, column, table.headings[column]) for column in columns]
        # The corner names the rows first: "Skill \ Prerequisite", "to / from".
        corner = [keyword(part) for part in re.split(r"[\\/|]", table.headings[label])]
        rows_need = bool(
            re.fullmatch(f"{_AFTER}|.*(needs|requires|dependson).*", corner[0])
            or (len(corner) > 1 and re.fullmatch(_BEFORE, corner[-1]))
        )
        ticks = ticks_in(cells[rows][:, columns])
        for r, c in np.argwhere(ticks != 0).tolist():
            place = rows[r], columns[c]
            if np.isnan(ticks[r, c]):
                self.problems.append((*place, not_a_tick(cells[place])))
            elif down[r] != across[c]:
                self.places[(across[c], down[r]) if rows_need else (down[r], across[c])] = place
        return NoticeKind.COLUMN_IS_PREREQUISITE if rows_need else NoticeKind.ROW_IS_PREREQUISITE

    def _names(self, row: int, column: int) -> list[str]:
        names = known_skills_in(self.grid.cells[row, column], self.known)
        return [name for name in names if plain(name) in self.known or not names_nothing(name)]

    def _skill(self, row: int, column: int, name: str) -> str:
        if plain(name) not in self.known:
            near = suggestion(name, self.known.values()) if len(self.problems) < _MOST_SUGGESTIONS else ""
            remedy = near or f" Use one of {quoted(self.known.values())}."
            self.problems.append((row, column, f'the Q-matrix has no skill "{name}".{remedy}'))
        return self.known.get(plain(name), name)
