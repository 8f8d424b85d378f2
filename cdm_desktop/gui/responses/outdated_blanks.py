"""The band that offers today's rule for blanks to a test that version 0.1.0 read."""

from cdm_desktop.domain.assessments.outdated_blanks import outdated_notices
from cdm_desktop.domain.assessments.responses import BlankRule, Responses
from cdm_desktop.domain.notices import Notice
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.strips import Strip
from cdm_desktop.gui.widgets.controls import OfferBar
from cdm_desktop.reports.notices import sentence

OUTCOME = "If you change that, diagnose the test again."


class OutdatedBlanksStrip(Strip):
    """It stands above every step, since an old project opens on its results."""

    def __init__(self, services: WindowServices) -> None:
        super().__init__("notice")
        self._services, self._offers = services, OfferBar()
        self._seen: Responses | None = None
        self._job: Job | None = None
        self.row.addWidget(self._offers)
        services.document.changed.connect(self._follow_document)

    def _follow_document(self) -> None:
        responses = self._services.document.test.assessment.responses
        if responses is self._seen:
            return
        self._seen = responses
        self.hide()
        if self._job:
            self._job.cancel.set()
            self._job = None
        if responses and responses.blanks is BlankRule.OUTDATED:
            self._job = Job("Looking at the blanks", lambda _: outdated_notices(responses), self._tell)
            self._services.runner.start_quietly(self._job)

    def _tell(self, notices: tuple[Notice, ...]) -> None:
        for notice in notices:
            self.text.setText(f"{sentence(notice)} {OUTCOME}")
            self._offers.fill(self._services.remedies.offers(notice.remedies), self.text.text())
            self.show()
