"""Remedies as the arguments of a Python call."""

from collections.abc import Iterator
from contextlib import contextmanager

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Remedy

ARGUMENTS = {
    Remedy.BLANKS_WRONG: 'blanks="wrong"',
    Remedy.BLANKS_MISSING: 'blanks="missing"',
    Remedy.BLANKS_SCATTERED: 'blanks="scattered"',
    Remedy.KEY_FILE: "key=path",
    Remedy.FORMS_SAME: 'forms="same"',
    Remedy.FORMS_FILE: "forms=path",
    Remedy.JOIN_STUDENTS: 'join="students"',
    Remedy.JOIN_QUESTIONS: 'join="questions"',
    Remedy.LAYOUT: "layout=name",
    Remedy.COLUMNS: "column={heading: role}",
    Remedy.FIELDS: 'fields="role=from-to,..."',
    Remedy.MAXIMA: 'maxima="highest", a number or a list',
    Remedy.IGNORE_TOTALS: 'totals="ignore"',
    Remedy.ABSENCE_CODE: "absent=code",
    Remedy.QMATRIX_SHEET: "qmatrix_sheet=name",
}


@contextmanager
def naming_arguments() -> Iterator[None]:
    """Add to the message of an `InputError` the arguments that would remedy it."""
    try:
        yield
    except InputError as error:
        error.args = (error.naming(ARGUMENTS),)
        raise
