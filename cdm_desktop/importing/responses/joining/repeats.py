"""One row for each child: retakes, make-ups, and two children of one name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.names import names_agree
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.attempts import counting_rows
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.student_details import Known
from cdm_desktop.importing.shared_addresses import shared_addresses
from cdm_desktop.importing.vocabulary.dates import may_be_dates
from cdm_desktop.importing.vocabulary.headings import plain


def identities(responses: ResponseRows) -> list[str]:
    """Return a key for each row, equal for rows with one ID or, lacking IDs, one name, school and class."""
    students = responses.students
    keys = [text.lower() if "@" in text else text for text in students.ids]
    for at in np.flatnonzero(responses.known == Known.NAME).tolist():
        keys[at] = "\n".join(map(plain, (students.ids[at], students.schools[at], students.classes[at])))
    return keys


def place_of(responses: ResponseRows, at: int, tables: Sequence[Table]) -> tuple[Table, int, int]:
    """Return the table, row and column of the cell that holds a row's ID or name."""
    table = tables[responses.tables[at]]
    return table, int(responses.rows[at]), [*table.having(Role.ID), *table.having(*IDENTIFYING), 0][0]


def one_row_each(
    responses: ResponseRows, tables: Sequence[Table], choices: Choices, log: ReadingLog
) -> ResponseRows:
    keys = identities(responses)
    repeats = len(set(keys)) < len(keys)
    # Stored siblings go by their names, so a late row under their address repeats no key.
    if (repeats or tables[0].stored) and (apart := _with_siblings_apart(responses, tables, log)):
        responses, keys = apart
        repeats = len(set(keys)) < len(keys)
    if not repeats:
        return responses
    groups = pd.factorize(np.array(keys, object))[0]
    repeated = pd.Series(groups).duplicated(keep=False).to_numpy()
    answered = np.asarray((responses.gaps == Gap.NONE).any(axis=1))
    ordered = may_be_dates(responses.dates) | ~np.isnan(responses.attempts)
    ids = list(responses.students.ids)
    rows_of: dict[int, list[int]] = {}
    for at in np.flatnonzero(repeated).tolist():
        rows_of.setdefault(groups[at], []).append(at)
    spare = len(keys)
    for rows in rows_of.values():
        if responses.known[rows[0]] == Known.ID or _have_one_address(responses, rows):
            _refuse_clashes(responses, rows, answered, ordered, tables, log)
        elif _ask_one_or_two(responses, rows, keys[rows[0]], tables, choices, log) != "one":
            for number, at in enumerate(rows[1:], 2):
                groups[at], ids[at] = spare + at, f"{ids[at]} ({number})"
    groups = pd.factorize(groups)[0]
    earned = np.nan_to_num(responses.scores) @ np.array([question.points for question in responses.questions])
    kept = counting_rows(groups, answered, earned, responses.dates, responses.attempts, choices, log)
    origins, aside = responses.origins, kept[groups] != np.arange(len(groups))
    log.merge(origins[aside], origins[kept[groups[aside]]])
    if responses.from_log:
        _pool(responses, groups, kept, choices)
    elif len(retakes := origins[aside & answered]):
        log.add(Notice(NoticeKind.RETAKES_SET_ASIDE, count=len(retakes), values=(choices.attempt,)), retakes)
    if len(replaced := origins[~answered & answered[kept][groups]]):
        log.add(Notice(NoticeKind.ABSENCE_REPLACED), replaced)
    # A make-up sheet says when a child sat, and their first row says which class they are in.
    responses = replace(responses, students=replace(responses.students, ids=tuple(ids)))
    firsts, counting = np.unique(groups, return_index=True)[1], responses.take(kept)
    own = zip(firsts.tolist(), counting.students.classes, strict=True)
    classes = tuple(responses.students.classes[first] or name for first, name in own)
    return replace(counting, students=replace(counting.students, classes=classes))


def _with_siblings_apart(
    responses: ResponseRows, tables: Sequence[Table], log: ReadingLog
) -> tuple[ResponseRows, list[str]] | None:
    """Return the rows with names as IDs where an address is several children's, and their `identities`.

    A stored student keeps the ID that they have. None is returned if no address is shared.
    """
    students, known = responses.students, responses.known.copy()
    ids, emails = np.array(students.ids, object), np.array(students.emails, object)
    without_id = np.flatnonzero((emails != "") & ((ids == emails) | (known == Known.NAME)))
    stored = (responses.tables == 0) & tables[0].stored
    siblings, new = [], []
    for children, unclear in shared_addresses(students.names, students.emails, without_id):
        siblings += children
        if not all(stored[rows[0]] for rows in children):
            new += [rows[0] for rows in children]
        for at in unclear:
            problem = "several children have this e-mail address. Type this one's full name."
            log.fault(*place_of(responses, at, tables), problem)
    if not siblings:
        return None
    for rows in siblings:
        first = rows[0]
        ids[rows], known[rows] = (
            (ids[first], known[first]) if stored[first] else (students.names[first], Known.NAME)
        )
    if new:
        log.add(Notice(NoticeKind.ADDRESS_SHARED), responses.origins[new])
    responses = replace(responses, students=replace(students, ids=tuple(ids.tolist())), known=known)
    keys = identities(responses)
    # A make-up sheet need not give the class, which is part of a name's key.
    for first, *later in siblings:
        for at in later:
            keys[at] = keys[first]
    return responses, keys


def _have_one_address(responses: ResponseRows, rows: list[int]) -> bool:
    first, *others = {responses.students.emails[at].lower() for at in rows}
    return bool(first) and not others


def _refuse_clashes(
    responses: ResponseRows,
    rows: list[int],
    answered: Flags,
    ordered: Flags,
    tables: Sequence[Table],
    log: ReadingLog,
) -> None:
    names, sat = responses.students.names, [at for at in rows if answered[at]]
    named = next((at for at in rows if names[at]), rows[0])
    for at in rows:
        if not names_agree(names[named], names[at]):
            other, remedy = (
                named,
                f'There it is "{names[named]}", and here "{names[at]}". Correct one of the IDs.',
            )
        elif answered[at] and not (responses.from_log or ordered[sat].all() or _equal(responses, at, sat[0])):
            other, remedy = sat[0], "The answers differ. Remove one row, correct its ID, or give both a date."
            if tables[0].stored:
                remedy = "The answers differ. Remove the new row, correct its ID, or add it as a retest."
        else:
            continue
        table, row, column = place_of(responses, other, tables)
        problem = (
            f'the ID "{responses.students.ids[at]}" is also in {table.grid.place(row, column)}. {remedy}'
        )
        log.fault(*place_of(responses, at, tables), problem)


def _equal(responses: ResponseRows, one: int, other: int) -> bool:
    same_letters = responses.chosen is None or np.array_equal(responses.chosen[one], responses.chosen[other])
    return same_letters and np.array_equal(responses.scores[one], responses.scores[other], equal_nan=True)


def _ask_one_or_two(
    responses: ResponseRows,
    rows: list[int],
    key: str,
    tables: Sequence[Table],
    choices: Choices,
    log: ReadingLog,
) -> str | None:
    first, second = (
        table.grid.place(*cell) for table, *cell in (place_of(responses, at, tables) for at in rows[:2])
    )
    query = f"child:{key}"
    log.queries.append(
        Query(
            query,
            f'{second}: the name "{responses.students.ids[rows[0]]}" is also in {first}. '
            "Is this one child who sat again, or another child of that name?",
            (("one", "One child, who sat again"), ("two", "Different children")),
            "one" if all(responses.dates[rows]) else "two",
            choices.answers.get(query),
            "Give each child an ID or a name of their own, remove a row, or answer this in the window.",
        )
    )
    return choices.answers.get(query)


def _pool(responses: ResponseRows, groups: Integers, kept: Integers, choices: Choices) -> None:
    """Fill the gaps in each child's counting row from their rows in other logs, in place."""
    for at in np.setdiff1d(np.arange(len(groups)), kept):
        into = kept[groups[at]]
        open_cells = (responses.gaps[into] != Gap.NONE) & (responses.gaps[at] == Gap.NONE)
        if choices.attempt == "best":
            open_cells |= responses.scores[at] > responses.scores[into]
        for matrix in (responses.scores, responses.gaps, responses.chosen):
            if matrix is not None:
                matrix[into, open_cells] = matrix[at, open_cells]
