"""The open files with the user's choices, and what came of reading them."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast, get_args

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.responses.choices import Choices, Join
from cdm_desktop.importing.responses.reading import Fault, Query, Reading

Opened = tuple[Path | None, Grid]
"""A sheet and its file, which pasted cells lack."""

REPLACE, QMATRIX, RETEST = "replace", "qmatrix", "retest"
"""The queries about the project, as against those about the files."""
BY_HAND = "pair"


@dataclass(frozen=True, eq=False)
class Source:
    sheets: tuple[Opened, ...] = ()
    choices: Choices = field(default_factory=Choices)
    recalled: frozenset[int] = frozenset()
    """The sheets whose choices came from an earlier file."""
    stored: Responses | None = None
    """The project's answers, whose files are no longer open, unless the user has agreed to replace them."""
    join: Join | None = None
    """How these sheets are joined to them."""
    pairs: Mapping[str, int] | None = None
    """The row of the project's Q-matrix for each question, if paired by hand."""
    new_test: bool = False
    """The project's Q-matrix is another test's."""
    retest: str | None = None
    """Where a new test goes in a project that has results: "same" or "own" by its Q-matrix, or "instead"."""

    @property
    def late(self) -> bool:
        """The sheets hold late students, to be scored with the model that the stored answers have."""
        return self.stored is not None and self.choices.paper is not None

    @property
    def grids(self) -> list[Grid]:
        return [grid for _, grid in self.sheets]

    def choosing(self, **changes: Any) -> "Source":
        return replace(self, choices=replace(self.choices, **changes))

    def with_table(self, index: int, **changes: Any) -> "Source":
        return replace(self, choices=self.choices.with_table(index, **changes))

    def answering(self, query: str, value: str) -> "Source":
        if query == RETEST:
            return replace(self, retest=value)
        if query == QMATRIX:
            return replace(self, new_test=True, retest="own" if self.retest == "same" else self.retest)
        if query == REPLACE and value in get_args(Join):
            return replace(self, join=cast(Join, value))
        if query == REPLACE:
            return replace(self, stored=None, join=None, new_test=value == "new")
        return replace(self, choices=self.choices.with_answer(query, value))

    def adding(self, sheets: Sequence[Opened]) -> "Source":
        """A file that is opened again, as after a correction in Excel, replaces its earlier self."""
        again = {path for path, _ in sheets if path}
        kept = [at for at, (path, _) in enumerate(self.sheets) if path not in again]
        source = self if len(kept) == len(self.sheets) else self.keeping(kept)
        return replace(source, sheets=(*source.sheets, *sheets))

    def keeping(self, sheets: Container[int]) -> "Source":
        """Answers go, since they speak of sheets by their places."""
        kept = [at for at in range(len(self.sheets)) if at in sheets]
        return replace(
            self.choosing(answers={}, tables={new: self.choices.table(old) for new, old in enumerate(kept)}),
            sheets=tuple(self.sheets[at] for at in kept),
            recalled=frozenset(new for new, old in enumerate(kept) if old in self.recalled),
        )

    def as_new_test(self, sheets: Collection[int]) -> "Source":
        """Just these sheets and the rest of their files, without the key and forms of the test before."""
        files = {self.sheets[at][0] for at in sheets} - {None, self.sheets[0][0]}
        source = self.keeping({*sheets, *(at for at, (path, _) in enumerate(self.sheets) if path in files)})
        source = replace(source, stored=None, join=None) if self.join else source
        choices = Choices(tables=source.choices.tables, earlier_map=source.choices.earlier_map)
        return replace(source, choices=choices, new_test=True)


@dataclass(frozen=True, eq=False)
class Draft:
    source: Source
    reading: Reading
    query: Query | None = None
    """What must be settled before a sound reading goes into this project."""
    unpaired: Responses | None = None
    """The responses, joined to any stored ones, while their questions do not pair with the Q-matrix."""

    @property
    def queries(self) -> tuple[Query, ...]:
        return (self.query, *self.reading.queries) if self.query else self.reading.queries

    @property
    def faults(self) -> tuple[Fault, ...]:
        return self.reading.faults
