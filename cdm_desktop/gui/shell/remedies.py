"""The controls that carry out the remedies of notices, faults and refusals."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.gui.widgets.choosers import Chooser
from cdm_desktop.gui.widgets.controls import Offers
from cdm_desktop.importing.responses.choices import Choices

OPEN_KEY, OPEN_MAP = "Open a key…", "Open a map of the forms…"
MATCH = "Match students…"
USE_LIST, USE_SHEET = "Use the class list's classes", "Use the responses' classes"

_OF_PROJECT = {
    Remedy.RECOUNT_BLANKS: "Count those blanks as wrong",
    Remedy.KEEP_BLANKS: "Keep them as not given",
    Remedy.USE_LIST_CLASSES: USE_LIST,
    Remedy.USE_SHEET_CLASSES: USE_SHEET,
    Remedy.SETTLE_STUDENTS: MATCH,
    Remedy.OPEN_CLASS_LIST: "Open the class list…",
    Remedy.ACCEPT_KEYS: "Review the findings",
}
_OF_READING: dict[Remedy, tuple[str, dict[str, Any]]] = {
    Remedy.BLANKS_WRONG: ("blanks", {"Count blanks as wrong": "wrong"}),
    Remedy.BLANKS_MISSING: ("blanks", {"Count blanks as not given": "missing"}),
    Remedy.BLANKS_SCATTERED: ("blanks", {"Count scattered blanks as wrong": "scattered"}),
    Remedy.KEY_FILE: ("key", {OPEN_KEY: None}),
    Remedy.FORMS_SAME: ("forms", {"The forms have one order": "same"}),
    Remedy.FORMS_FILE: ("forms", {OPEN_MAP: None}),
    Remedy.JOIN_STUDENTS: ("join", {"Join as more students": "students"}),
    Remedy.JOIN_QUESTIONS: ("join", {"Join as more questions": "questions"}),
    Remedy.MAXIMA: ("maxima", {"Take the highest scores as maxima": "highest"}),
    Remedy.IGNORE_TOTALS: ("totals", {"Go on in spite of the totals": "ignore"}),
    Remedy.OTHER_ATTEMPT: (
        "attempt",
        {f"Count the {each} attempt": each for each in ("first", "last", "best")},
    ),
}
"""Each remedy sets a field of `Choices`, with a button for each value. None stands for a file to ask for."""
ON_THE_TABLE = frozenset({Remedy.LAYOUT, Remedy.COLUMNS, Remedy.FIELDS, Remedy.ABSENCE_CODE})
"""These need the file's cells in view, so only the Responses step has controls for them."""


class Remedies(QObject):
    offered = Signal(str, object)
    """A refusal is to be shown: this carries its message and its `Offers`."""

    def __init__(self, parent: QObject, chooser: Chooser) -> None:
        super().__init__(parent)
        self._chooser = chooser
        self.actions: dict[Remedy, Callable[[], object]] = {}
        """The window puts here what it does for each remedy that needs no new reading."""

    def offers(
        self,
        remedies: Iterable[Remedy],
        choices: Choices | None = None,
        read_again: Callable[..., object] | None = None,
    ) -> Offers:
        """Return the remedies' controls. Those of reading need the files' `choices`, and `read_again`.

        `read_again` is called with the changed field of `Choices` as a keyword.
        """
        offers: Offers = {}
        for remedy in remedies:
            if remedy in _OF_PROJECT:
                offers[_OF_PROJECT[remedy]] = self.actions[remedy]
            elif choices and read_again and remedy in _OF_READING:
                field, values = _OF_READING[remedy]
                for words, value in values.items():
                    if value is None or value != getattr(choices, field):
                        offers[words] = partial(self._choose, read_again, words, field, value)
        return offers

    def report(
        self,
        refusal: InputError,
        choices: Choices | None = None,
        read_again: Callable[..., object] | None = None,
    ) -> None:
        """Show a refusal above the page, with the controls that `offers` gives for its remedies."""
        message = str(refusal)
        if ON_THE_TABLE.intersection(refusal.remedies):
            message += " To do so, open the file in Responses first."
        self.offered.emit(message, self.offers(refusal.remedies, choices, read_again))

    def _choose(self, read_again: Callable[..., object], words: str, field: str, value: object) -> None:
        for chosen in [value] if value else self._chooser.existing(words.removesuffix("…")):
            read_again(**{field: chosen})
