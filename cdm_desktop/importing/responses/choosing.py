"""Choosing one mapping for each grid, by evidence that holds in any language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from cdm_desktop.domain.errors import briefly, listed, quoted
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.guesses import GUESSES
from cdm_desktop.importing.mapping.proposals import proposals
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, RowRole
from cdm_desktop.importing.mapping.row_roles import guessed_rows
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices, signature
from cdm_desktop.importing.responses.evidence import (
    possible_totals,
    weighed,
)
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.responses.sheets import sheets_to_read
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
            named = [table for table in rivals[at] if _doubt(table, rivals[at]) == choices.layout]
            tables[at] = replace((named or rivals[at])[0], signature=_signature(grids[at]))
        likely = sheets_to_read([tables[at] for at in book], choices, expected, log)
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
    if len(found) == 1 and not possible_totals(found[0][0]) and not guessed_rows(found[0][0]):
        return [found[0][0]]
    tried = [(*weighed(table, choices, expected), rank) for table, rank in found]
    best = max((evidence, rank) for _, evidence, rank in tried)
    equal = [table for table, evidence, rank in tried if (evidence, rank) == best]
    if not best[0].readable:
        return equal[-1:]
    different = [*reversed({_outcome(table): table for table in reversed(equal)}.values())]
    rivals = [each for table in different for each in _with_child_in_doubt(table, best[0].totals > 0)]
    # The user's word holds against the evidence too.
    wanted = {*(choices.layout or "plain").split("+")}
    named = [(evidence, rank, table) for table, evidence, rank in tried if wanted <= {*table.guesses}]
    return [max(named, key=lambda each: each[:2])[2]] if named and len(rivals) == 1 else rivals


def _with_child_in_doubt(table: Table, totals_agree: bool) -> list[Table]:
    """Return the mapping and, if a row that it takes for the key or maxima may be a child's, that one too.

    A child with no ID and a label in an unknown language look alike. Totals can only confirm a key.
    """
    rows = [row for row in guessed_rows(table) if not (totals_agree and table.rows[row] is RowRole.KEY)]
    if not rows:
        return [table]
    others = {row: role for row, role in table.rows.items() if row not in rows}
    return [table.guessing("label"), replace(table, rows=others).guessing("student")]


def _outcome(table: Table) -> object:
    """Return a key that is equal for mappings which read the same students and scores, whatever else."""
    read = [(at, table.columns[at]) for at in table.having(*PER_QUESTION, *IDENTIFYING)]
    return table.turned, *read, *sorted(table.rows.items())


def _doubt(table: Table, rivals: Sequence[Table]) -> str:
    """Return the name for what sets a mapping apart from its rivals."""
    own = [guess for guess in table.guesses if not all(guess in other.guesses for other in rivals)]
    return "+".join(own) or "plain"


def _ask(doubts: list[list[Table]], choices: Choices, log: ReadingLog) -> None:
    """Ask once about all the tables that have several mappings left."""
    if not doubts:
        return
    names = [_doubt(table, rivals) for rivals in doubts for table in rivals]
    options = {name: ". ".join(GUESSES[guess] for guess in name.split("+")) for name in names}
    settled = all(choices.layout in [_doubt(table, rivals) for table in rivals] for rivals in doubts)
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
    """Record a fault for a sheet, a layout or a column that the user named and that is not there."""
    sheets = [grid.sheet for grid in grids if grid.sheet]
    if strange := [name for name in choices.sheets if plain(name) not in map(plain, sheets)]:
        known = f"The sheets are {quoted(sheets, 20)}." if sheets else "These files have no sheets."
        log.refuse(None, f"There is no sheet {quoted(strange)}. {known}")
    if choices.layout and not {*choices.layout.split("+")} <= GUESSES.keys():
        log.refuse(None, f'There is no layout "{choices.layout}". The names are {quoted(GUESSES, 10)}.')
    used = [table for table in tables if table.used]
    if strange := [
        name for name in choices.columns if all(table.grid.column_named(name) is None for table in used)
    ]:
        log.refuse(None, f"There is no column {quoted(strange)}. Give its heading, or its letter.")
