"""The card that asks what the files do not say, with the best guess filled in."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QVBoxLayout

from cdm_desktop.gui.widgets.controls import OfferBar, Offers, button, label, literal
from cdm_desktop.importing.responses.reading import Query

MOST_AT_ONCE = 12
LETTERS_IN_A_LINE = 38


class QueryCard(QFrame):
    answered = Signal(dict)
    """This carries the chosen value by each query's ID."""

    def __init__(self, queries: Sequence[Query], further: Callable[[Query], Offers]) -> None:
        """Ask the queries. Open ones wait for "Confirm", and one that has an answer changes at a click.

        `further` gives the buttons for other ways to settle an open query than by its options.
        """
        super().__init__()
        self._groups: dict[Query, QButtonGroup] = {}
        self._open = any(query.answer is None for query in queries)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(*[12 if self._open else 0] * 4)
        if self._open:
            self.setProperty("role", "question")
            more = f" ({MOST_AT_ONCE} of {len(queries):,})" if len(queries) > MOST_AT_ONCE else ""
            layout.addWidget(label(f"Please check{more}", "strong"))
        else:
            layout.addWidget(label("Settled, unless you change it", "strong"))
        for query in queries[:MOST_AT_ONCE]:
            layout.addWidget(label(query.text))
            offers = further(query) if self._open else {}
            if len(query.options) == 1:  # One option is no choice, so it is not filled in for "Confirm".
                ((value, wording),) = query.options
                offers = offers | {_wrapped(wording): partial(self.answered.emit, {query.id: value})}
            else:
                self._add_options(query, layout)
            layout.addWidget(bar := OfferBar())
            bar.fill(offers, query.text)
            layout.addSpacing(6)
        if self._open and self._groups:
            layout.addWidget(button("Confirm", self._answer, primary=True))

    def _add_options(self, query: Query, layout: QVBoxLayout) -> None:
        group = self._groups[query] = QButtonGroup(self)
        for number, (value, wording) in enumerate(query.options):
            option = QRadioButton(_wrapped(wording))
            option.setChecked(value == (query.answer or query.guess))
            group.addButton(option, number)
            layout.addWidget(option)
        if not self._open:
            group.idClicked.connect(self._answer)

    def _answer(self) -> None:
        checked = {query: group.checkedId() for query, group in self._groups.items()}
        values = {query: query.options[number][0] for query, number in checked.items() if number >= 0}
        self.answered.emit({query.id: value for query, value in values.items() if value != query.answer})


def _wrapped(wording: str) -> str:
    return literal(textwrap.fill(wording, LETTERS_IN_A_LINE))
