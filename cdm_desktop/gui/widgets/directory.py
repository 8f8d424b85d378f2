"""Finds and orders students, from lists that are made once and off the main thread."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.names import reading_order, unaccented
from cdm_desktop.domain.students.details import Students
from cdm_desktop.gui.widgets.tables import known_columns


class Directory:
    def __init__(self, students: Students, *, ranked: bool = True) -> None:
        columns = known_columns(students) if ranked else {}
        self.ranks = {title: _ranks(values) for title, values in columns.items()}
        """Under each column's title is an array (students,) of their places in that column's order."""
        self._texts = [unaccented(" ".join(who)) for who in zip(students.names, students.ids, strict=True)]

    def matching(self, search: str) -> Flags:
        """Return who (students,) has every word of the search in their name or ID."""
        found = np.ones(len(self._texts), bool)
        for word in unaccented(search).split():
            found &= np.fromiter((word in text for text in self._texts), bool, len(found))
        return found


def _ranks(values: tuple[str, ...]) -> Integers:
    place = {value: at for at, value in enumerate(sorted(dict.fromkeys(values), key=reading_order))}
    return np.fromiter(map(place.__getitem__, values), int, len(values))
