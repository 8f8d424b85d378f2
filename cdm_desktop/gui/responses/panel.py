"""The panel beside the responses: their faults, queries and notices, and the rules of reading them."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QScrollArea, QVBoxLayout, QWidget

from cdm_desktop.domain.notices import Notice, Remedy, Weight
from cdm_desktop.gui.responses.importer import Importer
from cdm_desktop.gui.responses.notice_list import NoticeList
from cdm_desktop.gui.responses.queries import QueryCard
from cdm_desktop.gui.responses.wording import Line, fault_lines
from cdm_desktop.gui.shell.remedies import OPEN_KEY, USE_LIST, USE_SHEET
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.students.class_question import ClassDialog
from cdm_desktop.gui.widgets.code_page import CodePageChooser
from cdm_desktop.gui.widgets.controls import ChoiceBox, OfferBar, Offers, button, captioned
from cdm_desktop.gui.widgets.fault_list import FaultList
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reading import Query
from cdm_desktop.jobs.intake.draft import BY_HAND, QMATRIX, Draft, Source

BLANKS = {
    "as the file suggests": None,
    "not given": "missing",
    "wrong if scattered": "scattered",
    "wrong": "wrong",
}
ATTEMPTS = {"the first attempt": "first", "the last attempt": "last", "the best attempt": "best"}
TAKING_BACK = {
    "key": "Remove the key",
    "layout": "Choose the layout again",
    "maxima": "Ask about the maxima again",
    "totals": "Check the totals again",
}
"""These are the buttons that clear a field of `Choices`."""
MOST_JOINS_SHOWN = 2


class Panel(QScrollArea):
    pairing_wanted = Signal()

    def __init__(
        self, importer: Importer, services: WindowServices, dialogs: Mapping[Remedy, Offers]
    ) -> None:
        """`dialogs` has the buttons for those remedies that are worked out on the table itself."""
        super().__init__(widgetResizable=True)
        self._importer, self._services, self._dialogs = importer, services, dialogs
        self.setFixedWidth(self.fontMetrics().averageCharWidth() * 44 + 30)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.faults, self._remedies = FaultList(), OfferBar()
        self.warnings, self.notices = NoticeList("To look at", "question"), NoticeList("How it was read")
        self.blanks = ChoiceBox("An empty cell is", BLANKS, lambda rule: self._choose(blanks=rule))
        self.attempt = ChoiceBox("Of retakes, count", ATTEMPTS, lambda rule: self._choose(attempt=rule))
        self._blanks = captioned("An empty cell is", self.blanks)
        self._attempt = captioned("Of retakes, count", self.attempt)
        self.absent = QLineEdit(placeholderText="such as X; ill")
        self.absent.editingFinished.connect(self._name_absences)
        self._absent = captioned("Codes for absent", self.absent)
        self._taking_back = OfferBar()
        self._forget = button("Forget those corrections", importer.forget)
        self._unfold = button("Change how files were joined", self._show_joins)
        self.code_page = CodePageChooser()
        self.code_page.chosen.connect(lambda codec: self._choose(encoding=codec))
        self._joins_wanted = False
        self._cards: list[QueryCard] = []

        self.setWidget(inside := QWidget())
        self._column = QVBoxLayout(inside)
        self._column.setContentsMargins(6, 0, 0, 0)
        self._column.setSpacing(10)
        controls = self._remedies, self.warnings, self._taking_back, self._blanks, self._attempt, self._absent
        for part in (self.faults, self.code_page, *controls, self.notices, self._forget, self._unfold):
            self._column.addWidget(part)
        self._column.addStretch(1)

    def fill(self, draft: Draft | None) -> None:
        """Show the faults, queries and rules of the open files. With no draft there are none."""
        self.faults.fill(fault_lines(draft) if draft else ())
        self.code_page.fill(draft.decoded if draft else ())
        self._show_queries(draft)

        source, tables = (draft.source, draft.reading.tables) if draft else (Source(), ())
        choices, roles = source.choices, {c.role for table in tables if table.used for c in table.columns}
        remedies = [remedy for fault in draft.faults for remedy in fault.remedies] if draft else []
        if choices.key is None and Role.ANSWER in roles and Role.SCORE not in roles:
            remedies.append(Remedy.KEY_FILE)
        self._remedies.fill(self._offers(remedies, choices))
        made = (field for field in TAKING_BACK if getattr(choices, field) is not None)
        offers: Offers = {TAKING_BACK[field]: partial(self._choose, **{field: None}) for field in made}
        if any(table.maxima for table in choices.tables.values()):
            offers["Forget the typed maxima"] = self._forget_maxima
        self._taking_back.fill(offers)
        self._absent.setVisible(draft is not None)
        self.absent.setText("; ".join(choices.absent))
        self._forget.setVisible(bool(source.recalled))
        responses = draft.reading.responses if draft else None
        gaps = responses is not None and responses.gaps is not None and bool(responses.gaps.any())
        self._blanks.setVisible(gaps or choices.blanks is not None)
        self.blanks.show_value(choices.blanks)
        ordered = bool(roles & {Role.DATE, Role.ATTEMPT, Role.QUESTION})
        self._attempt.setVisible(ordered or choices.attempt != "first")
        self.attempt.show_value(choices.attempt)

    def show_notices(self, draft: Draft | None, lines: Sequence[Line]) -> None:
        """Set warnings and questions apart from remarks, and give each the controls of its remedies."""
        weighty: list[tuple[str, Offers]] = []
        remarks: list[tuple[str, Offers]] = []
        for notice, text in lines:
            offers: Offers = {}
            if notice:
                choices = draft.source.choices if draft and draft.gave(notice) else None
                offers = self._offers(notice.remedies, choices)
                if offers.keys() & {USE_LIST, USE_SHEET}:
                    offers["Show both classes…"] = partial(self._show_classes, notice)
            (weighty if notice and notice.weight > Weight.REMARK else remarks).append((text, offers))
        self.warnings.fill(weighty)
        self.notices.fill(remarks)

    def _offers(self, remedies: Sequence[Remedy], choices: Choices | None) -> Offers:
        """Return the remedies' buttons. `choices` is None if the files that they concern are not open."""
        plain = [each for each in remedies if each not in self._dialogs]
        offers = self._services.remedies.offers(plain, choices, self._choose)
        return offers | self._dialogs_for(remedies) if choices else offers

    def _dialogs_for(self, remedies: Sequence[Remedy]) -> Offers:
        return {words: action for each in remedies for words, action in self._dialogs.get(each, {}).items()}

    def _other_ways(self, query: Query) -> Offers:
        """Return the buttons that settle a query by other means than its options."""
        offers, draft = self._dialogs_for(query.remedies), self._importer.draft
        if query.id == "maxima" and draft and not (draft.source.choices.key or draft.faults):
            # Options numbered 1 to 4 look like scores until there is a key.
            keys = self._offers([Remedy.KEY_FILE], draft.source.choices)
            offers["They are answers: open a key…"] = keys[OPEN_KEY]
        return offers

    def _show_classes(self, notice: Notice) -> None:
        ClassDialog(self._services, self._services.document.test, np.array(notice.students), self).open()

    def _show_queries(self, draft: Draft | None) -> None:
        for card in self._cards:
            self._column.removeWidget(card)
            card.hide()
            card.deleteLater()
        self._cards = []
        queries = draft.queries if draft else ()
        joins = {query for query in queries if query.id.startswith("join:") and query.answer}
        folded = joins if len(joins) > MOST_JOINS_SHOWN and not self._joins_wanted else set()
        self._unfold.setVisible(bool(folded))
        # A query with one option has nothing to switch to. Once answered, a button takes it back.
        queries = tuple(q for q in queries if q not in folded and not (q.answer and len(q.options) == 1))
        for is_open in (True, False):
            if these := [query for query in queries if (query.answer is None) == is_open]:
                self._cards.append(card := QueryCard(these, self._other_ways))
                card.answered.connect(self._answer)
                # Faults come first, since a key that one asks for may settle a query too.
                place = self._column.indexOf(self._remedies) + 1 if draft and draft.faults else 0
                self._column.insertWidget(place if is_open else self._column.count() - 1, card)

    def _show_joins(self) -> None:
        self._joins_wanted = True
        self._show_queries(self._importer.draft)

    def _answer(self, answers: dict[str, str]) -> None:
        if answers.get(QMATRIX) == BY_HAND:
            self.pairing_wanted.emit()
            return
        forms: dict[str, Any] = {}
        if (order := answers.pop("forms", None)) in ("same", "before"):
            forms = {"forms": order}
        elif order:
            if not (
                paths := self._services.chooser.existing("Open the map of each question's place on each form")
            ):
                self._importer.changed.emit()
                return
            forms = {"forms": paths[0]}

        def change(source: Source) -> Source:
            for query, value in answers.items():
                source = source.answering(query, value)
            return source.choosing(**forms)

        if answers or forms:
            self._importer.change("Settle how to read the responses", change)

    def _name_absences(self) -> None:
        if self.absent.isModified():
            self.absent.setModified(False)
            codes = map(str.strip, re.split("[;,]", self.absent.text()))
            self._choose(absent=tuple(dict.fromkeys(filter(None, codes))))

    def _forget_maxima(self) -> None:
        self._importer.change(
            "Forget the maxima", lambda source: source.with_tables(source.choices.tables, maxima={})
        )

    def _choose(self, **changes: Any) -> None:
        self._importer.change("Change how responses are read", lambda source: source.choosing(**changes))
