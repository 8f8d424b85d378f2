"""A row per student and a column of scores per question."""

import re

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.responses import Question, Responses, Students
from cdm_desktop.importing.grid import Grid, Texts
from cdm_desktop.importing.joining import Part
from cdm_desktop.importing.names import keyword
from cdm_desktop.importing.roles import Role, role_of
from cdm_desktop.importing.scores import NOT_GIVEN, number, read_scores

_IDENTIFYING = {Role.ID, Role.STUDENT, Role.EMAIL, Role.NAME, Role.FIRST_NAME, Role.LAST_NAME}
_MAXIMA = re.compile(r"max(imum)?\.?[ _]?(marks?|points|score)?:?|out of|points possible", re.IGNORECASE)
_SUMMARY = re.compile(r"(class |overall )?(average|mean|median|totals?|sum):?", re.IGNORECASE)


def recognises(grid: Grid) -> bool:
    roles = {role_of(heading) for heading in grid.header if heading}
    return Role.SCORE in roles and bool(roles & _IDENTIFYING) and len(grid.body_rows) > 0


def read(grid: Grid, task: Task) -> Part:
    if not len(grid.body_rows):
        raise InputError(f"{grid.title} has no students. Give it a row of headings, then a row per student.")
    roles = _roles(grid)
    columns = [column for column, role in roles.items() if role is Role.SCORE]
    if not columns:
        raise InputError(
            f"{grid.title} has no column of scores. "
            "Give each question a column, with 1 for right and 0 for wrong."
        )
    labels = [column for column, role in roles.items() if role in _IDENTIFYING]
    rows, maxima, summaries = _sort_rows(grid, labels)
    names = grid.names(((grid.header_row, column) for column in columns), "question")
    questions = tuple(Question(n, _points(grid, maxima, c)) for n, c in zip(names, columns, strict=True))

    scores = np.empty((len(rows), len(columns)), np.float32)
    codes: set[str] = set()
    for done, column in enumerate(columns):
        task.report(f"Reading {grid.file}", done / len(columns))
        scores[:, done], found = read_scores(grid, rows, column, questions[done])
        codes |= found

    left_out = [grid.header[column] for column, role in roles.items() if role is Role.OTHER]
    notices = [
        (left_out, f"columns that hold no question's scores were left out: {quoted(left_out, 20)}."),
        (summaries, f"rows that are no student's were left out: {quoted(summaries)}."),
        (codes, f'{quoted(sorted(codes))} was read as "not given".'),
        (not labels, "there is no column of IDs or names, so the students are numbered in order."),
    ]
    said = tuple(f"{grid.title}: {notice}" for applies, notice in notices if applies)
    responses = Responses(_students(grid, roles, rows), questions, scores, (grid.file,), said)
    return Part(responses, grid.title, rows)


def _roles(grid: Grid) -> dict[int, Role]:
    """By heading, and else by content. Only a role's first column has it."""
    roles: dict[int, Role] = {}
    rows = grid.body_rows
    headed = {column: role_of(grid.header[column]) for column in grid.filled_columns}
    for column, role in headed.items():
        if role is Role.SCORE:
            texts = grid.cells[:, column][rows[:1000]]
            if (
                not roles
                and not _IDENTIFYING & {*headed.values()}
                and _are_labels(grid.header[column], texts)
            ):
                role = Role.STUDENT
            elif _are_words(texts) and _are_words(grid.cells[rows, column]):
                role = Role.OTHER
        elif role in roles.values():
            role = Role.OTHER
        roles[column] = role
    return roles


def _are_labels(heading: str, texts: Texts) -> bool:
    """Whether a first column tells students apart, though its heading is not a known one."""
    mostly_scores = np.mean([0 <= number(text) <= 1 or text.lower() in NOT_GIVEN for text in texts]) > 0.5
    return not keyword(heading) or (not mostly_scores and len(set(texts)) > len(texts) / 2)


def _are_words(texts: Texts) -> bool:
    """Whether there is text and no number. Errors such as #N/A stand where numbers should be."""
    given = [text for text in set(texts) if text.lower() not in NOT_GIVEN]
    return bool(given) and all(np.isnan(number(text)) and not text.startswith("#") for text in given)


def _sort_rows(grid: Grid, labels: list[int]) -> tuple[Integers, int | None, list[str]]:
    """The students' rows, the row of maxima, and the labels of the rows of averages and totals."""
    rows = grid.body_rows
    maxima, summaries, others = None, [], []
    # Such rows stand at either end, and hold one label where a student has both an ID and a name.
    for row in np.union1d(rows[:5], rows[-10:]):
        texts = [text for text in grid.cells[row, : max(labels, default=-1) + 1] if text]
        label = texts[0] if len(texts) == 1 else ""
        if _SUMMARY.fullmatch(label):
            summaries.append(label)
            others.append(row)
        # Max is also a first name.
        elif _MAXIMA.fullmatch(label) and label.lower() != "max":
            maxima = int(row)
            others.append(row)
    return rows[~np.isin(rows, others)], maxima, summaries


def _points(grid: Grid, maxima: int | None, column: int) -> float:
    if maxima is None:
        return 1.0
    if not (points := number(grid.cells[maxima, column])) > 0:
        raise grid.refusal(maxima, column, "this is no maximum. Type the points that the question is worth.")
    return points


def _students(grid: Grid, roles: dict[int, Role], rows: Integers) -> Students:
    places = {role: column for column, role in roles.items()}

    def first_of(*choices: Texts | Role) -> Texts:
        """Each student's first text that is not empty."""
        texts = np.full(len(rows), "", object)
        for choice in choices:
            if not isinstance(choice, Role) or choice in places:
                found = grid.cells[rows, places[choice]] if isinstance(choice, Role) else choice
                texts = np.where(texts == "", found, texts)
        return texts

    names = first_of(Role.NAME)
    if Role.FIRST_NAME in places or Role.LAST_NAME in places:
        parts = zip(first_of(Role.FIRST_NAME, names), first_of(Role.LAST_NAME), strict=True)
        names = np.array([f"{first} {last}".strip() for first, last in parts], object)
    if Role.ID in places:
        names = first_of(names, Role.STUDENT)
    ids = first_of(Role.ID, Role.STUDENT, Role.EMAIL, names)
    labels = [column for column, role in roles.items() if role in _IDENTIFYING]
    if not labels:
        ids = np.array([str(place + 1) for place in range(len(rows))], object)
    for row, text in zip(rows, ids, strict=True):
        if not text or _is_error(text):
            raise grid.refusal(row, labels[0], "this row has no ID or name. Type one in, or remove the row.")
    others = (tuple(first_of(role)) for role in (Role.SCHOOL, Role.CLASS, Role.FORM, Role.EMAIL))
    return Students(tuple(ids), tuple(names), *others)


def _is_error(text: str) -> bool:
    return text[0] == "#" and text[1:2].isalpha() and text.isupper()
