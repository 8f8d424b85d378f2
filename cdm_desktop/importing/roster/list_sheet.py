"""One sheet of a class list, and what its columns hold."""

import re
from dataclasses import dataclass
from functools import cached_property

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.headed_grid import HeadedGrid, below_headings
from cdm_desktop.importing.mapping.arranged_grid import SAMPLE_ROWS
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.known_headings import heads_questions, role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.mapping.student_columns import student_roles
from cdm_desktop.importing.vocabulary.headings import keyword

LANGUAGE = "(home|family|preferred|report|first|primary)?(language|lang)(code|spoken|athome)?"
COMMENT = "comment|comentario|评语"
# These would pass for the child's own ID, name or class.
_NOT_THE_CHILDS = re.compile(
    f"^{LANGUAGE}$|{COMMENT}|parent|guardian|carer|mother|father|contact|tutor|teacher|phone|mobile|^tel"
    "|电话|家长|zip|post(al)?code|town|city|street|birth|password|locker|room|seat"
)
_GUESSED = (*IDENTIFYING, Role.CLASS)


@dataclass(frozen=True, eq=False)
class ListSheet(HeadedGrid):
    @classmethod
    def of(cls, grid: Grid) -> ListSheet:
        return cls(grid, below_headings(grid, lambda text: role_of(text) in IDENTIFYING).top)

    @cached_property
    def filled(self) -> dict[int, Column]:
        """Return the columns that hold anything below their headings, by their places."""
        filled = (at for at in self.columns if any(self.under(at)))
        return {at: Column(self.headings[at], self.under(at)[:SAMPLE_ROWS].tolist()) for at in filled}

    @cached_property
    def roles(self) -> dict[int, Role]:
        columns = list(self.filled.values())
        settled = {
            at: Role.OTHER
            for at, column in enumerate(columns)
            if column.role is None and _NOT_THE_CHILDS.search(keyword(column.heading))
        }
        return dict(zip(self.filled, student_roles(columns, settled), strict=True))

    def having(self, *roles: Role) -> list[int]:
        """Return the columns with these roles, in the roles' order."""
        return [at for role in roles for at, own in self.roles.items() if own is role]

    @property
    def id_columns(self) -> list[int]:
        """Return the columns that may hold the IDs, the likeliest first. "Student" may hold names instead."""
        coded = [at for at in self.having(Role.STUDENT) if self.filled[at].mostly(re.compile(r"\d").search)]
        return self.having(Role.ID) + coded

    @property
    def guessed(self) -> list[int]:
        """Return the columns whose cells, and not their headings, say that they describe the students."""
        return [at for at, role in self.roles.items() if role in _GUESSED and self.filled[at].role is None]

    @property
    def has_known_headings(self) -> bool:
        return bool(len(self.rows) and IDENTIFYING & set(map(role_of, self.headings)))

    @property
    def looks_like_a_list(self) -> bool:
        """Return whether it has IDs or addresses beside names, under headings that are no child's."""
        known = self.having(Role.ID, Role.EMAIL)
        headed = not any(
            re.search(r"[\d@]", self.headings[at]) or heads_questions(self.headings[at]) for at in known
        )
        return bool(known and headed and self.having(Role.NAME, Role.FIRST_NAME))
