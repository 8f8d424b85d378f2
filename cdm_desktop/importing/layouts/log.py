"""A row per answer, or per option, with columns for the student, the question and the score."""

from collections import defaultdict

import numpy as np
import pandas as pd

from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.importing.layouts.layout import Claims, Layout
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected, Pairing
from cdm_desktop.importing.mapping.known_headings import part_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.importing.vocabulary.cell_values import marks_in, ticked
from cdm_desktop.importing.vocabulary.headings import keyword, plain, question_number

_SAMPLE_ROWS = 5_000
_MOST_COLUMNS = 60
_MOST_POINTS = 100


class _Log:
    """The first rows of a grid that may be a log, with a code for each text."""

    def __init__(self, grid: ArrangedGrid, question: int) -> None:
        self.grid, self.question = grid, question
        rows = grid.body_rows[:_SAMPLE_ROWS]
        self.rows = rows[grid.cells[rows, question] != ""]
        self.codes = [pd.factorize(cells)[0] for cells in grid.cells[self.rows].T]

    def distinct(self, *columns: int) -> int:
        combined = np.zeros(len(self.rows), np.int64)
        for at in columns:
            combined = pd.factorize(combined * len(self.rows) + self.codes[at])[0]
        return int(combined.max(initial=-1)) + 1

    def is_the_questions(self, column: int) -> bool:
        """Return whether a column is the same for every student who had the question."""
        if self.grid.shared is not None:
            return column in self.grid.shared
        return self.distinct(self.question, column) == self.distinct(self.question) < len(self.rows)


def _claims(grid: ArrangedGrid, expected: Expected) -> Claims | None:
    if len(grid.columns) > _MOST_COLUMNS or grid.turned_from is not None:
        return None
    if sum(bool(question_number(heading)) for heading in grid.header) > 1:
        return None
    headed: dict[Role | None, list[int]] = defaultdict(list)
    for at, column in enumerate(grid.columns):
        if column.role not in IDENTIFYING:
            headed[part_of(column.heading)].append(at)
    if (question := _question_column(grid, headed, expected)) is None:
        return None
    log = _Log(grid, question)
    unknown = [
        at for at in headed[None] if at != question and not grid.columns[at].role and grid.columns[at].counts
    ]
    students = _student_columns(log, unknown)
    if not students:
        return None
    roles = {at: Role.OTHER for role, places in headed.items() if role for at in places}
    roles |= {
        at: Role.OTHER for at, column in enumerate(grid.columns) if column.role in (Role.TOTAL, Role.STATE)
    }
    roles |= {at: Role.OTHER for at in unknown if at not in students and not grid.columns[at].has_dates}
    found = {role: places[0] for role, places in headed.items() if role and role is not Role.OTHER and places}
    found |= {Role.QUESTION: question}
    worded = [at for at in headed[Role.TEXT] + headed[Role.QUESTION] if " " in grid.columns[at].usual]
    if worded and (text := max(worded, key=lambda at: sum(map(len, grid.columns[at].cells)))) != question:
        found[Role.TEXT] = text
    # Where each student has their own order, only the wording says which question it is.
    if (
        Role.TEXT in found
        and not log.is_the_questions(text := found[Role.TEXT])
        and grid.columns[text].mostly(lambda each: plain(each) in expected.names)
    ):
        found[Role.QUESTION], log = found.pop(Role.TEXT), _Log(grid, text)
    free = [at for at in unknown if at not in students]
    found = _with_best_score(
        log, _with_options(log, _by_cells(log, found, free, students), free, students), expected
    )
    if not headed[Role.QUESTION] and not found.keys() & {Role.SCORE, Role.ANSWER}:
        return None
    return {at: ColumnRole(role) for at, role in (roles | {at: role for role, at in found.items()}).items()}


def _question_column(
    grid: ArrangedGrid, headed: dict[Role | None, list[int]], expected: Expected
) -> int | None:
    """Return the column that names each row's question: by its heading, or else by the names in it."""

    def pairing(at: int) -> Pairing:
        return expected.pairing([Question(text) for text in grid.columns[at].counts])

    def is_numbered(at: int) -> bool:
        return grid.columns[at].mostly(question_number)

    if asking := headed[Role.QUESTION]:
        # A number or a code names a question better than its wording does.
        short = [at for at in asking if " " not in grid.columns[at].usual or is_numbered(at)]
        coded = [at for at in asking if keyword(grid.header[at]).endswith(("id", "code"))]
        return max(short or coded or asking, key=lambda at: (pairing(at), at in coded, is_numbered(at)))
    if len(expected.named(grid.header)) > 1:
        return None
    found = [
        at
        for at in headed[None]
        if (
            grid.shared is not None
            or not grid.columns[at].is_distinct
            or len(grid.body_rows) > len(grid.columns[at].cells)
        )
        and len(grid.columns[at].counts) > 1
        and 0 not in grid.columns[at].numbers
        and (pairing(at) or (is_numbered(at) and not grid.columns[at].has_scores))
    ]
    return max(found, key=lambda at: (pairing(at), not grid.columns[at].has_scores), default=None)


def _student_columns(log: _Log, unknown: list[int]) -> list[int]:
    """Return the columns that say whose each row is: those so headed, or else those that act like an ID."""
    columns = log.grid.columns
    who = [at for at, column in enumerate(columns) if column.role in IDENTIFYING]
    if not who:
        repeating = [
            at for at in unknown if 1 < log.distinct(at) <= len(log.rows) / 2 and not columns[at].has_dates
        ]
        telling = [
            at
            for at in repeating
            if columns[at].has_codes or columns[at].has_names or columns[at].has_addresses
        ]
        # One column must tell the answers to a question apart about as well as all of them together.
        whole = [
            at
            for at in telling
            if log.distinct(at, log.question) > 0.7 * log.distinct(at) * log.distinct(log.question)
        ]
        who = [max(whole or telling, key=log.distinct)] if telling else []
    count = log.distinct(*who)
    return who and who + [
        at
        for at in unknown
        if at not in who
        and count > 1
        and log.distinct(*who, at) == count
        and not columns[at].is_right_or_wrong
    ]


def _by_cells(log: _Log, found: dict[Role, int], free: list[int], students: list[int]) -> dict[Role, int]:
    """Return the roles, with those that no heading gave taken by the columns that look the part."""
    columns, found = log.grid.columns, dict(found)
    own = [at for at in free if not log.is_the_questions(at)]
    marks = [at for at in own if _are_marks(log, at)]
    if not found.keys() & {Role.SCORE, Role.VERDICT}:
        worded = [at for at in marks if not columns[at].mostly(lambda text: text[0].isdigit())]
        figures = [at for at in marks if at not in worded]
        if len(figures) == 2:
            worded += [at for at in figures if columns[at].numbers <= {0, 1}][:1]
        if len(points := [at for at in figures if at not in worded]) == 1:
            found[Role.SCORE] = points[0]
        if len(points) < 2 and len(worded) == 1:
            found[Role.VERDICT] = worded[0]
    for at in free:
        if at in found.values() or at in marks:
            continue
        if columns[at].has_letters:
            found.setdefault(Role.ANSWER if at in own else Role.KEY, at)
        elif at not in own and Role.SCORE in found and columns[at].has_scores:
            points, most = (numbers_in(log.grid, log.rows, column) for column in (found[Role.SCORE], at))
            if (
                not (points > most).any()
                and np.nanmax(most) <= _MOST_POINTS
                and (log.grid.shared is not None or np.mean(points == most) > 0.1)
            ):
                found.setdefault(Role.MAXIMUM, at)
    return found


def _are_marks(log: _Log, column: int) -> bool:
    own = log.grid.columns[column]
    from_zero = 0 in own.numbers or log.grid.shared is not None
    return bool(marks_in(own.counts)) or (
        own.has_scores
        and from_zero
        and len(own.numbers) <= 21
        and max(own.numbers, default=0) <= _MOST_POINTS
    )


def _with_options(log: _Log, found: dict[Role, int], free: list[int], students: list[int]) -> dict[Role, int]:
    """Return the roles for a row per option, if every student has the same several rows for a question."""
    question, answers = log.question, log.distinct(log.question, *students)
    if len(log.rows) < 1.5 * answers:
        return found
    together = np.logical_and.reduce([np.diff(log.codes[at]) == 0 for at in (question, *students)])
    differing = [at for at in (*found.values(), *free) if (np.diff(log.codes[at]) != 0)[together].any()]
    for at in differing:
        options = log.distinct(question, at) / log.distinct(question)
        listed = log.distinct(question, at, *students) > 0.8 * options * answers
        if (
            listed
            and (np.diff(log.codes[at]) != 0)[together].mean() > 0.9
            and at != found.get(Role.ATTEMPT)
            and not log.grid.columns[at].has_scores
        ):
            ticks = [
                other
                for other in differing
                if other not in (at, found.get(Role.SCORE), found.get(Role.VERDICT))
                and log.grid.columns[other].mostly(lambda text: ticked(text) is not None)
                and log.distinct(question, at, other) > log.distinct(question, at)
            ]
            kept = {
                role: place
                for role, place in found.items()
                if role not in (Role.ANSWER, Role.KEY, Role.TICKED)
            }
            if not ticks:
                # What the option is worth, to whoever chooses it, is nobody's score.
                kept = {
                    role: place
                    for role, place in kept.items()
                    if role not in (Role.SCORE, Role.VERDICT)
                    or log.distinct(question, at, place) > log.distinct(question, at)
                }
            return kept | {Role.OPTION: at} | ({Role.TICKED: ticks[0]} if ticks else {})
    return found


def _with_best_score(log: _Log, found: dict[Role, int], expected: Expected) -> dict[Role, int]:
    """Return the roles with one score: the points, unless they reward speed or are not there."""
    grid, found = log.grid, dict(found)
    if found.keys() >= {Role.SCORE, Role.VERDICT}:
        points = numbers_in(grid, log.rows, found[Role.SCORE])
        words = grid.cells[log.rows, found[Role.VERDICT]]
        marks = marks_in(set(words))
        verdicts = (
            np.array([marks.get(text, np.nan) for text in words])
            if marks
            else numbers_in(grid, log.rows, found[Role.VERDICT])
        )
        right = pd.DataFrame({"question": log.codes[log.question], "points": points})[verdicts == 1]
        uneven = (right.groupby("question")["points"].nunique() > 1).any() and Role.MAXIMUM not in found
        if uneven or np.isnan(points).sum() > np.isnan(verdicts).sum():
            del found[Role.SCORE]
    if Role.SCORE not in found and Role.VERDICT in found:
        found[Role.SCORE] = found.pop(Role.VERDICT)
        found.pop(Role.MAXIMUM, None)
    # With nothing to mark it by, a "response" of 0 or 1 is a score.
    unmarkable = Role.ANSWER in found and not (expected.key or found.keys() & {Role.SCORE, Role.KEY})
    if unmarkable and {*grid.columns[found[Role.ANSWER]].counts} == {"0", "1"}:
        found[Role.SCORE] = found.pop(Role.ANSWER)
    return found


def _is_headed(table: Table) -> bool:
    own = [
        [table.grid.header[at] for at in table.having(*roles)]
        for roles in ([Role.QUESTION], [Role.SCORE, Role.ANSWER])
    ]
    return all(any(map(part_of, headings)) for headings in own) and any(
        c.role in IDENTIFYING for c in table.grid.columns
    )


LAYOUT = Layout("Log", _claims, is_sure=_is_headed, typed=True)
