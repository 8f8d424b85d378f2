"""Reading the cells of one question, or of a whole log, a column at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.layouts.registry import PLATFORMS
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.responses.reading import MOST_FAULTS, ReadingLog, Table
from cdm_desktop.importing.responses.tables.detection import layout_of
from cdm_desktop.importing.responses.tables.row_roles import first_filled, numbers_in
from cdm_desktop.importing.vocabulary.cell_values import (
    BLANK,
    DASHES,
    NOT_GIVEN,
    answer_label,
    is_letters,
    is_marked,
    mark,
    number,
    out_of,
)

_CODES = {9.0, 99.0, -1.0}
_SAMPLE_ROWS = 200
EMPTY = max(Gap) + 1
"""The code for an empty cell, until the rule for blanks turns it into a `Gap`."""
DASH = EMPTY + 1
"""The code for a dash among scores, until the whole table shows whether it stands for a wrong answer."""


@dataclass(frozen=True, eq=False)
class ParsedCells:
    """The scores and answers in one question's columns, or a whole log's. Each array is (rows,)."""

    shares: Floats
    """The share of the points, or NaN where there is no score, as for an answer not yet marked."""
    gaps: Integers
    chosen: Integers | None
    right: Integers | None
    """The label of the right answer, where the row gives one; else -1."""
    points: float


@dataclass
class CellReader:
    table: Table
    rows: Integers
    labels: dict[str, int]
    """Each answer's code. It grows, and is shared by all tables, so that their codes agree."""
    log: ReadingLog
    codes: set[str] = field(default_factory=set)
    """The texts that were read as "not given"."""
    penalties: int = 0
    guessed_maxima: bool = False

    @cached_property
    def marks(self) -> set[str]:
        """Return the ticks or words that stand for right and wrong, if the table has no figures for them."""
        texts: set[str] = set()
        for column in self.table.having(Role.SCORE):
            texts.update(self.table.grid.cells[self.rows[:_SAMPLE_ROWS], column])
        return {text for text in texts if mark(text) >= 0} if is_marked(texts) else set()

    def read(self, columns: Mapping[Role, int], name: str, maximum: float | None) -> ParsedCells:
        chosen, gaps = self._answers(columns[Role.ANSWER]) if Role.ANSWER in columns else (None, None)
        right = self._answers(columns[Role.KEY])[0] if Role.KEY in columns else None
        if Role.SCORE not in columns:
            assert chosen is not None and gaps is not None
            shares = np.full(len(self.rows), np.nan, np.float32)
            if right is not None:
                folded = pd.factorize(np.array([*map(str.casefold, self.labels), ""], object))[0]
                shares[chosen >= 0] = (folded[chosen] == folded[right])[chosen >= 0]
                shares[right < 0], gaps[right < 0] = np.nan, Gap.NOT_GIVEN
            return ParsedCells(
                shares,
                gaps,
                chosen if right is None else np.where(right < 0, -1, chosen),
                right,
                maximum or 1,
            )

        points, score_gaps = self._points(columns[Role.SCORE], name, maximum, Role.MAXIMUM in columns)
        most = self._maxima(columns, points, maximum, chosen, right)
        self._refuse_outside(columns[Role.SCORE], name, points, most)
        shares = (points / np.where(most > 0, most, np.nan)).astype(np.float32).clip(0, 1) + np.float32(0)
        if chosen is not None and (chosen >= 0).any():
            score_gaps[(chosen < 0) & (shares == 0)] = Gap.SKIPPED
            score_gaps[(chosen >= 0) & np.isnan(shares)] = Gap.NOT_GIVEN  # answered, and not yet marked
        if np.ndim(most):
            score_gaps[most == 0] = Gap.NOT_GIVEN
        return ParsedCells(shares, score_gaps, chosen, right, float(np.max(most, initial=0)) or 1)

    def numbers(self, role: Role) -> Floats:
        """Return the first column with this role as numbers, NaN for anything else: (rows,)."""
        if not (columns := self.table.having(role)):
            return np.full(len(self.rows), np.nan)
        return numbers_in(self.table, self.rows, columns[0])

    def _distinct(self, column: int) -> tuple[Integers, list[str]]:
        """Return each row's place (rows,) among the column's distinct texts, and those texts."""
        codes, texts = pd.factorize(self.table.grid.cells[:, column][self.rows])
        return codes, texts.tolist()

    def _refuse(self, column: int, where: Flags, problem: str) -> None:
        for row in self.rows[where][: MOST_FAULTS - len(self.log.faults)]:
            self.log.fault(self.table, row, column, problem)

    def _refuse_text(self, column: int, codes: Integers, code: int, problem: str) -> None:
        if len(self.log.faults) < MOST_FAULTS:
            self._refuse(column, codes == code, problem)

    def _answers(self, column: int) -> tuple[Integers, Integers]:
        codes, texts = self._distinct(column)
        chosen, gaps = np.full(len(texts), -1, np.int32), np.zeros(len(texts), np.int8)
        # A platform writes no codes: there, "Na" is sodium.
        typed, lettered = layout_of(self.table) not in PLATFORMS, any(map(is_letters, texts))
        for code, text in enumerate(texts):
            if typed and not text:
                gaps[code] = EMPTY
            elif text in ("", "-") or (typed and text.lower() in BLANK):
                gaps[code] = Gap.SKIPPED
            elif typed and (text.lower() in NOT_GIVEN or (lettered and number(text) in _CODES)):
                gaps[code] = Gap.NOT_GIVEN
                self.codes.add(text)
            elif problem := error_problem(text):
                self._refuse_text(column, codes, code, problem)
            else:
                chosen[code] = self.labels.setdefault(answer_label(text), len(self.labels))
        return chosen[codes], gaps[codes]

    def _points(self, column: int, name: str, maximum: float | None, varies: bool) -> tuple[Floats, Integers]:
        layout = layout_of(self.table)
        codes, cells = self._distinct(column)
        texts = [out_of(cell)[0] for cell in cells]
        points = np.array([(mark if self.marks else number)(text) for text in texts], float)
        gaps = np.zeros(len(texts), np.int8)
        may_be_coded = maximum in (None, 1) and not (varies or layout.hides_maxima or layout.has_penalties)
        coded = _missing_codes(points) if may_be_coded else set()
        for code, text in enumerate(texts):
            if text in layout.skips or text.lower() in BLANK:
                gaps[code] = Gap.SKIPPED
            elif not text:
                gaps[code] = EMPTY
            elif text.lower() in NOT_GIVEN or points[code] in coded:
                gaps[code], points[code] = DASH if text in DASHES else Gap.NOT_GIVEN, np.nan
                self.codes.add(text)
            elif np.isnan(points[code]):
                problem = f'"{text[:60]}" is not a score for {name}. Type a number, or leave the cell empty.'
                self._refuse_text(column, codes, code, error_problem(text) or problem)
            elif points[code] < 0 and layout.has_penalties:
                points[code] = 0
                self.penalties += int((codes == code).sum())
            elif (own := out_of(cells[code])[1]) and own != (maximum or 1):
                points[code] *= (maximum or 1) / own
        return points[codes], gaps[codes]

    def _maxima(
        self,
        columns: Mapping[Role, int],
        points: Floats,
        stated: float | None,
        chosen: Integers | None,
        right: Integers | None,
    ) -> Floats:
        """Return the points that the question is worth: one number, or (rows,) where that varies."""
        if stated is None and Role.MAXIMUM in columns:
            most = numbers_in(self.table, self.rows, columns[Role.MAXIMUM])
            problem = "this is no maximum. Type the points that the question is worth."
            self._refuse(columns[Role.MAXIMUM], ~(most >= 0) & ~np.isnan(points), problem)
            return np.asarray(np.nan_to_num(most).clip(0))
        if stated is not None or not layout_of(self.table).hides_maxima:
            return np.array(stated or 1.0)
        self.guessed_maxima = True
        most = np.full(len(points), np.nanmax(points, initial=0) or 1.0)
        if chosen is not None and right is not None:
            # On another form, this place may hold a question that is worth less.
            forms = first_filled(self.table, self.rows, self.table.having(Role.FORM))
            for form in set(forms):
                on_form = forms == form
                if (on_form & (chosen == right) & (points > 0)).any():
                    most[on_form] = np.nanmax(points[on_form])
            most[(right < 0) & ~(points > 0)] = 0
        return most

    def _refuse_outside(self, column: int, name: str, points: Floats, most: Floats) -> None:
        outside = np.flatnonzero((points < 0) | ((points > most + 1e-6) & (most > 0)))
        for at in outside[: MOST_FAULTS - len(self.log.faults)]:
            text, top = self.table.grid.cells[self.rows[at], column], most[at] if most.ndim else most
            remedy = f"Type a score from 0 to {top:g}, or leave the cell empty if there is none."
            problem = (
                f'"{text}" is not a score for {name}. {remedy}'
                if points[at] < 0
                else f"{text} is above the maximum for {name}. {remedy} If the question is worth more, "
                'set its maximum in the window, or give every maximum in a row named "Max marks".'
            )
            self.log.fault(self.table, self.rows[at], column, problem)


def _missing_codes(points: Floats) -> set[float]:
    """Return the codes for "not given" among right-or-wrong scores: 9, 99 and, if there is a 0, -1."""
    values = set(points[~np.isnan(points)].tolist())
    scores = values - _CODES
    if not scores or not scores <= {0, 1}:
        return set()
    return _CODES if 0 in scores else _CODES - {-1}
