"""Several tables of one test as one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.errors import InputError, counted, quoted
from cdm_desktop.domain.responses import Responses, Students
from cdm_desktop.importing.names import plain


@dataclass(frozen=True, eq=False)
class Part:
    """What a layout read from one grid."""

    responses: Responses
    title: str
    rows: Integers
    """(students,): where each stands in the grid."""


def join_students(parts: Sequence[Part]) -> Responses:
    """The questions go by the names and the order of the first part."""
    tables = [part.responses for part in parts]
    scores = np.concatenate([_aligned(part, parts[0]) for part in parts])
    columns = ((getattr(table.students, field.name) for table in tables) for field in fields(Students))
    students = Students(*(tuple(chain.from_iterable(column)) for column in columns))
    _refuse_repeats(students, parts)
    sources = dict.fromkeys(chain.from_iterable(table.sources for table in tables))
    notices = [notice for table in tables for notice in table.notices]
    if len(parts) > 1:
        notices.append(f"{counted(len(parts), 'table')} were joined as more students of one test.")
    return Responses(students, tables[0].questions, scores, tuple(sources), tuple(notices))


def _aligned(part: Part, first: Part) -> Floats:
    """(students, questions): the part's scores, in the first part's order of questions."""
    here, there = ({plain(q.name): q for q in each.responses.questions} for each in (part, first))
    if differing := [
        question.name
        for key, question in (here | there).items()
        if key not in here or key not in there or here[key].points != there[key].points
    ]:
        raise InputError(
            f"{part.title} and {first.title} differ in their questions or maxima: {quoted(differing)}. "
            "Open together only tables of the same test."
        )
    column = {key: place for place, key in enumerate(here)}
    return part.responses.scores.take([column[key] for key in there], axis=1)


def _refuse_repeats(students: Students, parts: Sequence[Part]) -> None:
    """An ID is one child's. A name that stands in for one need only be unique in its class."""
    if len(set(students.ids)) == len(students):
        return
    places = ((part.title, row + 1) for part in parts for row in part.rows)
    seen: dict[tuple[str, ...], tuple[str, int]] = {}
    for at, (title, row) in enumerate(places):
        who = students.ids[at]
        key = (who, students.schools[at], students.classes[at]) if who == students.names[at] else (who,)
        if key in seen:
            raise InputError(
                f'{title}, row {row}: the student "{who}" is also in {seen[key][0]}, row {seen[key][1]}. '
                "Remove one of the rows, or give each child an ID of their own."
            )
        seen[key] = title, row
