"""Corrections to roles, fields and layout, kept for the next file with the same headers. No cell is kept."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QSettings

from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import TableChoices, signature
from cdm_desktop.jobs.intake.draft import Draft
from cdm_desktop.jobs.intake.reading import Corrections

GROUP = "corrections"


class RememberedChoices:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def recall(self) -> Corrections:
        corrections = {}
        for key in self._settings.allKeys():
            group, _, name = key.partition("/")
            if group == GROUP:
                corrected, _, text = str(self._settings.value(key)).partition(" ")
                with suppress(ValueError):
                    corrections[name] = corrected, TableChoices.from_json(text)
        return corrections

    def keep(self, draft: Draft) -> None:
        for table in draft.reading.tables:
            chosen = draft.source.choices.table(table.index)
            # Not the rows or maxima: the next test has other students, and its "Q1" may be worth more.
            lasting = replace(chosen, use=None, rows={}, maxima={}, cells=())
            if table.used and lasting != TableChoices():
                text = f"{signature(table.grid.header)} {lasting.to_json()}"
                self._settings.setValue(f"{GROUP}/{table.signature}", text)

    def forget(self, table: Table) -> None:
        self._settings.remove(f"{GROUP}/{table.signature}")
