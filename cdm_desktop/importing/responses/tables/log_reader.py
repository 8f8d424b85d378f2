"""From a row per answer to a row per student."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.responses import AnswerKey, Gap, Question
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.attempts import counting_rows
from cdm_desktop.importing.responses.marking.maxima import TableRows
from cdm_desktop.importing.responses.reading import Query
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.cell_parsing import CellReader, ParsedCells
from cdm_desktop.importing.responses.tables.student_details import Known, read_students
from cdm_desktop.importing.vocabulary.cell_values import ticked
from cdm_desktop.importing.vocabulary.headings import plain

MOST_CELLS = 200_000_000
"""The limit on students times questions. A short log can stand for a table that no memory holds."""


def read_log(reader: CellReader, choices: Choices) -> TableRows:
    table, log = reader.table, reader.log
    if not table.having(*IDENTIFYING):
        raise InputError(
            f"{table.grid.title} has a row per answer, but no students. Give it a column of IDs."
        )
    question, names = _questions(reader)
    reader.rows, question = reader.rows[question >= 0], question[question >= 0]
    if not names:
        raise InputError(f"{table.grid.title} has no question with a right answer. Choose another file.")
    rows = reader.rows
    student = _students(reader)
    firsts = np.unique(student, return_index=True)[1]
    if len(firsts) * len(names) > MOST_CELLS:
        raise InputError(
            f"{table.grid.title} has {len(firsts):,} students and {len(names):,} questions: "
            f"more than {MOST_CELLS:,} scores. Split it by test or by school."
        )
    students, known = read_students(table, rows[firsts], log)
    columns = {table.columns[at].role: at for at in reversed(table.having(*PER_QUESTION))}
    main = columns.get(Role.SCORE, columns.get(Role.ANSWER, 0))
    cells = reader.read(columns, "this question", table.columns[main].maximum)

    place = student * len(names) + question
    dates, attempts = table.first_filled(rows, table.having(Role.DATE)), reader.numbers(Role.ATTEMPT)
    if table.having(Role.OPTION):
        cells = _by_answer(reader, cells, place)
    # A question that was skipped in the attempt that counts is wrong, whatever came later.
    sat = (cells.gaps == Gap.NONE) | (cells.gaps == Gap.SKIPPED)
    kept = counting_rows(place, sat, cells.shares, dates, attempts, choices, log)
    if len(kept) < len(rows):
        _tell_repeats(reader, place, cells, known[student] == Known.NAME, choices)

    def spread(values: np.ndarray, missing: float) -> np.ndarray:
        matrix = np.full(len(firsts) * len(names), missing, values.dtype)
        matrix[place[kept]] = values[kept]
        return matrix.reshape(len(firsts), len(names))

    asked = np.unique(question, return_index=True)[1]
    texts = table.first_filled(rows[asked], table.having(Role.TEXT))
    labels = list(reader.labels)
    rights = () if cells.right is None else tuple((labels[c],) if c >= 0 else () for c in cells.right[asked])
    most = reader.numbers(Role.MAXIMUM)[asked]
    points = np.where(most > 0, most, cells.points or 1).tolist()
    for column in table.having(Role.TEXT)[:1]:
        codes, wordings = reader.distinct(column)
        pairs = pd.DataFrame({"question": question, "text": codes}).drop_duplicates()
        require_one_order(
            table, [{wordings[c] for c in own} - {""} for _, own in pairs.groupby("question")["text"]]
        )
    responses = ResponseRows(
        students,
        tuple(map(Question, names, points, texts, strict=True)),
        (AnswerKey("", rights),) if any(rights) else (),
        True,
        spread(cells.shares, np.nan),
        spread(cells.gaps, Gap.NOT_GIVEN),
        None if cells.chosen is None else spread(cells.chosen, -1),
        np.full(len(firsts), table.index),
        rows[firsts],
        known,
        dates[firsts],
        np.full(len(firsts), np.nan),
        np.zeros(len(firsts), bool),
    )
    unbounded = list(range(len(names))) if cells.points is None else []
    return TableRows(
        table, responses, unbounded, None if cells.called_wrong is None else spread(cells.called_wrong, False)
    )


def require_one_order(table: Table, wordings: Sequence[set[str]]) -> None:
    """Refuse questions that are numbered by their places on each student's own paper."""
    places = Counter(text for texts in wordings if len(texts) > 1 for text in texts)
    if moved := [text for text, count in places.items() if count > 1]:
        raise InputError(
            f'{table.grid.title} has the question "{moved[0][:60]}" under different numbers for different '
            "students, so its numbers do not say which question is which. Export the results with the "
            "questions in one order."
        )


def _by_answer(reader: CellReader, cells: ParsedCells, place: Integers) -> ParsedCells:
    """Return the cells with each answer's whole score on every one of its options' rows."""
    table = reader.table
    moments = [reader.distinct(at)[0] for at in table.having(Role.DATE, Role.ATTEMPT)]
    shares = pd.Series(cells.shares)
    if (shares.groupby([place, *moments]).nunique() > 1).any():
        # Each option has a score of its own, which those who chose it earn.
        for column in table.having(Role.TICKED)[:1]:
            codes, texts = reader.distinct(column)
            shares *= np.array([ticked(text) is not False for text in texts])[codes]
        shares = shares.groupby([place, *moments]).transform("sum", min_count=1).clip(0, cells.points and 1)
        return replace(
            cells,
            shares=shares.to_numpy(np.float32),
            gaps=np.where(shares.notna(), np.int8(Gap.NONE), cells.gaps),
        )
    return cells


def _questions(reader: CellReader) -> tuple[Integers, list[str]]:
    """Return each row's question (rows,), or -1 for a row to leave out, and the questions' names."""
    table, column = reader.table, reader.table.having(Role.QUESTION)[0]
    codes, texts = pd.factorize(table.grid.cells[reader.rows, column])
    known: dict[str, int] = {}
    names: list[str] = []
    places, unmarked = [], []
    layout, polls = table.layout, set()
    if layout.has_polls and table.having(Role.KEY):
        keyed = ~np.isin(table.first_filled(reader.rows, table.having(Role.KEY)), ("", "-"))
        polls = set(codes) - set(codes[keyed | (reader.numbers(Role.SCORE) > 0)])
    for code, text in enumerate(texts):
        name = "" if code in polls else layout.question_name(text)
        if problem := error_problem(text) if text else "this answer has no question. Type it in.":
            reader.log.refuse_cells(table, reader.rows[codes == code], column, problem)
        elif not name:
            unmarked.append(text)
        elif plain(name) not in known:
            known[plain(name)] = len(names)
            names.append(name)
        places.append(known.get(plain(name), -1))
    if unmarked:
        reader.log.notice(table, NoticeKind.POLLS_LEFT_OUT, names=tuple(unmarked))
    return np.array(places)[codes], names


def _students(reader: CellReader) -> Integers:
    """Return a code (rows,) that is equal for one child's rows. One ID under two names gets two codes."""
    table = reader.table
    columns = table.having(*IDENTIFYING)
    if not table.having(Role.ID, Role.EMAIL):
        columns += table.having(Role.SCHOOL, Role.CLASS)
    student = np.zeros(len(reader.rows), np.int64)
    for column in columns:
        codes, texts = pd.factorize(table.grid.cells[reader.rows, column])
        student = pd.factorize(student * len(texts) + codes)[0]
    return student


def _tell_repeats(
    reader: CellReader, place: Integers, cells: ParsedCells, named: Flags, choices: Choices
) -> None:
    table = reader.table
    entries = pd.DataFrame({"place": place, "share": cells.shares})
    # One answer is listed once for each of its skills, with the same date or number each time.
    if moments := table.having(Role.DATE, Role.ATTEMPT):
        entries["moment"] = table.first_filled(reader.rows, moments)
        later = len(entries.drop_duplicates()) - entries["place"].nunique()
    else:
        later = 0 if table.having(Role.OPTION) else len(entries) - entries["place"].nunique()
    if later:
        kind = NoticeKind.REPEATED_ANSWERS if moments else NoticeKind.REPEATED_ANSWERS_UNDATED
        reader.log.notice(table, kind, count=int(later), values=(choices.attempt,))
    if entries[named].drop_duplicates()["place"].duplicated().any():
        query = f"child:{table.index}"
        reader.log.queries.append(
            Query(
                query,
                f"{table.grid.title} has no IDs, and one name has two answers to a question. "
                "Is each name one child's?",
                (("one", "Yes, each name is one child's"),),
                "one",
                choices.answers.get(query),
                "Add a column of IDs to the file, or answer this in the window.",
            )
        )
