"""What went out of the office: each export, and what it told each family."""

import datetime
from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.letterhead import Letterhead

CELL = np.dtype(
    [("state", "i1"), ("by_teacher", "?"), ("right", "<f4"), ("asked", "<i4"), ("put_down", "<i4")]
)
"""What a page says of one skill."""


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
    """What it said of each skill, as the bytes of an array (the export's skills,) of `CELL`."""
    details: int
    """A checksum of the heading: the test, and who the child is."""
    advice: int
    """A checksum of the rest: next steps, notes and the teacher's words."""
    corrected: bool
