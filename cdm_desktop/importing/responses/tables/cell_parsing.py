"""Reading the cells of one question, or of a whole log, a column at a time."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.mapping.arranged_grid import SAMPLE_ROWS
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.importing.responses.reading import MOST_FAULTS, ReadingLog
from cdm_desktop.importing.vocabulary.cell_values import (
    BLANK,
    DASHES,
    NOT_GIVEN,
    answer_label,
    are_fractions,
    is_letters,
    marks_in,
    number,
    out_of,
)

NO_MAXIMUM = "this is no maximum. Type the points that the question is worth."
_CODES = {9.0, 99.0, -1.0}
EMPTY = max(Gap) + 1
"""The code for an empty cell, until the rule for blanks turns it into a `Gap`."""
DASH = EMPTY + 1
"""The code for a dash among scores, until the whole table shows whether it stands for a wrong answer."""


@dataclass(frozen=True, eq=False)
class ParsedCells:
    """The scores and answers in one question's columns, or a whole log's. Each array is (rows,)."""

    shares: Floats
    """The share of the points, or NaN where there is no score. With no `points`, it is the score itself."""
    gaps: Integers
    chosen: Integers | None
    right: Integers | None
    """The label of the right answer, where the row gives one; else -1."""
    points: float | None
    """What the question is worth, or None if the table does not say."""
    called_wrong: Flags | None = None


@dataclass
class CellReader:
    table: Table
    rows: Integers
    labels: dict[str, int]
    """Each answer's code. It grows, and is shared by all tables, so that their codes agree."""
    log: ReadingLog
    absences: frozenset[str]
    """The user's own codes for no score, in small letters."""
    most_points: float
    """The highest maximum that is known from elsewhere, up to which no figure is a code."""
    codes: set[str] = field(default_factory=set)
    """The texts that were read as "not given"."""
    penalised: list[Integers] = field(default_factory=list)
    """The rows of each run of scores below zero."""
    strange: dict[str, list[tuple[int, Integers]]] = field(default_factory=lambda: defaultdict(list))
    """Each word that is no score, or no letter among letters, with its columns and their rows."""

    @cached_property
    def marks(self) -> dict[str, float]:
        """Return the ticks or words that stand for right and wrong, if the table has no figures for them."""
        return marks_in(
            set(self.table.grid.cells[self.rows[:SAMPLE_ROWS]][:, self.table.having(Role.SCORE)].flat)
        )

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
                chosen = np.where(right < 0, -1, chosen)
            if maximum is None and Role.MAXIMUM in columns:
                maximum = float(
                    np.nanmax(numbers_in(self.table.grid, self.rows, columns[Role.MAXIMUM]), initial=0)
                )
            return ParsedCells(shares, gaps, chosen, right, float(maximum or 1))

        points, score_gaps, maximum = self._points(
            columns[Role.SCORE], name, maximum, Role.MAXIMUM in columns
        )
        if Role.MANUAL_SCORE in columns:
            by_hand, its_gaps, _ = self._points(columns[Role.MANUAL_SCORE], name, maximum, True)
            points = np.where(its_gaps == Gap.NONE, by_hand, points)
            score_gaps = np.where((its_gaps == Gap.NONE) | (score_gaps == EMPTY), its_gaps, score_gaps)
        most = self._maxima(columns, points, maximum, right)
        shares = (points / np.where(most > 0, most, np.nan)).astype(np.float32).clip(0) + np.float32(0)
        if stated := maximum is not None or Role.MAXIMUM in columns:
            for top in np.unique(np.broadcast_to(most, len(points))[shares > 1 + 1e-6]).tolist():
                above = self.rows[(shares > 1 + 1e-6) & (most == top)]
                self.log.refuse_above(self.table, above, columns[Role.SCORE], name, top)
            shares = shares.clip(0, 1)
        if chosen is not None and (chosen >= 0).any():
            score_gaps[(chosen < 0) & (shares == 0)] = Gap.SKIPPED
            score_gaps[(chosen >= 0) & np.isnan(shares)] = Gap.NOT_GIVEN  # answered, and not yet marked
        if np.ndim(most):
            score_gaps[most == 0] = Gap.NOT_GIVEN
        worth = (float(np.max(most, initial=0)) or 1) if stated else None
        return ParsedCells(shares, score_gaps, chosen, right, worth, self._called_wrong(columns))

    def numbers(self, role: Role) -> Floats:
        """Return the first column with this role as numbers, NaN for anything else: (rows,)."""
        if not (columns := self.table.having(role)):
            return np.full(len(self.rows), np.nan)
        return numbers_in(self.table.grid, self.rows, columns[0])

    def distinct(self, column: int) -> tuple[Integers, list[str]]:
        """Return each row's place (rows,) among the column's distinct texts, and those texts."""
        codes, texts = pd.factorize(self.table.grid.cells[:, column][self.rows])
        return codes, texts.tolist()

    def _called_wrong(self, columns: Mapping[Role, int]) -> Flags | None:
        if Role.VERDICT not in columns:
            return None
        codes, texts = self.distinct(columns[Role.VERDICT])
        marks = marks_in(texts)
        return np.array([marks.get(text, number(text)) == 0 for text in texts])[codes]

    def _answers(self, column: int) -> tuple[Integers, Integers]:
        codes, texts = self.distinct(column)
        chosen, gaps = np.full(len(texts), -1, np.int32), np.zeros(len(texts), np.int8)
        typed, lettered = self.table.layout.typed, any(map(is_letters, texts))
        for code, text in enumerate(texts):
            word = text.lower()
            if typed and not text:
                gaps[code] = EMPTY
            elif text in ("", "-") or (typed and word in BLANK):
                gaps[code] = Gap.SKIPPED
            elif (word in self.absences and not is_letters(text)) or (
                typed and (word in NOT_GIVEN or (lettered and number(text) in _CODES))
            ):
                gaps[code] = Gap.NOT_GIVEN
                self.codes.add(text)
            elif problem := error_problem(text):
                self.log.refuse_cells(self.table, self.rows[codes == code], column, problem)
            else:
                chosen[code] = self.labels.setdefault(answer_label(text), len(self.labels))
                if (
                    typed
                    and text[0].isalpha()
                    and not is_letters(text)
                    and self.table.grid.columns[column].has_letters
                ):
                    self.strange[text].append((column, self.rows[codes == code]))
        return chosen[codes], gaps[codes]

    def _points(
        self, column: int, name: str, maximum: float | None, varies: bool
    ) -> tuple[Floats, Integers, float | None]:
        """Return each row's points and gap, and the maximum, which the cells themselves may give."""
        layout = self.table.layout
        codes, cells = self.distinct(column)
        slashed = are_fractions(cells)
        texts, own = zip(
            *(out_of(cell.replace("/", " / ") if slashed else cell) for cell in cells), strict=True
        )
        if maximum is None and not varies and any(own):
            maximum = max(
                1 if cell.endswith("%") else most for cell, most in zip(cells, own, strict=True) if most
            )
        marks = self.marks and marks_in({*self.marks, *texts})
        points = np.array([marks.get(text, number(text)) for text in texts], float)
        gaps = np.zeros(len(texts), np.int8)
        may_be_coded = maximum in (None, 1) and not (varies or layout.hides_maxima or layout.has_penalties)
        coded = {code for code in _missing_codes(points) if may_be_coded and not 0 < code <= self.most_points}
        for code, text in enumerate(texts):
            word, unread = text.lower(), np.isnan(points[code])
            if text in layout.skips or word in BLANK:
                gaps[code] = Gap.SKIPPED
            elif not text:
                gaps[code] = EMPTY
            elif (
                word in NOT_GIVEN
                or word in self.absences
                or points[code] in coded
                or (unread and layout.words_await_marking and text[0].isalpha())
            ):
                gaps[code], points[code] = DASH if text in DASHES else Gap.NOT_GIVEN, np.nan
                self.codes.add(text)
            elif problem := error_problem(text):
                self.log.refuse_cells(self.table, self.rows[codes == code], column, problem)
            elif points[code] < 0 and layout.has_penalties:
                points[code] = 0
                self.penalised.append(self.rows[codes == code])
            elif unread or points[code] < 0:
                points[code] = np.nan
                if len(self.strange) < MOST_FAULTS:
                    self.strange[text].append((column, self.rows[codes == code]))
            elif (most := own[code]) and most != (maximum or 1):
                points[code] *= (maximum or 1) / most
        return points[codes], gaps[codes], maximum

    def _maxima(
        self, columns: Mapping[Role, int], points: Floats, stated: float | None, right: Integers | None
    ) -> Floats:
        """Return what the points are divided by: one number, or (rows,) where that varies."""
        if stated is None and Role.MAXIMUM in columns:
            most = numbers_in(self.table.grid, self.rows, columns[Role.MAXIMUM])
            faulty = self.rows[~(most >= 0) & ~np.isnan(points)]
            self.log.refuse_cells(self.table, faulty, columns[Role.MAXIMUM], NO_MAXIMUM)
            return np.asarray(np.nan_to_num(most).clip(0))
        if stated is None and right is not None and self.table.layout.hides_maxima:
            return np.where((right < 0) & ~(points > 0), 0, 1.0)  # a place that this form does not use
        return np.array(stated or 1.0)


def _missing_codes(points: Floats) -> set[float]:
    """Return the codes for "not given" among right-or-wrong scores: 9, 99 and, if there is a 0, -1."""
    values = set(points[~np.isnan(points)].tolist())
    scores = values - _CODES
    if not scores or not scores <= {0, 1}:
        return set()
    return _CODES if 0 in scores else _CODES - {-1}
