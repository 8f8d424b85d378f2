"""One row for each child: retakes, make-ups, and two children of one name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.names import names_agree
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.attempts import counting_rows, moments
from cdm_desktop.importing.responses.reading import Query, ReadingLog, Table
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.column_roles import IDENTIFYING, Role
from cdm_desktop.importing.responses.tables.row_roles import Known
from cdm_desktop.importing.vocabulary.headings import plain


def identities(part: ResponseRows) -> list[str]:
    """An ID is one child's. A name that stands in for one need only be unique in its class."""
    students = part.students
    keys = [text.lower() if "@" in text else text for text in students.ids]
    for at in np.flatnonzero(part.known == Known.NAME).tolist():
        keys[at] = "\n".join(map(plain, (students.ids[at], students.schools[at], students.classes[at])))
    return keys


def place_of(part: ResponseRows, at: int, tables: Sequence[Table]) -> tuple[Table, int, int]:
    """The cell that says who a row is."""
    table = tables[part.tables[at]]
    return table, int(part.rows[at]), [*table.having(Role.ID), *table.having(*IDENTIFYING), 0][0]


def one_row_each(
    part: ResponseRows, tables: Sequence[Table], choices: Choices, findings: ReadingLog
) -> ResponseRows:
    keys = identities(part)
    if len(set(keys)) == len(keys):
        return part
    groups = pd.factorize(np.array(keys, object))[0]
    repeated = pd.Series(groups).duplicated(keep=False).to_numpy()
    answered = np.asarray((part.gaps == Gap.NONE).any(axis=1))
    times = next(iter(moments(part.dates, repeated).values()))
    ordered = ~np.isnan(times) | ~np.isnan(part.attempts)
    ids = list(part.students.ids)
    rows_of: dict[int, list[int]] = {}
    for at in np.flatnonzero(repeated).tolist():
        rows_of.setdefault(groups[at], []).append(at)
    spare = len(keys)
    for rows in rows_of.values():
        if part.known[rows[0]] == Known.ID:
            _refuse_clashes(part, rows, answered, ordered, tables, findings)
        elif _ask_one_or_two(part, rows, keys[rows[0]], tables, choices, findings) != "one":
            for number, at in enumerate(rows[1:], 2):
                groups[at], ids[at] = spare + at, f"{ids[at]} ({number})"
    groups = pd.factorize(groups)[0]
    earned = np.nan_to_num(part.scores) @ np.array([question.points for question in part.questions])
    kept = counting_rows(groups, answered, earned, part.dates, part.attempts, choices, findings)
    if part.from_log:
        _pool(part, groups, kept, choices)
    elif retakes := int(answered.sum() - answered[kept].sum()):
        findings.notices.append(
            f"{counted(retakes, 'retake or repeated row', 'retakes or repeated rows')} set aside: "
            f"the {choices.attempt} finished attempt counts."
        )
    if replaced := len(np.unique(groups[~answered & answered[kept][groups]])):
        findings.notices.append(
            f"For {counted(replaced, 'student')}, a row with no answers gave way to a row with answers."
        )
    # A make-up sheet says when a child sat, and their first row says which class they are in.
    part = replace(part, students=replace(part.students, ids=tuple(ids)))
    firsts, counting = np.unique(groups, return_index=True)[1], part.take(kept)
    own = zip(firsts.tolist(), counting.students.classes, strict=True)
    classes = tuple(part.students.classes[first] or name for first, name in own)
    return replace(counting, students=replace(counting.students, classes=classes))


def _refuse_clashes(
    part: ResponseRows,
    rows: list[int],
    answered: Flags,
    ordered: Flags,
    tables: Sequence[Table],
    findings: ReadingLog,
) -> None:
    names, sat = part.students.names, [at for at in rows if answered[at]]
    named = next((at for at in rows if names[at]), rows[0])
    for at in rows:
        if not names_agree(names[named], names[at]):
            other, remedy = (
                named,
                f'There it is "{names[named]}", and here "{names[at]}". Correct one of the IDs.',
            )
        elif answered[at] and not (part.from_log or ordered[sat].all() or _equal(part, at, sat[0])):
            other, remedy = sat[0], "The answers differ. Remove one row, correct its ID, or give both a date."
            if tables[0].stored:
                remedy = "The answers differ. Remove the new row, correct its ID, or add it as a retest."
        else:
            continue
        table, row, column = place_of(part, other, tables)
        problem = f'the ID "{part.students.ids[at]}" is also in {table.grid.place(row, column)}. {remedy}'
        findings.fault(*place_of(part, at, tables), problem)


def _equal(part: ResponseRows, one: int, other: int) -> bool:
    same_letters = part.chosen is None or np.array_equal(part.chosen[one], part.chosen[other])
    return same_letters and np.array_equal(part.scores[one], part.scores[other], equal_nan=True)


def _ask_one_or_two(
    part: ResponseRows,
    rows: list[int],
    key: str,
    tables: Sequence[Table],
    choices: Choices,
    findings: ReadingLog,
) -> str | None:
    first, second = (
        table.grid.place(*cell) for table, *cell in (place_of(part, at, tables) for at in rows[:2])
    )
    query = f"child:{key}"
    findings.queries.append(
        Query(
            query,
            f'{second}: the name "{part.students.ids[rows[0]]}" is also in {first}. '
            "Is this one child who sat again, or another child of that name?",
            (("one", "One child, who sat again"), ("two", "Different children")),
            "one" if all(part.dates[rows]) else "two",
            choices.answers.get(query),
            "Give each child an ID or a name of their own, remove a row, or answer this in the window.",
        )
    )
    return choices.answers.get(query)


def _pool(part: ResponseRows, groups: Integers, kept: Integers, choices: Choices) -> None:
    """A child's answers in two logs add up: the rows that do not count fill the gaps of the one that does."""
    for at in np.setdiff1d(np.arange(len(groups)), kept):
        into = kept[groups[at]]
        open_cells = (part.gaps[into] != Gap.NONE) & (part.gaps[at] == Gap.NONE)
        if choices.attempt == "best":
            open_cells |= part.scores[at] > part.scores[into]
        for matrix in (part.scores, part.gaps, part.chosen):
            if matrix is not None:
                matrix[into, open_cells] = matrix[at, open_cells]
