"""All that a user can decide about how responses are read. A choice of None is left to the readers."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, cast

import msgspec

from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.mapping.roles import Field, Role, RowRole
from cdm_desktop.importing.responses.marking.form_map import FormMap, kept_map
from cdm_desktop.importing.vocabulary.headings import plain

Blanks = Literal["missing", "scattered", "wrong"]
Attempt = Literal["first", "last", "best"]
Join = Literal["students", "questions"]
Totals = Literal["ignore"]

FIELD_ROLES = (Role.ID, Role.NAME, Role.FIRST_NAME, Role.LAST_NAME, Role.CLASS, Role.FORM, Role.ANSWERS)
"""What a field of a fixed-width file can hold."""


@dataclass(frozen=True)
class TableChoices:
    """The user's choices for one file or sheet. Rows and columns count from 0, after any turning."""

    use: bool | None = None
    turned: bool | None = None
    header_row: int | None = None
    roles: dict[int, Role] = field(default_factory=dict)
    rows: dict[int, RowRole] = field(default_factory=dict)
    maxima: dict[int, float] = field(default_factory=dict)
    fields: tuple[Field, ...] = ()
    """Where each line of a fixed-width file holds what."""
    cells: tuple[tuple[int, int, str], ...] = ()
    """The corrected cells as (row, column, text), placed as in the file, before any turning."""

    def to_json(self) -> str:
        """Return the choices that hold for the next file with the same headers: all but corrected cells."""
        return msgspec.json.encode(replace(self, cells=())).decode()

    @staticmethod
    def from_json(text: str) -> TableChoices:
        """Return the choices that `to_json` wrote. Any other text raises `ValueError`."""
        return msgspec.json.decode(text, type=TableChoices)


@dataclass(frozen=True)
class Choices:
    key: Path | None = None
    forms: Literal["same", "before"] | Path | None = None
    """Whether all forms ask the questions in one order, or as `earlier_map` says, or as this file does."""
    blanks: Blanks | None = None
    attempt: Attempt = "first"
    join: Join | None = None
    """How to join each added file whose own query has no answer."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """The value of the option that the user chose, by the ID of its query."""
    tables: Mapping[int, TableChoices] = field(default_factory=dict)
    """Each table's choices, by the place of its grid among all that are read."""
    paper: Paper | None = None
    """The test that the answers are to, if it is known. It supplies a key or maxima that they lack."""
    earlier_map: FormMap | None = None
    """The map of forms that earlier answers needed."""
    qmatrices: tuple[QMatrix, ...] = ()
    """The test's Q-matrix, or each that its file may hold. It says which columns are questions."""
    encoding: str | None = None
    """The code page of text files that are not Unicode."""
    sheets: tuple[str, ...] = ()
    """The names of the sheets to read."""
    layout: str | None = None
    """The name of the mapping to take where several fit."""
    columns: Mapping[str, Role] = field(default_factory=dict)
    """The roles of columns in every table, by their headings or letters."""
    fields: tuple[Field, ...] = ()
    """The fields of each fixed-width file that has none of its own."""
    maxima: Literal["highest"] | tuple[float, ...] | None = None
    """What questions with no stated maximum are worth: the most earned, one figure, or one for each."""
    totals: Totals | None = None
    absent: tuple[str, ...] = ()
    """Further codes that stand for no score."""

    def for_paper(self, paper: Paper, ticks: QMatrix) -> Choices:
        """Return the choices for more answers to a known test, with its map of forms unless one is given."""
        own = kept_map(paper.questions)
        forms = self.forms or ("before" if own else None)
        # Such answers go by the paper's names for the questions, whatever the Q-matrix's file called them.
        return replace(
            self, paper=paper, earlier_map=own, forms=forms, qmatrices=(replace(ticks, labels=()),)
        )

    def table(self, index: int) -> TableChoices:
        return self.tables.get(index, TableChoices())

    def with_table(self, index: int, **changes: Any) -> Choices:
        return replace(self, tables={**self.tables, index: replace(self.table(index), **changes)})

    def with_answer(self, query: str, value: str) -> Choices:
        if query in ("blanks", "layout", "maxima", "totals"):
            return replace(self, **{query: cast(Any, value)})
        if query == "absent":
            return replace(self, absent=(*self.absent, value))
        return replace(self, answers={**self.answers, query: value})


def signature(headings: Iterable[str]) -> str:
    """Return a key that is equal for equal headings in one order. It is a digest, as they may be names."""
    return hashlib.sha256("\n".join(map(plain, headings)).rstrip().encode()).hexdigest()
