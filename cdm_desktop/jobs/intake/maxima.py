"""What each question of the open files is worth, for the user to look over and type."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.jobs.intake.draft import Draft, Source


class Worth(NamedTuple):
    question: str
    highest: float
    """The most that any student earned."""
    maximum: float
    """What it is read as being worth or, where that is open, the likeliest figure."""


def score_columns(draft: Draft) -> Iterator[tuple[Table, int, str]]:
    """Yield each column of scores that can be given a maximum, with its table and its question."""
    for table in draft.reading.tables:
        if table.used and not (table.having(Role.QUESTION) and table.having(Role.MAXIMUM)):
            for at in table.having(Role.SCORE):
                # A log has one column for them all.
                yield table, at, table.columns[at].question or "Every question"


def worths(draft: Draft) -> list[Worth]:
    responses = draft.reading.responses
    known = {question.name: question.points for question in responses.questions} if responses else {}
    highest: dict[str, float] = {}
    for table, at, name in score_columns(draft):
        scores = numbers_in(table.grid, table.student_rows, at)
        highest[name] = float(np.fmax.reduce(scores, initial=highest.get(name, 0)))
        if maximum := table.columns[at].maximum:
            known.setdefault(name, maximum)
    return [Worth(name, most, known.get(name, max(most, 1))) for name, most in highest.items()]


def with_maxima(source: Source, draft: Draft, maxima: Mapping[str, float]) -> Source:
    """Return the source with these questions' maxima, on every sheet of the draft that has them."""
    for table, at, name in score_columns(draft):
        typed = source.choices.table(table.index).maxima
        source = source.with_table(table.index, maxima=typed | {at: maxima[name]})
    return source
