"""Remedies as the options of a command."""

from typing import TYPE_CHECKING

from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.notices import Notice, Remedy

if TYPE_CHECKING:
    from cdm_desktop.domain.students.details import Students

OPTIONS = {
    Remedy.BLANKS_WRONG: "--blanks wrong",
    Remedy.BLANKS_MISSING: "--blanks missing",
    Remedy.BLANKS_SCATTERED: "--blanks scattered",
    Remedy.KEY_FILE: "--key FILE",
    Remedy.FORMS_SAME: "--forms same",
    Remedy.FORMS_FILE: "--forms FILE",
    Remedy.JOIN_STUDENTS: "--join students",
    Remedy.JOIN_QUESTIONS: "--join questions",
    Remedy.OTHER_ATTEMPT: "--attempt first|last|best",
    Remedy.LAYOUT: "--layout NAME",
    Remedy.COLUMNS: "--column HEADING=ROLE",
    Remedy.FIELDS: "--fields ROLE=FROM-TO,...",
    Remedy.MAXIMA: "--maxima 1,2,4 or --maxima highest",
    Remedy.IGNORE_TOTALS: "--totals ignore",
    Remedy.ABSENCE_CODE: "--absent CODE",
    Remedy.QMATRIX_SHEET: "--qmatrix-sheet NAME",
    Remedy.USE_SHEET_CLASSES: "--classes sheet",
    Remedy.ACCEPT_KEYS: "--accept-keys",
}
_IN_WINDOW = {
    Remedy.SETTLE_STUDENTS: "Correct the file, or open the project in the window and choose Match students.",
    Remedy.RECOUNT_BLANKS: "Open the project in the window to count them as wrong, or to keep them so.",
}
"""The other remedies that need the window go unmentioned."""


def refusal_text(error: InputError) -> str:
    return error.naming(OPTIONS)


def notice_line(notice: Notice, students: Students) -> str:
    """Return the notice's sentence, followed by the options that would change what it tells of."""
    from cdm_desktop.reports.notices import sentence  # here, so that --help does not wait for numpy

    text, options = sentence(notice, students), [OPTIONS[each] for each in notice.remedies if each in OPTIONS]
    parts = [text, *(_IN_WINDOW[each] for each in notice.remedies if each in _IN_WINDOW)]
    return " ".join([*parts, f"To change this, give {listed(options, 'or')}."] if options else parts)
