"""Choosing one mapping for each grid, and the sheets to read, by evidence that holds in any language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from cdm_desktop.domain.errors import briefly, listed, quoted
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.registry import PLATFORMS
from cdm_desktop.importing.mapping.arranged_grid import Guess
from cdm_desktop.importing.mapping.expected import Expected, Pairing
from cdm_desktop.importing.mapping.proposals import proposals
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices, signature
from cdm_desktop.importing.responses.evidence import (
    first_students,
    has_students_and_questions,
    possible_totals,
    weighed,
)
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.vocabulary.cell_values import mostly
from cdm_desktop.importing.vocabulary.headings import plain


def choose_tables(
    grids: Sequence[Grid], choices: Choices, expected: Expected, log: ReadingLog, task: Task
) -> tuple[Table, ...]:
    books: dict[object, list[int]] = defaultdict(list)
    for at, grid in enumerate(grids):
        books[grid.file if grid.sheet else at].append(at)
    tables: dict[int, Table] = {}
    rivals: dict[int, list[Table]] = {}
    for book in books.values():
        for at in book:
            task.check()
            rivals[at] = _best_mappings(at, grids[at], [grids[each] for each in book], choices, expected)
            named = [table for table in rivals[at] if _doubt(table, rivals[at]).name == choices.layout]
            tables[at] = replace((named or rivals[at])[0], signature=_signature(grids[at]))
        likely = _likely_sheets([tables[at] for at in book], choices, expected)
        for at in book:
            use = choices.table(at).use
            tables[at] = replace(tables[at], used=at in likely if use is None else use)
    _ask([rivals[at] for at, table in tables.items() if table.used and len(rivals[at]) > 1], choices, log)
    _require_named(grids, list(tables.values()), choices, log)
    return tuple(tables[at] for at in range(len(grids)))


def _signature(grid: Grid) -> str:
    return signature(
        [f"{len(grid.cells[grid.filled_rows[0], 0])} characters"] if grid.fixed_width else grid.header
    )


def _best_mappings(
    index: int, grid: Grid, book: Sequence[Grid], choices: Choices, expected: Expected
) -> list[Table]:
    """Return the mappings that nothing speaks against more than it does against the others."""
    found = proposals(index, grid, book, choices, expected)
    if len(found) == 1 and not possible_totals(found[0][0]):
        return [found[0][0]]
    tried = [(*weighed(table, choices, expected), rank) for table, rank in found]
    best = max((evidence, rank) for _, evidence, rank in tried)
    equal = [table for table, evidence, rank in tried if (evidence, rank) == best]
    different = {_outcome(table): table for table in reversed(equal)}
    return [*reversed(different.values())] if best[0].readable else equal[-1:]


def _outcome(table: Table) -> object:
    """Return a key that is equal for mappings which read the same students and scores, whatever else."""
    read = [(at, table.columns[at]) for at in table.having(*PER_QUESTION, *IDENTIFYING)]
    return table.turned, *read, *sorted(table.rows.items())


def _doubt(table: Table, rivals: Sequence[Table]) -> Guess:
    """Return what sets a mapping apart from its rivals."""
    own = [guess for guess in table.guesses if not all(guess in other.guesses for other in rivals)]
    if not own:
        return Guess("plain", "The table is as it stands")
    return Guess("+".join(guess.name for guess in own), ". ".join(guess.wording for guess in own))


def _ask(doubts: list[list[Table]], choices: Choices, log: ReadingLog) -> None:
    """Ask once about all the tables that have several mappings left."""
    if not doubts:
        return
    options = dict(_doubt(table, rivals) for rivals in doubts for table in rivals)
    settled = all(choices.layout in [_doubt(table, rivals).name for table in rivals] for rivals in doubts)
    titles = briefly(dict.fromkeys(rivals[0].grid.file for rivals in doubts))
    named = listed(
        (f'"{name}" ({wording[0].lower()}{wording[1:]})' for name, wording in options.items()), "or"
    )
    log.queries.append(
        Query(
            "layout",
            f"{titles} can be read in more than one way. Which is right?",
            tuple(options.items()),
            next(iter(options)),
            choices.layout if settled else None,
            f"Choose {named}.",
            (Remedy.LAYOUT,),
        )
    )


def _require_named(grids: Sequence[Grid], tables: Sequence[Table], choices: Choices, log: ReadingLog) -> None:
    """Record a fault for a sheet or a column that the user named and no file has."""
    sheets = [grid.sheet for grid in grids if grid.sheet]
    if strange := [name for name in choices.sheets if plain(name) not in map(plain, sheets)]:
        known = f"The sheets are {quoted(sheets, 20)}." if sheets else "These files have no sheets."
        log.refuse(None, f"There is no sheet {quoted(strange)}. {known}")
    used = [table for table in tables if table.used]
    if strange := [
        name for name in choices.columns if all(table.grid.column_named(name) is None for table in used)
    ]:
        log.refuse(None, f"There is no column {quoted(strange)}. Give its heading, or its letter.")


def _likely_sheets(book: Sequence[Table], choices: Choices, expected: Expected) -> set[int]:
    """Return the indices of a file's sheets that most surely hold this test's responses."""
    if len(book) == 1:
        return {book[0].index}
    if named := {table.index for table in book if plain(table.grid.sheet) in map(plain, choices.sheets)}:
        return named
    ranks = [_likeness(table, expected) for table in book]
    likely = [table for table, rank in zip(book, ranks, strict=True) if rank == max(ranks)]
    if not max(ranks):
        return {book[0].index}
    if len({tuple(table.questions) for table in likely}) == 1:
        return {table.index for table in likely}
    # Another test is left out, but never a sheet with further students, whatever is wrong with it.
    exact = [table for table in likely if expected.pairing(table.questions) is Pairing.EXACT]
    seen = {name for table in exact for name in first_students(table)}
    return {
        table.index
        for table in likely
        if table in exact or not mostly(seen.__contains__, first_students(table))
    }


def _likeness(table: Table, expected: Expected) -> int:
    """Return how like responses a sheet is, as against notes, a class list, a key or a Q-matrix."""
    asked = [table.grid.header[at] for at in table.having(Role.SCORE, Role.ANSWER)]
    if not has_students_and_questions(table, expected):
        return 0
    if table.layout in PLATFORMS:
        return 3
    named = any(column.role in IDENTIFYING for column in table.grid.columns)
    # A class list may have a figure or two of its own, such as a reading level.
    listing = not table.having(Role.QUESTION) and len(asked) < 3 and not any(map(str.isdigit, "".join(asked)))
    return 2 if table.having(*IDENTIFYING) and (named or not table.turned) and not listing else 1
