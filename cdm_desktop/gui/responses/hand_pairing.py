"""Pairing by hand, where the Q-matrix is in the project and the responses are still waiting."""

from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QWidget

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.gui.responses.importer import Importer
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.skills.pairing_dialog import PairingDialog
from cdm_desktop.importing.qmatrix.pairing import pair
from cdm_desktop.importing.qmatrix.reader import Blueprint
from cdm_desktop.jobs.load import UnpairedBlueprintError


class WaitingPairs(PairingDialog):
    def __init__(
        self,
        services: WindowServices,
        importer: Importer,
        responses: Responses,
        qmatrix: QMatrix,
        parent: QWidget,
    ) -> None:
        reason = "The responses and the Q-matrix name their questions differently."
        super().__init__(services, responses, UnpairedBlueprintError(reason, Blueprint(qmatrix, {})), parent)
        self._importer, self._responses = importer, responses

    def _offer_new_test(self, answers: QHBoxLayout) -> None:
        """Offer nothing, since the user has just said that this is the same test."""

    def _use(self) -> None:
        rows, left_out = dict(self._rows), set(self._left_out)
        try:
            pair(self._responses, self._qmatrix, rows, left_out)
        except InputError as error:
            self.faults.show_refusal(error)
        else:
            self._importer.change(
                "Pair the questions", lambda source: replace(source, pairs=rows, left_out=frozenset(left_out))
            )
            self.accept()
