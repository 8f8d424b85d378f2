"""A row of a table, as the rules for rows see it."""

import re
from dataclasses import dataclass
from functools import cached_property

from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.vocabulary.cell_values import holds_nothing, is_score

TYPED_ROWS = 1000
"""A sheet that somebody typed is no longer. It may have headings and averages between its classes."""
is_an_id = re.compile(r"\S*[1-9@]\S*").fullmatch


@dataclass(frozen=True, eq=False)
class Line:
    table: Table
    row: int

    @cached_property
    def texts(self) -> list[str]:
        return self.table.grid.cells[self.row].tolist()

    @cached_property
    def cells(self) -> list[tuple[int, Column, str]]:
        """Return what it holds under the questions' scores and answers, with each place and column."""
        columns, asking = self.table.grid.columns, self.table.having(Role.SCORE, Role.ANSWER)
        return [(at, columns[at], self.texts[at]) for at in asking if self.texts[at]]

    @cached_property
    def names(self) -> list[str]:
        """Return its ID and names. A row that is no student's has one label in their place, or none."""
        who = (self.texts[at] for at in self.table.having(*IDENTIFYING))
        return list(dict.fromkeys(text for text in who if text.strip("0-–—") and text != "NA"))

    @cached_property
    def labels(self) -> list[str]:
        before = range(min(self.table.having(*PER_QUESTION), default=0))
        beside = {self.texts[at] for at in before if self.table.columns[at].role is not Role.FORM}
        # Beside its label, a row with no name may have figures of its own, such as the total of the totals.
        return self.names or [text for text in beside if not (holds_nothing(text) or is_score(text))]

    @property
    def label(self) -> str:
        return self.labels[0] if len(self.labels) == 1 else ""

    @cached_property
    def lacks_id(self) -> bool:
        """Return whether it lacks the ID, or the name, that the other rows have."""
        if (coded := coded_columns(self.table)) and len(self.names) < 2:
            return not any(is_an_id(self.texts[at]) for at in coded)
        return bool(self.table.having(*IDENTIFYING)) and not self.names

    @property
    def may_be_a_child(self) -> bool:
        """Return whether it has an ID, if only 0, or words where the others have their names."""
        coded, who = coded_columns(self.table), self.table.having(*IDENTIFYING)
        named = any(self.texts[at] in self.names for at in who if at not in coded)
        return self.has_id or named or any(self.texts[at].isdecimal() for at in who)

    @property
    def has_id(self) -> bool:
        return any(is_an_id(self.texts[at]) for at in coded_columns(self.table))


def coded_columns(table: Table) -> list[int]:
    """Return the columns of IDs or addresses."""
    columns = table.grid.columns
    return [at for at in table.having(*IDENTIFYING) if columns[at].has_codes or columns[at].has_addresses]
