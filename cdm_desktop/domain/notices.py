"""Notices: what the program assumed, left out or needs to ask. `reports.notices` puts them into words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, StrEnum, auto

from cdm_desktop.domain.keys import NOBODY


class Weight(IntEnum):
    REMARK = 0
    """It says what was done, and needs no action."""
    WARNING = 1
    """A result may be wrong or missing unless somebody looks."""
    QUESTION = 2
    """A default is in use until the user chooses one of the remedies."""


class Remedy(Enum):
    """Something that the user can do about a notice or a refusal. Each door offers it in its own way."""

    BLANKS_WRONG = auto()
    BLANKS_MISSING = auto()
    BLANKS_SCATTERED = auto()
    KEY_FILE = auto()
    FORMS_SAME = auto()
    FORMS_FILE = auto()
    JOIN_STUDENTS = auto()
    JOIN_QUESTIONS = auto()
    OTHER_ATTEMPT = auto()
    LAYOUT = auto()
    COLUMNS = auto()
    FIELDS = auto()
    MAXIMA = auto()
    IGNORE_TOTALS = auto()
    ABSENCE_CODE = auto()
    QMATRIX_SHEET = auto()

    RECOUNT_BLANKS = auto()
    KEEP_BLANKS = auto()
    USE_LIST_CLASSES = auto()
    USE_SHEET_CLASSES = auto()
    SETTLE_STUDENTS = auto()
    OPEN_CLASS_LIST = auto()
    ACCEPT_KEYS = auto()


class NoticeKind(StrEnum):
    """Project files store a kind by its name."""

    # Of one table of responses.
    TABLE_LEFT_OUT = auto()
    LAYOUT_USED = auto()
    TURNED = auto()
    COLUMNS_LEFT_OUT = auto()
    ROWS_LEFT_OUT = auto()
    ROW_ASSUMED = auto()
    KEY_GIVES_MAXIMA = auto()
    NUMBERED = auto()
    READ_AS_RIGHT = auto()
    READ_AS_NOT_GIVEN = auto()
    PENALTIES_IGNORED = auto()
    MAXIMA_GUESSED = auto()
    NOT_HANDED_IN = auto()
    NOT_MARKED_YET = auto()
    PERHAPS_NOT_MARKED = auto()
    POLLS_LEFT_OUT = auto()
    REPEATED_ANSWERS = auto()
    REPEATED_ANSWERS_UNDATED = auto()
    KEY_FILE_UNUSED = auto()
    KEY_PAIRED_BY_PLACE = auto()
    FORMS_REORDERED = auto()
    TOTALS_AGREE = auto()
    TOTALS_DIFFER = auto()

    # Of joining tables and rows.
    FORMS_IN_ONE_ORDER = auto()
    JOINED_AS_STUDENTS = auto()
    JOINED_AS_QUESTIONS = auto()
    ANOTHER_TEST = auto()
    NAMES_UNDER_NEW_IDS = auto()
    QUESTIONS_RENAMED = auto()
    SAT_ONE_PART = auto()
    RETAKES_SET_ASIDE = auto()
    ABSENCE_REPLACED = auto()
    ADDRESS_SHARED = auto()

    # Of cells with no answer. `assessments.gaps` works these out, and they are never stored.
    ABSENT = auto()
    ABSENT_OR_NO_MARKS = auto()
    BLANKS_IN_BLOCKS = auto()
    BLANKS_IN_DRAW = auto()
    BLANKS_IRREGULAR = auto()
    BLANKS_UNMARKED = auto()
    BLANKS_OUTDATED = auto()
    CELLS_NOT_GIVEN = auto()
    BLANKS_WRONG = auto()
    BLANKS_NOT_GIVEN = auto()
    UNFINISHED_NOT_REACHED = auto()
    UNFINISHED_WRONG = auto()

    # Of a Q-matrix, and its pairing with the responses.
    QMATRIX_SHEET_CHOSEN = auto()
    QMATRIX_COLUMNS_LEFT_OUT = auto()
    QMATRIX_ROWS_LEFT_OUT = auto()
    COMMA_IN_SKILL = auto()
    SKILLS_NOT_ASSESSED = auto()
    PAIRED_BY_NUMBER = auto()
    PAIRED_BY_TEXT = auto()
    PAIRED_BY_PLACE = auto()
    PAIRED_BY_HAND = auto()
    UNANSWERED_LEFT_OUT = auto()
    UNANSWERED_KEPT = auto()

    # Of prerequisites and class lists.
    FIRST_IS_PREREQUISITE = auto()
    ROW_IS_PREREQUISITE = auto()
    COLUMN_IS_PREREQUISITE = auto()
    LIST_SHEET_LEFT_OUT = auto()
    LIST_ROWS_REPEATED = auto()
    COLUMNS_GUESSED = auto()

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
    KEY_CHANGED_ON_FORM = auto()
    FLIPPED = auto()
    LEFT_OUT_BY_CHOICE = auto()
    KEY_CHANGE_UNUSED = auto()
    ANSWERS_CORRECTED = auto()
    CORRECTION_UNUSED = auto()
    AMENDMENT_UNUSED = auto()
    STATUS_UNUSED = auto()
    JUDGEMENT_UNUSED = auto()
    LATE_STUDENTS = auto()

    # Of reports.
    NO_PAGE = auto()
    NO_PAGE_IN_CONFLICT = auto()
    PAGE_SAYS_UNFINISHED = auto()
    PAGE_WITHDRAWN = auto()
    LANGUAGE_UNKNOWN = auto()
    SKILLS_UNTRANSLATED = auto()
    EARLIER_TEST_LEFT_OUT = auto()

    # Of a project file of format 1, which stored sentences.
    STORED_SENTENCE = auto()


_WARNINGS = {
    NoticeKind.ROW_ASSUMED,
    NoticeKind.MAXIMA_GUESSED,
    NoticeKind.NOT_MARKED_YET,
    NoticeKind.PERHAPS_NOT_MARKED,
    NoticeKind.KEY_PAIRED_BY_PLACE,
    NoticeKind.TOTALS_DIFFER,
    NoticeKind.NAMES_UNDER_NEW_IDS,
    NoticeKind.SAT_ONE_PART,
    NoticeKind.ADDRESS_SHARED,
    NoticeKind.ABSENT_OR_NO_MARKS,
    NoticeKind.BLANKS_IRREGULAR,
    NoticeKind.QMATRIX_SHEET_CHOSEN,
    NoticeKind.COMMA_IN_SKILL,
    NoticeKind.PAIRED_BY_PLACE,
    NoticeKind.FIRST_IS_PREREQUISITE,
    NoticeKind.ROW_IS_PREREQUISITE,
    NoticeKind.COLUMN_IS_PREREQUISITE,
    NoticeKind.NOT_ON_LIST,
    NoticeKind.IN_CONFLICT,
    NoticeKind.HISTORY_UNCLEAR,
    NoticeKind.KEY_CHANGE_UNUSED,
    NoticeKind.CORRECTION_UNUSED,
    NoticeKind.AMENDMENT_UNUSED,
    NoticeKind.STATUS_UNUSED,
    NoticeKind.JUDGEMENT_UNUSED,
    NoticeKind.NO_PAGE_IN_CONFLICT,
    NoticeKind.PAGE_WITHDRAWN,
    NoticeKind.LANGUAGE_UNKNOWN,
    NoticeKind.EARLIER_TEST_LEFT_OUT,
}
_QUESTIONS = {NoticeKind.CLASSES_DIFFER, NoticeKind.BLANKS_OUTDATED}
_REMEDIES = {
    NoticeKind.MAXIMA_GUESSED: (Remedy.MAXIMA,),
    NoticeKind.REPEATED_ANSWERS: (Remedy.OTHER_ATTEMPT,),
    NoticeKind.REPEATED_ANSWERS_UNDATED: (Remedy.OTHER_ATTEMPT,),
    NoticeKind.RETAKES_SET_ASIDE: (Remedy.OTHER_ATTEMPT,),
    NoticeKind.FORMS_IN_ONE_ORDER: (Remedy.FORMS_FILE,),
    NoticeKind.BLANKS_IN_BLOCKS: (Remedy.BLANKS_WRONG,),
    NoticeKind.BLANKS_IN_DRAW: (Remedy.BLANKS_WRONG,),
    NoticeKind.BLANKS_IRREGULAR: (Remedy.BLANKS_SCATTERED, Remedy.BLANKS_WRONG),
    NoticeKind.BLANKS_OUTDATED: (Remedy.RECOUNT_BLANKS, Remedy.KEEP_BLANKS),
    NoticeKind.BLANKS_WRONG: (Remedy.BLANKS_MISSING,),
    NoticeKind.BLANKS_NOT_GIVEN: (Remedy.BLANKS_SCATTERED, Remedy.BLANKS_WRONG),
    NoticeKind.UNFINISHED_NOT_REACHED: (Remedy.BLANKS_WRONG, Remedy.BLANKS_MISSING),
    NoticeKind.UNFINISHED_WRONG: (Remedy.BLANKS_MISSING,),
    NoticeKind.NOT_ON_LIST: (Remedy.OPEN_CLASS_LIST,),
    NoticeKind.IN_CONFLICT: (Remedy.SETTLE_STUDENTS,),
    NoticeKind.NO_PAGE_IN_CONFLICT: (Remedy.SETTLE_STUDENTS,),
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
    """The addresses that it concerns in the first of those sources, such as "C7"."""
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

    def renumbered(self, new_row: Sequence[int]) -> Notice | None:
        """Return the notice for rows that have moved, or None if all of its students have gone."""
        students = tuple(new_row[row] for row in self.students if new_row[row] != NOBODY)
        return None if self.students and not students else replace(self, students=students)
