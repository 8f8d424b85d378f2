"""From one table to its rows of responses, going by its columns' roles alone."""

import re
from itertools import product

import numpy as np
import pandas as pd

from cdm_desktop.domain.assessments.blanks import marks_nothing_wrong
from cdm_desktop.domain.assessments.design import FEWEST_JUDGED
from cdm_desktop.domain.assessments.responses import AnswerKey, BlankRule, Gap, Question
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import NoticeKind, Remedy
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import column_letters, error_problem
from cdm_desktop.importing.layouts import plain as plain_layout
from cdm_desktop.importing.mapping.line import Line
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role, RowRole
from cdm_desktop.importing.mapping.row_roles import by_label
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.marking.key_file import accepted_answers
from cdm_desktop.importing.responses.marking.maxima import TableRows
from cdm_desktop.importing.responses.reading import ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.cell_parsing import (
    DASH,
    EMPTY,
    NO_MAXIMUM,
    CellReader,
    ParsedCells,
)
from cdm_desktop.importing.responses.tables.log_reader import read_log, require_one_order
from cdm_desktop.importing.responses.tables.strange_words import settle_strange_words
from cdm_desktop.importing.responses.tables.student_details import read_students
from cdm_desktop.importing.responses.tables.unmarked import settle_unmarked
from cdm_desktop.importing.vocabulary.cell_values import DASHES, number
from cdm_desktop.importing.vocabulary.headings import form_name, keyword, plain
from cdm_desktop.importing.vocabulary.row_labels import names_nobody
from cdm_desktop.importing.vocabulary.ticks import ticks_in

_UNFINISHED = re.compile(
    "in.?progress|never submitted|not (submitted|started|finished)|overdue|abandoned|missing|absent"
    "|en curso|nunca present[oó]|en cours|jamais remise|in bearbeitung|nie abgegeben",
    re.IGNORECASE,
)


def read_table(
    table: Table, choices: Choices, labels: dict[str, int], log: ReadingLog, task: Task
) -> TableRows:
    grid = table.grid
    if grid.fixed_width and not table.questions:
        raise InputError(
            f"{grid.title} is a scanner's fixed-width file, with each student's answers in one string. "
            "Mark where its lines hold the ID and the answers, in the window or by their places.",
            (Remedy.FIELDS,),
        )
    if not len(table.student_rows):
        raise InputError(f"{grid.title} has no students. Give it a row of headings, then a row per student.")
    if not table.having(Role.SCORE, Role.ANSWER):
        raise InputError(
            f"{grid.title} has no column of scores. Give each question a column, with 1 for right and 0 for "
            "wrong, or say what its columns hold.",
            (Remedy.COLUMNS,),
        )
    for problem in grid.problems:
        log.fault(table, *problem)
    _check_ambiguous_max(table, log)
    known = [each.points for each in choices.paper.questions] if choices.paper else []
    most = max([0, *known, *(choices.maxima if isinstance(choices.maxima, tuple) else ())])
    reader = CellReader(
        table, table.student_rows, labels, log, frozenset(map(str.lower, choices.absent)), most
    )
    read = read_log(reader, choices) if table.having(Role.QUESTION) else _read_rows(reader, task)
    settle_strange_words(reader, read.rows)
    _settle_codes(reader, read.rows, choices)
    settle_unmarked(table, read.rows, choices, log)
    _note_assumptions(reader)
    return read


def _check_ambiguous_max(table: Table, log: ReadingLog) -> None:
    """Record a fault where a turned table's first or last "Max", all ones, may be the maxima or a child."""
    if not table.turned or table.rows_of(RowRole.MAXIMA):
        return
    for row in np.unique(table.student_rows[[0, -1]]).tolist():
        line = Line(table, row)
        if line.names == ["Max"] and all(number(text) == 1 for _, _, text in line.cells):
            problem = (
                '"Max" may be a student or the most that each question is worth. '
                'Head it "Max marks", or add the student\'s surname.'
            )
            log.fault(table, row, line.texts.index("Max"), problem)


def _settle_codes(reader: CellReader, responses: ResponseRows, choices: Choices) -> None:
    """Give the dashes and the empty cells the meaning that they have in this kind of table, in place."""
    gaps, paper = responses.gaps, choices.paper
    if reader.table.layout.scores_skips and choices.blanks != "wrong":
        gaps[gaps == EMPTY] = Gap.NOT_GIVEN
    if not (dashes := gaps == DASH).any():
        return
    wrong = responses.chosen is None and marks_nothing_wrong(responses.scores, dashes)
    if paper and len(gaps) < FEWEST_JUDGED:
        wrong = paper.blanks is BlankRule.UNMARKED
    gaps[dashes] = EMPTY if wrong else Gap.NOT_GIVEN
    reader.codes -= DASHES if wrong else set()


def _note_assumptions(reader: CellReader) -> None:
    table, grid, log = reader.table, reader.table.grid, reader.log
    if table.layout is not plain_layout.LAYOUT:
        log.notice(table, NoticeKind.LAYOUT_USED, values=(table.layout.name,))
    if table.turned:
        log.notice(table, NoticeKind.TURNED)
    if "marks" in table.guesses:
        log.notice(table, NoticeKind.KEY_GIVES_MAXIMA)
    described = [
        grid.columns[at] for at in table.having(*IDENTIFYING, Role.CLASS) if at not in table.chosen.roles
    ]
    if guessed := tuple(
        each.heading for each in described if each.heading and not each.role and not table.turned
    ):
        log.notice(table, NoticeKind.COLUMNS_GUESSED, names=guessed)
    if left_out := tuple(
        dict.fromkeys(filter(None, (grid.header[at] for at in table.having(Role.OTHER, Role.TOTAL))))
    ):
        log.notice(table, NoticeKind.COLUMNS_LEFT_OUT, names=left_out)
    if lines := [Line(table, row) for row in table.rows_of(RowRole.OTHER) if row > table.header_row]:
        # A notice is stored, so it gives no label that might name a child.
        cells = tuple(_first_cell(line) for line in lines)
        labels = tuple(
            line.label if line.label and names_nobody(line.label) else _row_name(line) for line in lines
        )
        log.notice(table, NoticeKind.ROWS_LEFT_OUT, values=labels, cells=cells)
    for row, role in table.rows.items():
        if role is not RowRole.OTHER and not by_label(line := Line(table, row)):
            log.notice(
                table, NoticeKind.ROW_ASSUMED, values=(role.value.lower(),), cells=(_first_cell(line),)
            )
    if table.layout.typed and (right := sorted(text for text, mark in reader.marks.items() if mark)):
        log.notice(table, NoticeKind.READ_AS_RIGHT, values=tuple(right))
    if reader.codes:
        log.notice(table, NoticeKind.READ_AS_NOT_GIVEN, values=tuple(sorted(reader.codes)))
    if reader.penalised:
        log.notice(table, NoticeKind.PENALTIES_IGNORED, count=sum(map(len, reader.penalised)))


def _row_name(line: Line) -> str:
    column = line.table.grid.in_file(line.row, 0)[1]
    return f"column {column_letters(column)}" if line.table.turned else f"row {line.row + 1}"


def _first_cell(line: Line) -> str:
    return line.table.grid.address(line.row, next((at for at, text in enumerate(line.texts) if text), 0))


def _read_rows(reader: CellReader, task: Task) -> TableRows:
    table, rows, count = reader.table, reader.rows, len(reader.rows)
    students, known = read_students(table, rows, reader.log)
    asked = _question_columns(table, reader.log)
    scores, gaps = np.empty((len(asked), count), np.float32), np.empty((len(asked), count), np.int8)
    chosen = np.full((len(asked), count), -1, np.int32) if table.having(Role.ANSWER) else None
    called_wrong = np.zeros((count, len(asked)), bool) if table.having(Role.VERDICT) else None
    form_codes, forms = pd.factorize(np.array(students.forms, object))
    questions, rights, unbounded, wordings = [], [], [], []
    for at, (name, columns) in enumerate(asked.items()):
        task.report(f"Reading {table.grid.file}", at / len(asked))
        cells = reader.read(columns, f'"{name[:60]}"', _maximum(reader, columns))
        scores[at], gaps[at] = cells.shares, cells.gaps
        if chosen is not None and cells.chosen is not None:
            chosen[at] = cells.chosen
        if called_wrong is not None and cells.called_wrong is not None:
            called_wrong[:, at] = cells.called_wrong
        unbounded += [at] * (cells.points is None)
        texts = {*reader.distinct(columns[Role.TEXT])[1]} - {"", "-"} if Role.TEXT in columns else set()
        wordings.append(texts)
        own = table.columns[columns.get(Role.SCORE, columns.get(Role.ANSWER, 0))].text
        questions.append(Question(name, cells.points or 1, next(iter(texts)) if len(texts) == 1 else own))
        rights.append([_right_answer(cells, form_codes == form, reader) for form in range(len(forms))])
    if len(forms) == 1:
        require_one_order(table, wordings)
    keys = [AnswerKey(form, tuple(right[at] for right in rights)) for at, form in enumerate(forms)]
    keys = [_key_row(reader, row, asked) for row in table.rows_of(RowRole.KEY)] or keys
    responses = ResponseRows(
        students,
        tuple(questions),
        tuple(key for key in keys if any(key.answers)),
        False,
        np.ascontiguousarray(scores.T),
        np.ascontiguousarray(gaps.T),
        None if chosen is None else np.ascontiguousarray(chosen.T),
        np.full(count, table.index),
        rows,
        known,
        table.first_filled(rows, table.having(Role.DATE)),
        reader.numbers(Role.ATTEMPT),
        np.isin(rows, np.concatenate([[], *reader.penalised])),
    )
    return TableRows(table, _without_unfinished(table, responses, reader.log), unbounded, called_wrong)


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


def _maximum(reader: CellReader, columns: dict[Role, int]) -> float | None:
    """Return the question's maximum in its heading, in the row of maxima, or under its scores in the key."""
    table, places = reader.table, [columns[role] for role in (Role.SCORE, Role.ANSWER) if role in columns]
    if (stated := table.columns[places[0]].maximum) is not None:
        return stated
    for row, column in product(table.rows_of(RowRole.MAXIMA)[:1], places):
        if (points := number((text := table.grid.cells[row, column]).lstrip("/ "))) > 0:
            return points
        if text:
            reader.log.fault(table, row, column, NO_MAXIMUM)
            return float(np.finfo(np.float32).max)  # so that the scores below are not called faults too
    keyed = [
        number(table.grid.cells[row, places[0]])
        for row in table.rows_of(RowRole.KEY)[:1]
        if Role.SCORE in columns
    ]
    return next((points for points in keyed if points > 0), None)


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
        form_name(table.first_filled(np.array([row]), table.having(Role.FORM))[0]), tuple(answers)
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
    # A platform that writes a dash for a skipped question writes one for an unfinished attempt's total.
    for column in table.having(Role.TOTAL) if "-" in table.layout.skips else ():
        open_rows |= table.grid.cells[responses.rows, column] == "-"
    if open_rows.any():
        log.notice(table, NoticeKind.NOT_HANDED_IN, responses.origins[open_rows], count=int(open_rows.sum()))
        responses.scores[open_rows], responses.gaps[open_rows] = np.nan, Gap.NOT_GIVEN
        if responses.chosen is not None:
            responses.chosen[open_rows] = -1
    return responses
