"""What went out of the office: each export, and what it told each family."""

import datetime
from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.letterhead import Letterhead

FIRST_RULE, RULE = 1, 2
"""The rules by which a page's states were decided: the first release's, and today's."""
_VERDICT = [("state", "i1"), ("by_teacher", "?"), ("earned", "<f4")]
CELLS = {
    FIRST_RULE: np.dtype([*_VERDICT, ("questions", "<i4"), ("excused", "<i4")]),
    RULE: np.dtype([*_VERDICT, ("out_of", "<f4"), ("blank", "<i4"), ("not_reached", "<i4")]),
}
"""What a page says of one skill, under each rule."""


@dataclass(frozen=True)
class Export:
    """One writing or printing of reports. It holds nothing of any child."""

    when: datetime.datetime
    printed: bool
    readers: tuple[str, ...]
    """Whom it was for, among "office", "schools", "teachers" and "families"."""
    skills: tuple[str, ...]
    """The skills' names as they were printed."""
    letterhead: Letterhead
    one_language: bool


@dataclass(frozen=True)
class SentPage:
    student: StudentKey
    export: int
    """The place of its export among the test's exports."""
    verdicts: bytes
    """What it said of each skill, as the bytes of an array (the export's skills,) of its rule's `CELLS`."""
    details: int
    """A checksum of the heading: the test, and who the child is."""
    advice: int
    """A checksum of the rest: next steps, notes and the teacher's words."""
    corrected: bool
    rule: int = RULE
