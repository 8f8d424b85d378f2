"""The open files with the user's choices, and what came of reading them."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Any, cast, get_args

from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.importing.files.code_pages import Decoded
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.responses.choices import Choices, Join
from cdm_desktop.importing.responses.reading import Fault, Query, Reading

Opened = tuple[Path | None, Grid]
"""This is a sheet with its file's path. Pasted cells have no path."""

REPLACE, QMATRIX, RETEST = "replace", "qmatrix", "retest"
"""These are the IDs of the queries about the project. All other queries are about the files."""
BY_HAND = "pair"


@dataclass(frozen=True, eq=False)
class Source:
    """The open files of responses, with all that the user has chosen about reading and placing them."""

    sheets: tuple[Opened, ...] = ()
    choices: Choices = field(default_factory=Choices)
    recalled: frozenset[int] = frozenset()
    """These sheets' choices came from an earlier file."""
    stored: Responses | None = None
    """These answers, whose files are no longer open, stay in the test beside the new ones."""
    join: Join | None = None
    """It says how the sheets are joined to the stored answers."""
    pairs: Mapping[str, int] | None = None
    """It gives each question's row of the test's Q-matrix, if the user paired them by hand."""
    left_out: frozenset[str] = frozenset()
    """The user left these out while pairing by hand, as they are no questions."""
    new_test: bool = False
    """It is true if the answers are to another test than the one whose Q-matrix the project has."""
    retest: str | None = None
    """A new test goes "instead" of one with results, or beside it with the "same" or its "own" Q-matrix."""

    @property
    def late(self) -> bool:
        """Say whether the sheets hold late students, to be scored by the model of the stored answers."""
        return self.stored is not None and self.choices.paper is not None

    @property
    def grids(self) -> list[Grid]:
        return [grid for _, grid in self.sheets]

    def choosing(self, **changes: Any) -> Source:
        return replace(self, choices=replace(self.choices, **changes))

    def with_table(self, index: int, **changes: Any) -> Source:
        return replace(self, choices=self.choices.with_table(index, **changes))

    def with_tables(self, indices: Iterable[int], **changes: Any) -> Source:
        return reduce(lambda source, index: source.with_table(index, **changes), indices, self)

    def answering(self, query: str, value: str) -> Source:
        if query == RETEST:
            return replace(self, retest=value)
        if query == QMATRIX:
            return replace(self, new_test=True, retest="own" if self.retest == "same" else self.retest)
        if query == REPLACE and value in get_args(Join):
            return replace(self, join=cast(Join, value))
        if query == REPLACE:
            return replace(self, stored=None, join=None, new_test=value == "new")
        return replace(self, choices=self.choices.with_answer(query, value))

    def adding(self, sheets: Sequence[Opened]) -> Source:
        """Return the source with these sheets too. A file that is opened again replaces its earlier self."""
        again = {path for path, _ in sheets if path}
        kept = [at for at, (path, _) in enumerate(self.sheets) if path not in again]
        source = self if len(kept) == len(self.sheets) else self.keeping(kept)
        return replace(source, sheets=(*source.sheets, *sheets))

    def keeping(self, sheets: Container[int]) -> Source:
        """Return the source with just these sheets. Answers to queries go, as they name sheets by place."""
        kept = [at for at in range(len(self.sheets)) if at in sheets]
        return replace(
            self.choosing(answers={}, tables={new: self.choices.table(old) for new, old in enumerate(kept)}),
            sheets=tuple(self.sheets[at] for at in kept),
            recalled=frozenset(new for new, old in enumerate(kept) if old in self.recalled),
        )

    def without_recalled(self) -> Source:
        """Return the source without the corrections that came from earlier files."""
        source = self.with_tables(self.recalled, turned=None, header_row=None, roles={}, fields=())
        return replace(source, recalled=frozenset())

    def as_new_test(self, sheets: Collection[int]) -> Source:
        """Return just these sheets and the rest of their files, without the earlier test's key and forms."""
        files = {self.sheets[at][0] for at in sheets} - {None, self.sheets[0][0]}
        source = self.keeping({*sheets, *(at for at, (path, _) in enumerate(self.sheets) if path in files)})
        source = replace(source, stored=None, join=None) if self.join else source
        choices = Choices(tables=source.choices.tables, earlier_map=source.choices.earlier_map)
        return replace(source, choices=choices, new_test=True)


@dataclass(frozen=True, eq=False)
class Draft:
    """The open files as they were last read, whether or not their answers are in the project."""

    source: Source
    reading: Reading
    query: Query | None = None
    """The user must answer this before a sound reading goes into the project."""
    unpaired: Responses | None = None
    """These responses, joined to any stored ones, wait because they do not pair with the Q-matrix."""
    decoded: tuple[Decoded, ...] = ()
    """These files, which may include the key, are not Unicode."""

    @property
    def queries(self) -> tuple[Query, ...]:
        return (self.query, *self.reading.queries) if self.query else self.reading.queries

    @property
    def faults(self) -> tuple[Fault, ...]:
        """Return the faults. Until it is known how a table lies they may be none, so they wait."""
        return () if self._asks("layout") else self.reading.faults

    @property
    def grouped_faults(self) -> list[tuple[Fault, ...]]:
        return self.reading.grouped_faults if self.faults else []

    @property
    def notices(self) -> list[Notice]:
        """Return the reading's notices, without one that would answer an open query."""
        premature = NoticeKind.MAXIMA_GUESSED if self._asks("maxima") else None
        return [notice for notice in self.reading.notices if notice.kind is not premature]

    def _asks(self, about: str) -> bool:
        return any(query.id == about and query.answer is None for query in self.reading.queries)

    @property
    def held_up(self) -> bool:
        return bool(self.query or self.faults) or self.reading.responses is None

    @property
    def questions(self) -> tuple[Question, ...]:
        """Return the questions that were read or, while there are no responses, those of the mappings."""
        if responses := self.reading.responses:
            return responses.questions
        asked = (question for table in self.reading.tables if table.used for question in table.questions)
        return tuple({question.name: question for question in asked}.values())

    def gave(self, notice: Notice) -> bool:
        """Say whether the notice is of the open files, so that reading them another way can change it."""
        return self.source.stored is None or any(each.kind is notice.kind for each in self.reading.notices)
