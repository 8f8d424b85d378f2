"""A row per answer, or per option, with columns for the student, the question and the score."""

import re
from collections import Counter, defaultdict

from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.importing.layouts.layout import Claims, Layout
from cdm_desktop.importing.layouts.log_parts import Parts, with_best_score, with_options, with_unheaded_parts
from cdm_desktop.importing.layouts.log_sample import LogSample
from cdm_desktop.importing.mapping.arranged_grid import SAMPLE_ROWS, ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected, Pairing
from cdm_desktop.importing.mapping.known_headings import part_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.vocabulary.cell_values import marks_in
from cdm_desktop.importing.vocabulary.headings import keyword, plain, question_number, series_numbers

_MOST_COLUMNS = 60


def _claims(grid: ArrangedGrid, expected: Expected) -> Claims | None:
    if len(grid.header) > _MOST_COLUMNS or grid.turned_from is not None or _has_questions_across(grid):
        return None
    headed: dict[Role, list[int]] = defaultdict(list)
    unknown = []
    for at, column in enumerate(grid.columns):
        if role := part_of(column.heading):
            # "Correct" heads whether the answer was, or else which one is.
            role = (
                Role.KEY
                if role is Role.VERDICT and column.has_letters and not marks_in(column.counts)
                else role
            )
            headed[role].append(at)
        elif column.counts and column.role is None:
            unknown.append(at)
    question = (
        _by_heading(grid, headed[Role.QUESTION], expected)
        if headed[Role.QUESTION]
        else _by_names(grid, unknown, expected)
    )
    if question is None:
        return None
    log = LogSample(grid, question)
    if not (students := _student_columns(log, [at for at in unknown if at != question])):
        return None
    if not headed[Role.QUESTION] and log.distinct(*students) > len(log.rows) / 2:
        return None
    parts: Parts = {role: places[0] for role, places in headed.items() if places and role is not Role.OTHER}
    log, parts = _with_wording(log, parts | {Role.QUESTION: question}, headed, expected)
    free = [at for at in unknown if at not in (question, *students) and not grid.columns[at].has_dates]
    parts = with_unheaded_parts(log, with_options(log, parts, free, students), free)
    parts = with_best_score(log, parts, has_key=bool(expected.key))
    whole_paper = [at for at, column in enumerate(grid.columns) if column.role in (Role.TOTAL, Role.STATE)]
    row_numbers = [at for at in range(len(grid.columns)) if _numbers_rows(log, at)]
    unused = [*row_numbers, *free, *whole_paper, *(at for places in headed.values() for at in places)]
    totals = [at for at in whole_paper if grid.columns[at].role is Role.TOTAL and log.follows(at, students)]
    claims = {
        at: ColumnRole(Role.TOTAL if at in totals and log.distinct(at) > 2 else Role.OTHER) for at in unused
    }
    return claims | {at: ColumnRole(role) for role, at in parts.items()}


def _has_questions_across(grid: ArrangedGrid) -> bool:
    """Return whether headings such as "Q3" or "Score" repeat, as they do where each question has its own."""
    stems = Counter(re.sub(r"\d+", "", keyword(heading)) for heading in grid.header)
    scores = sum(count for stem, count in stems.items() if count > 1 and part_of(stem) is Role.SCORE)
    return max(scores, sum(bool(question_number(heading)) for heading in grid.header)) > 1


def _pairing(grid: ArrangedGrid, at: int, expected: Expected) -> Pairing:
    return expected.pairing([Question(text) for text in grid.columns[at].counts])


def _by_heading(grid: ArrangedGrid, asking: list[int], expected: Expected) -> int:
    """Return the column that best names each row's question. A number or a code is better than a wording."""
    numbered = [at for at in asking if grid.columns[at].mostly(question_number)]
    short = [at for at in asking if " " not in grid.columns[at].usual or at in numbered]
    coded = [at for at in asking if keyword(grid.header[at]).endswith(("id", "code"))]
    return max(
        short or coded or asking, key=lambda at: (_pairing(grid, at, expected), at in coded, at in numbered)
    )


def _by_names(grid: ArrangedGrid, unknown: list[int], expected: Expected) -> int | None:
    """Return the column in which the questions' names repeat, if no heading says which it is."""
    if len(expected.named(grid.header)) > 1:
        return None

    def likeness(at: int) -> tuple[Pairing, bool]:
        column = grid.columns[at]
        repeats = not column.is_distinct or len(grid.body_rows) > SAMPLE_ROWS
        if not repeats or len(column.counts) < 2 or 0 in column.numbers:
            return Pairing.FEW, False
        return _pairing(grid, at, expected), not column.has_scores and "1" in series_numbers([*column.counts])

    return max((at for at in unknown if any(likeness(at))), key=likeness, default=None)


def _student_columns(log: LogSample, unknown: list[int]) -> list[int]:
    """Return the columns that describe each row's student. Who it is may have a known heading, or none."""
    columns = log.columns
    if not (
        who := [
            at
            for at, column in enumerate(columns)
            if column.role in IDENTIFYING and not _numbers_rows(log, at)
        ]
    ):
        repeating = [at for at in unknown if 1 < log.distinct(at) <= len(log.rows) / 2]
        telling = [
            at
            for at in repeating
            if columns[at].has_codes or columns[at].has_names or columns[at].has_addresses
        ]
        # A student meets most of the questions, as the time taken or the answer given does not.
        meeting = [
            at
            for at in telling
            if log.distinct(at, log.question) > 0.7 * log.distinct(at) * log.distinct(log.question)
        ]
        who = sorted(meeting or telling, key=log.distinct)[-1:]
    if log.distinct(*who) < 2:
        return who
    return who + [
        at for at in unknown if at not in who and log.follows(at, who) and not columns[at].is_right_or_wrong
    ]


def _numbers_rows(log: LogSample, at: int) -> bool:
    """Return whether a column headed "ID" is each answer's own, as a database's is."""
    return (
        keyword(log.columns[at].heading) == "id"
        and log.distinct(at) == len(log.rows) > 2 * log.distinct(log.question) > 2
    )


def _with_wording(
    log: LogSample, parts: Parts, headed: dict[Role, list[int]], expected: Expected
) -> tuple[LogSample, Parts]:
    """Return the parts with the questions' wording. Where each student has their own order, it names them."""
    worded = [at for at in headed[Role.TEXT] + headed[Role.QUESTION] if " " in log.columns[at].usual]
    text = max(worded, key=lambda at: sum(map(len, log.columns[at].cells)), default=log.question)
    if text == log.question:
        return log, parts
    if log.is_the_questions(text) or not log.columns[text].mostly(lambda each: plain(each) in expected.names):
        return log, parts | {Role.TEXT: text}
    others = {role: at for role, at in parts.items() if role is not Role.TEXT}
    return LogSample(log.grid, text), others | {Role.QUESTION: text}


def _is_headed(table: Table) -> bool:
    """Return whether the student, the question and the score or answer all have known headings."""
    known = {table.columns[at].role for at, heading in enumerate(table.grid.header) if part_of(heading)}
    named = any(column.role in IDENTIFYING for column in table.grid.columns)
    return named and Role.QUESTION in known and bool(known & {Role.SCORE, Role.ANSWER})


LAYOUT = Layout("A row per answer", _claims, is_sure=_is_headed, typed=True)
