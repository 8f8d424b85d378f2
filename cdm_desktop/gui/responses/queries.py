"""The card that asks what the files do not say, with the best guess filled in."""

import textwrap
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QVBoxLayout

from cdm_desktop.gui.widgets.controls import button, label, literal
from cdm_desktop.importing.responses.reading import Query

MOST_AT_ONCE = 12
LETTERS_IN_A_LINE = 38


class QueryCard(QFrame):
    answered = Signal(dict)
    """This carries the chosen value by each query's ID."""

    def __init__(self, queries: Sequence[Query]) -> None:
        """Ask the queries. Open ones wait for "Confirm", and one that has an answer changes at a click."""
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
            group = self._groups[query] = QButtonGroup(self)
            for number, (value, wording) in enumerate(query.options):
                option = QRadioButton(literal(textwrap.fill(wording, LETTERS_IN_A_LINE)))
                option.setChecked(value == (query.answer or query.guess))
                group.addButton(option, number)
                layout.addWidget(option)
            layout.addSpacing(6)
            if not self._open:
                group.idClicked.connect(self._answer)
        if self._open:
            layout.addWidget(button("Confirm", self._answer, primary=True))

    def _answer(self) -> None:
        checked = {query: group.checkedId() for query, group in self._groups.items()}
        values = {query: query.options[number][0] for query, number in checked.items() if number >= 0}
        self.answered.emit({query.id: value for query, value in values.items() if value != query.answer})
