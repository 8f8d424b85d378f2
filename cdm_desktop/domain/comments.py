"""Teachers' comments for family pages."""

from dataclasses import dataclass

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.tags import Tag

MOST_LETTERS = 1_000


@dataclass(frozen=True)
class Comment:
    student: Tag
    text: str


def comment(student: Tag, text: str) -> Comment:
    if len(text) > MOST_LETTERS:
        raise InputError(
            f"The comment for {student.who.called} has {len(text):,} characters. "
            f"Shorten it to {MOST_LETTERS:,}."
        )
    return Comment(student, text)
