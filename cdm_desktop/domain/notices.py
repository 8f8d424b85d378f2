"""Notices: what the program assumed, left out or needs to ask. `reports.notices` puts them into words."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto


class Weight(IntEnum):
    REMARK = 0
    """It says what was done, and needs no action."""
    WARNING = 1
    """A result may be wrong or missing unless somebody looks."""
    QUESTION = 2
    """A default is in use until the user chooses one of the remedies."""


class Remedy(Enum):
    """Something that the user can do about a notice or a refusal. Each door offers it in its own way."""

    USE_LIST_CLASSES = auto()
    USE_SHEET_CLASSES = auto()
    SETTLE_STUDENTS = auto()
    OPEN_CLASS_LIST = auto()
    ACCEPT_KEYS = auto()


class NoticeKind(Enum):
    """Project files store a kind by its name."""

    # Of who the students are.
    NOT_ON_LIST = auto()
    ONLY_ON_LIST = auto()
    IN_CONFLICT = auto()
    HISTORY_UNCLEAR = auto()
    CLASSES_DIFFER = auto()
    LIST_CLASSES_USED = auto()
    SHEET_CLASSES_USED = auto()

    # Of staff's changes.
    KEY_CHANGED = auto()
    FLIPPED = auto()
    LEFT_OUT_BY_CHOICE = auto()
    KEY_CHANGE_UNUSED = auto()
    ANSWERS_CORRECTED = auto()
    CORRECTION_UNUSED = auto()
    AMENDMENT_UNUSED = auto()
    STATUS_UNUSED = auto()
    JUDGEMENT_UNUSED = auto()
    LATE_STUDENTS = auto()

    # Of a project file of format 1, which stored sentences.
    STORED_SENTENCE = auto()


_WARNINGS = {
    NoticeKind.NOT_ON_LIST,
    NoticeKind.IN_CONFLICT,
    NoticeKind.HISTORY_UNCLEAR,
    NoticeKind.KEY_CHANGE_UNUSED,
    NoticeKind.CORRECTION_UNUSED,
    NoticeKind.AMENDMENT_UNUSED,
    NoticeKind.STATUS_UNUSED,
    NoticeKind.JUDGEMENT_UNUSED,
}
_QUESTIONS = {NoticeKind.CLASSES_DIFFER}
_REMEDIES = {
    NoticeKind.NOT_ON_LIST: (Remedy.OPEN_CLASS_LIST,),
    NoticeKind.IN_CONFLICT: (Remedy.SETTLE_STUDENTS,),
    NoticeKind.HISTORY_UNCLEAR: (Remedy.SETTLE_STUDENTS,),
    NoticeKind.CLASSES_DIFFER: (Remedy.USE_LIST_CLASSES, Remedy.USE_SHEET_CLASSES),
    NoticeKind.LIST_CLASSES_USED: (Remedy.USE_SHEET_CLASSES,),
    NoticeKind.SHEET_CLASSES_USED: (Remedy.USE_LIST_CLASSES,),
}


@dataclass(frozen=True)
class Notice:
    kind: NoticeKind
    students: tuple[int, ...] = ()
    """Whom it concerns, as rows of the responses that carry it. A stored notice holds no child's name."""
    names: tuple[str, ...] = ()
    """The questions, skills or columns that it concerns."""
    sources: tuple[str, ...] = ()
    """The files or sheets that it concerns."""
    cells: tuple[str, ...] = ()
    """The addresses that it concerns in those sources, such as "C7"."""
    count: int = 0
    values: tuple[str, ...] = ()
    """Whatever else its sentence quotes, such as the accepted answers."""

    @property
    def weight(self) -> Weight:
        if self.kind in _QUESTIONS:
            return Weight.QUESTION
        return Weight.WARNING if self.kind in _WARNINGS else Weight.REMARK

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return _REMEDIES.get(self.kind, ())
