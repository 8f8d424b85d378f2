"""From one table to its rows of responses, going by its columns' roles alone."""

import re

import numpy as np
import pandas as pd

from cdm_desktop.domain.assessments.blanks import marks_nothing_wrong
from cdm_desktop.domain.assessments.design import FEWEST_JUDGED
from cdm_desktop.domain.assessments.responses import AnswerKey, BlankRule, Gap, Question
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.mapping.roles import PER_QUESTION, Role
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.marking.key_file import accepted_answers
from cdm_desktop.importing.responses.reading import ReadingLog, Table
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.cell_parsing import DASH, EMPTY, CellReader, ParsedCells
from cdm_desktop.importing.responses.tables.detection import layout_of
from cdm_desktop.importing.responses.tables.log_reader import read_log
from cdm_desktop.importing.responses.tables.row_roles import (
    RowRoles,
    check_ambiguous_max,
    first_filled,
    read_students,
    row_roles,
)
from cdm_desktop.importing.vocabulary.cell_values import DASHES, mark, number
from cdm_desktop.importing.vocabulary.headings import form_name, keyword, plain
from cdm_desktop.importing.vocabulary.ticks import ticks_in

_UNFINISHED = re.compile(
    "in.?progress|never submitted|not (submitted|started|finished)|overdue|abandoned|missing|absent"
    "|en curso|nunca present[oó]|en cours|jamais remise|in bearbeitung|nie abgegeben",
    re.IGNORECASE,
)


def read_table(
    table: Table, choices: Choices, labels: dict[str, int], log: ReadingLog, task: Task
) -> ResponseRows:
    grid, roles = table.grid, row_roles(table)
    if not len(roles.students):
        raise InputError(f"{grid.title} has no students. Give it a row of headings, then a row per student.")
    if not table.having(Role.SCORE, Role.ANSWER):
        raise InputError(
            f"{grid.title} has no column of scores. "
            "Give each question a column, with 1 for right and 0 for wrong."
        )
    check_ambiguous_max(table, roles, log)
    reader = CellReader(table, roles.students, labels, log)
    if table.having(Role.QUESTION):
        responses = read_log(reader, choices)
    else:
        responses = _without_unfinished(table, _read_rows(reader, roles, task), log)
    _settle_codes(reader, responses, choices)
    _note_assumptions(reader, roles, responses.questions)
    return responses


def _settle_codes(reader: CellReader, responses: ResponseRows, choices: Choices) -> None:
    """Give the dashes and the empty cells the meaning that they have in this kind of table, in place."""
    gaps, paper = responses.gaps, choices.paper
    if layout_of(reader.table).scores_skips and choices.blanks != "wrong":
        gaps[gaps == EMPTY] = Gap.NOT_GIVEN
    if not (dashes := gaps == DASH).any():
        return
    wrong = responses.chosen is None and marks_nothing_wrong(responses.scores, dashes)
    if paper and len(gaps) < FEWEST_JUDGED:
        wrong = paper.blanks is BlankRule.UNMARKED
    gaps[dashes] = EMPTY if wrong else Gap.NOT_GIVEN
    reader.codes -= DASHES if wrong else set()


def _note_assumptions(reader: CellReader, roles: RowRoles, questions: tuple[Question, ...]) -> None:
    table, grid, log = reader.table, reader.table.grid, reader.log
    if table.layout != "Table":
        log.notice(table, NoticeKind.LAYOUT_USED, values=(table.layout,))
    if table.turned:
        log.notice(table, NoticeKind.TURNED)
    if left_out := tuple(filter(None, (grid.header[at] for at in table.having(Role.OTHER, Role.TOTAL)))):
        log.notice(table, NoticeKind.COLUMNS_LEFT_OUT, names=left_out)
    if roles.summaries:
        labels = tuple(label or f"row {row + 1}" for row, label in roles.summaries.items())
        cells = tuple(grid.address(row, int(np.argmax(grid.cells[row] != ""))) for row in roles.summaries)
        log.notice(table, NoticeKind.ROWS_LEFT_OUT, values=labels, cells=cells)
    if table.layout == "Table" and (right := sorted(text for text in reader.marks if mark(text))):
        log.notice(table, NoticeKind.READ_AS_RIGHT, values=tuple(right))
    if reader.codes:
        log.notice(table, NoticeKind.READ_AS_NOT_GIVEN, values=tuple(sorted(reader.codes)))
    if reader.penalties:
        log.notice(table, NoticeKind.PENALTIES_IGNORED, count=reader.penalties)
    if reader.guessed_maxima:
        worth = sorted({question.points for question in questions})
        log.notice(table, NoticeKind.MAXIMA_GUESSED, values=tuple(f"{points:g}" for points in worth))


def _read_rows(reader: CellReader, roles: RowRoles, task: Task) -> ResponseRows:
    table, count = reader.table, len(roles.students)
    students, known = read_students(table, roles.students, reader.log)
    asked = _question_columns(table, reader.log)
    scores, gaps = np.empty((len(asked), count), np.float32), np.empty((len(asked), count), np.int8)
    chosen = np.full((len(asked), count), -1, np.int32) if table.having(Role.ANSWER) else None
    form_codes, forms = pd.factorize(np.array(students.forms, object))
    questions, rights = [], []
    for at, (name, columns) in enumerate(asked.items()):
        task.report(f"Reading {table.grid.file}", at / len(asked))
        main = columns.get(Role.SCORE, columns.get(Role.ANSWER, 0))
        cells = reader.read(columns, f'"{name[:60]}"', _maximum(reader, roles, main))
        scores[at], gaps[at] = cells.shares, cells.gaps
        if chosen is not None and cells.chosen is not None:
            chosen[at] = cells.chosen
        texts = (
            set(first_filled(table, roles.students, [columns[Role.TEXT]])) if Role.TEXT in columns else set()
        )
        texts -= {"", "-"}
        questions.append(
            Question(name, cells.points, texts.pop() if len(texts) == 1 else table.columns[main].text)
        )
        rights.append([_right_answer(cells, form_codes == form, reader) for form in range(len(forms))])
    keys = [AnswerKey(form, tuple(right[at] for right in rights)) for at, form in enumerate(forms)]
    keys = [_key_row(reader, row, asked) for row in roles.keys] or keys
    return ResponseRows(
        students,
        tuple(questions),
        tuple(key for key in keys if any(key.answers)),
        False,
        np.ascontiguousarray(scores.T),
        np.ascontiguousarray(gaps.T),
        None if chosen is None else np.ascontiguousarray(chosen.T),
        np.full(count, table.index),
        roles.students,
        known,
        first_filled(table, roles.students, table.having(Role.DATE)),
        reader.numbers(Role.ATTEMPT),
    )


def _question_columns(table: Table, log: ReadingLog) -> dict[str, dict[Role, int]]:
    """Return each question's columns by role, in the order of the file."""
    names: dict[str, str] = {}
    asked: dict[str, dict[Role, int]] = {}
    for at in table.having(*PER_QUESTION):
        column = table.columns[at]
        columns = asked.setdefault(names.setdefault(plain(column.question), column.question), {})
        if not column.question:
            log.fault(table, table.header_row, at, "this question has no name. Type one in.")
        elif column.role in columns:
            problem = f'the question "{column.question}" comes twice. Rename or remove one.'
            log.fault(table, table.header_row, at, problem)
        columns.setdefault(column.role, at)
    return {name: columns for name, columns in asked.items() if {Role.SCORE, Role.ANSWER} & {*columns}}


def _maximum(reader: CellReader, roles: RowRoles, column: int) -> float | None:
    table = reader.table
    if table.columns[column].maximum is not None or roles.maxima is None:
        return table.columns[column].maximum
    if (points := number(table.grid.cells[roles.maxima, column].lstrip("/ "))) > 0:
        return points
    problem = "this is no maximum. Type the points that the question is worth."
    reader.log.fault(table, roles.maxima, column, problem)
    return float(np.finfo(np.float32).max)  # so that the scores below are not called faults too


def _right_answer(cells: ParsedCells, on_form: np.ndarray, reader: CellReader) -> tuple[str, ...]:
    """Return one form's right answer, or () if it differs between students, as with random numbers."""
    if cells.right is None:
        return ()
    codes = np.unique(cells.right[on_form & (cells.right >= 0)])
    return (list(reader.labels)[codes[0]],) if len(codes) == 1 else ()


def _key_row(reader: CellReader, row: int, asked: dict[str, dict[Role, int]]) -> AnswerKey:
    table, answers = reader.table, []
    for columns in asked.values():
        text = table.grid.cells[row, columns[Role.ANSWER]] if Role.ANSWER in columns else ""
        if problem := error_problem(text):
            reader.log.fault(table, row, columns[Role.ANSWER], problem)
        answers.append(accepted_answers(text))
    return AnswerKey(
        form_name(first_filled(table, np.array([row]), table.having(Role.FORM))[0]), tuple(answers)
    )


def _without_unfinished(table: Table, responses: ResponseRows, log: ReadingLog) -> ResponseRows:
    """Return the rows with each attempt that was never handed in made an absence."""
    open_rows = np.zeros(len(responses.rows), bool)
    for column in table.having(Role.STATE):
        cells, word = table.grid.cells[responses.rows, column], keyword(table.grid.header[column])
        codes, states = pd.factorize(cells)
        found = np.array([bool(_UNFINISHED.fullmatch(state)) for state in states])[codes]
        if word in ("absent", "attendance"):
            # The register explains a row of zeros. A child with points has sat the test since.
            found |= (word == "absent") & (ticks_in(cells[:, None])[:, 0] == 1)
            found &= ~(responses.scores > 0).any(axis=1) & (responses.chosen is None)
        open_rows |= found
    if open_rows.any():
        log.notice(table, NoticeKind.NOT_HANDED_IN, responses.origins[open_rows], count=int(open_rows.sum()))
        responses.scores[open_rows], responses.gaps[open_rows] = np.nan, Gap.NOT_GIVEN
        if responses.chosen is not None:
            responses.chosen[open_rows] = -1
    return responses
