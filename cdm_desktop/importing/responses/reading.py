"""What came of reading responses: all that the import step shows."""

from dataclasses import dataclass, field

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError, briefly, counted
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.responses.tables.column_roles import ColumnRole, Role

MOST_FAULTS = 5000
"""Past this many a file is better put right at its source, and the rest go unlisted."""
_FAULTS_IN_A_MESSAGE = 5


@dataclass(frozen=True, eq=False)
class Table:
    """A file or sheet as it was read."""

    index: int
    """Its place among the grids, and its key in `Choices.tables`."""
    grid: Grid
    """Corrected, and turned if need be. Its `header_row` is the one in use."""
    used: bool
    turned: bool
    layout: str
    """Such as "Moodle"."""
    columns: tuple[ColumnRole, ...]
    """One for each of the grid's columns."""
    signature: str
    """Of the headings as first found, whatever the choices: the name to remember `TableChoices` by."""

    @property
    def header_row(self) -> int:
        return self.grid.header_row

    @property
    def stored(self) -> bool:
        """It stands for answers that were read earlier, and has no cells."""
        return not self.columns

    def having(self, *roles: Role) -> list[int]:
        """The places of the columns with these roles."""
        return [at for at, column in enumerate(self.columns) if column.role in roles]


@dataclass(frozen=True)
class Fault:
    message: str
    """The file, the place, what is wrong and the remedy."""
    table: int | None = None
    cell: tuple[int, int] | None = None
    """Row and column in `Table.grid`."""


@dataclass(frozen=True)
class Query:
    """Something that the files do not say. It is still listed once answered, so that it can be changed."""

    id: str
    """One of "forms", "dates", "join:…" and "child:…". A map of forms goes in `Choices.forms`."""
    text: str
    options: tuple[tuple[str, str], ...]
    """Each one's value, and its wording."""
    guess: str
    answer: str | None
    """The value in use: the user's, or a guess that is safe. None while it holds up the reading."""
    remedy: str
    """What to do where there is no window to answer in."""


@dataclass(frozen=True, eq=False)
class Reading:
    tables: tuple[Table, ...]
    notices: tuple[str, ...]
    faults: tuple[Fault, ...]
    queries: tuple[Query, ...]
    responses: Responses | None
    """None while there is a fault or an unanswered query."""
    new_tests: tuple[int, ...] = ()
    """The tables that the user called another test's. They are no part of `responses`."""

    def accepted(self) -> Responses:
        """The responses, or a refusal that gives the first faults or the first open query."""
        if self.responses is not None:
            return self.responses
        lines = [fault.message for fault in self.faults[:_FAULTS_IN_A_MESSAGE]]
        if more := len(self.faults) - len(lines):
            least = "at least " if len(self.faults) >= MOST_FAULTS else ""
            lines.append(f"And {least}{counted(more, 'more fault')}. The window marks each one's cell.")
        unanswered = [f"{query.text} {query.remedy}" for query in self.queries if query.answer is None]
        raise InputError("\n".join(lines or unanswered[:1]))


@dataclass
class ReadingLog:
    """Gathers, as the steps of a reading go by, what they have to tell."""

    notices: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)
    _said: dict[str, tuple[int, list[str]]] = field(default_factory=dict)
    """For each sentence about a table, its place in `notices` and the tables that it holds for."""

    @property
    def blocked(self) -> bool:
        return bool(self.faults) or any(query.answer is None for query in self.queries)

    def fault(self, table: Table, row: int, column: int, problem: str) -> None:
        if len(self.faults) < MOST_FAULTS:
            message = f"{table.grid.place(row, column)}: {problem}"
            self.faults.append(Fault(message, table.index, (int(row), int(column))))

    def refuse(self, table: Table | None, message: str) -> None:
        """For a fault that lies in no one cell."""
        self.faults.append(Fault(message, None if table is None else table.index))

    def notice(self, table: Table, sentence: str) -> None:
        """What holds for several tables is said once."""
        at, names = self._said.setdefault(sentence, (len(self.notices), []))
        names.append(table.grid.sheet or table.grid.file)
        if len(names) == 1:
            self.notices.append(f"{table.grid.title}: {sentence}")
        elif sentence.startswith("it "):
            self.notices[at] = f"Each of {briefly(names)} {sentence.removeprefix('it ')}"
        else:
            self.notices[at] = f"In each of {briefly(names)}, {sentence}"
