"""Students as columns of details, with or without their keys."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.keys import StudentKey


@dataclass(frozen=True)
class Students:
    """One entry per student in each column, empty where unknown. Columns keep a million students light."""

    ids: tuple[str, ...]
    """The school's ID, else the e-mail address, else the name."""
    names: tuple[str, ...]
    schools: tuple[str, ...]
    classes: tuple[str, ...]
    """A class belongs to its school: two schools may both have a "5A"."""
    forms: tuple[str, ...]
    emails: tuple[str, ...]

    @classmethod
    def of_ids(cls, ids: Iterable[object]) -> Students:
        """Return students of whom nothing but these IDs is known."""
        texts = tuple(map(str, ids))
        return cls(texts, *[("",) * len(texts)] * 5)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def columns(self) -> list[tuple[str, ...]]:
        return [getattr(self, field.name) for field in fields(self)]

    @cached_property
    def school_ids(self) -> tuple[str, ...]:
        """The IDs, with an empty one wherever an address or a name stands in for an ID."""
        return tuple(
            "" if own == name or "@" in own or own.startswith(f"{name} (") else own
            for own, name in zip(self.ids, self.names, strict=True)
        )

    def called(self, row: int) -> str:
        return self.names[row] or self.ids[row]

    def caption(self, row: int) -> str:
        """Return the student's ID, name and class, for a message that must tell two children apart."""
        who = " ".join(filter(None, dict.fromkeys((self.ids[row], self.names[row]))))
        return f"{who} ({self.classes[row]})" if self.classes[row] else who

    def take(self, rows: Integers) -> Students:
        """Return the students in these rows. `NOBODY` gives a student with no details."""
        return Students(*(taken(column, rows) for column in self.columns))

    def filled_from(self, other: Students) -> Students:
        """Return the students with each unknown detail taken from the same row of `other`."""
        return Students(*map(first_given, self.columns, other.columns, strict=True))

    def changed(self, changes: Mapping[int, Mapping[str, str]]) -> Students:
        """Return the students with new values, which are given by row and then by the column's name."""
        columns: dict[str, list[str]] = {}
        for row, values in changes.items():
            for name, value in values.items():
                if name not in columns:
                    columns[name] = list(getattr(self, name))
                columns[name][row] = value
        return replace(self, **{name: tuple(values) for name, values in columns.items()}) if columns else self


def first_given(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    if all(one) or not any(other):
        return one
    return tuple(first or second for first, second in zip(one, other, strict=True))


def taken(column: Sequence[str], rows: Integers) -> tuple[str, ...]:
    """Return a column's entries in these rows, and an empty one for `NOBODY`."""
    return tuple(np.array([*column, ""], object)[rows].tolist())


@dataclass(frozen=True, eq=False)
class Register:
    """Students with their keys."""

    keys: Integers
    """(students,)"""
    students: Students

    @classmethod
    def joining(cls, registers: Iterable[Register]) -> Register:
        """Return the rows of all the registers, one below another. A key may then stand more than once."""
        parts = [each for each in registers if len(each)] or [NO_STUDENTS]
        if len(parts) == 1:
            return parts[0]
        columns = zip(*(each.students.columns for each in parts), strict=True)
        students = Students(*(tuple(chain(*column)) for column in columns))
        return cls(np.concatenate([each.keys for each in parts]), students)

    def __len__(self) -> int:
        return len(self.keys)

    def __contains__(self, key: object) -> bool:
        return key in self._index

    def key(self, row: int) -> StudentKey:
        return StudentKey(self.keys.item(row))

    def row(self, key: StudentKey) -> int:
        return int(self._index.get_loc(key))

    def rows(self, keys: Collection[int] | Integers) -> Integers:
        """Return each key's row, or `NOBODY`."""
        return self._index.get_indexer(keys if isinstance(keys, np.ndarray) else list(keys))

    def where(self, wanted: Flags) -> Register:
        rows = np.flatnonzero(wanted)
        return self if len(rows) == len(self) else Register(self.keys[rows], self.students.take(rows))

    def among(self, keys: Collection[int]) -> Register:
        return self.where(np.isin(self.keys, list(keys))) if keys else NO_STUDENTS

    def without(self, keys: Collection[int] | Integers) -> Register:
        return self.where(~np.isin(self.keys, keys if isinstance(keys, np.ndarray) else list(keys)))

    def distinct(self) -> Register:
        """Return the first row of each key."""
        return self.where(~self._index.duplicated())

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.keys)


NO_STUDENTS = Register(np.empty(0, np.int64), Students.of_ids(()))
