"""Step 5: pages and files to hand on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QTabWidget

from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, counted, listed
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.quality.status import CheckStatus
from cdm_desktop.gui.reports.keys import WrongKeys
from cdm_desktop.gui.reports.letterhead import LetterheadDialog, headed, remember
from cdm_desktop.gui.reports.options import Options
from cdm_desktop.gui.reports.preview import Contents, Preview, contents
from cdm_desktop.gui.reports.printer import choose_printer
from cdm_desktop.gui.reports.sent_record import SentRecordView
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.step import Step
from cdm_desktop.gui.widgets.choosers import Answer, ask
from cdm_desktop.gui.widgets.controls import button
from cdm_desktop.jobs.changes import Revision, sending
from cdm_desktop.jobs.export import export_workbook
from cdm_desktop.jobs.report import (
    Written,
    export_of,
    held_back,
    print_reports,
    replaces_others,
    write_reports,
)
from cdm_desktop.jobs.report_subject import folder_for
from cdm_desktop.jobs.unchecked import attempt_checks
from cdm_desktop.pages.lettering import prepare_drawing
from cdm_desktop.pages.report_pages import ReportPages
from cdm_desktop.reports.notices import sentences
from cdm_desktop.reports.order import Order

_SENT = "What was sent"
_ANOTHER_TEST = (
    "This folder holds the reports of another test or project, and they will stay as they are. "
    "Write the new ones in a folder of their own?\n\n{}"
)
_UNCHANGED = "Cancelled. The folder is as it was."
_REPLACES = "The reports that you chose will replace all the earlier ones in this folder. Go on?"


@dataclass(frozen=True)
class _Outcome:
    """How the last writing or printing went, and the test as that left it."""

    assessment: Assessment
    message: str
    whole: bool


class ReportsStep(Step):
    title = "Reports"
    purpose = "For the office, each school, each teacher and every family."

    def __init__(self, services: WindowServices, settings: QSettings) -> None:
        super().__init__(services)
        self._settings = settings
        self._sent: _Outcome | None = None
        self._folder: Path | None = None
        self._report_pages: ReportPages | None = None
        self._preparing: Job | None = None
        self.options, self.preview = Options(), Preview(services)
        self.keys = WrongKeys(services.checker, lambda: services.remedies.actions[Remedy.ACCEPT_KEYS]())
        self._open_folder = button("Show the folder", self._show_folder)
        self._print_button = button("Print…", self._print)
        self._write_button = button("Write the files…", self._write, primary=True)
        self.tools.addWidget(button("School details…", self._edit_letterhead))
        self.tools.addWidget(button("Export the workbook…", self._export))
        for action in (self._open_folder, self._print_button, self._write_button):
            self._onward_row.addWidget(action)
        self.sent_record = SentRecordView(self._write_changed, self._print_changed)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.preview, "Preview")
        self.tabs.addTab(self.sent_record, _SENT)
        halves = QHBoxLayout()
        halves.setSpacing(10)
        halves.addWidget(self.options)
        halves.addWidget(self.tabs, 1)
        self.body.addWidget(self.keys)
        self.body.addLayout(halves, 1)
        self.body.addWidget(CheckStatus(services.checker))
        self.sent_record.new_rule.toggled.connect(self._enable)
        self.options.changed.connect(self._follow_order)
        self.options.language_chosen.connect(
            lambda code: self._set(replace(self._headed.project.letterhead, language=code))
        )
        for signal in (services.checker.changed, services.runner.busy_changed, self.preview.kind_changed):
            signal.connect(self._enable)

    def is_done(self, test: AssessmentView) -> bool:
        return bool((outcome := self._outcome(test)) and outcome.whole)

    def _outcome(self, test: AssessmentView) -> _Outcome | None:
        return (
            self._sent if self._sent and not test.stale and self._sent.assessment is test.assessment else None
        )

    def draw(self, test: AssessmentView) -> None:
        self._report_pages = None
        self._prepare(None)
        try:
            test.current_diagnosis()
        except InputError as refusal:
            self.show_waiting("There is nothing to report yet", str(refusal))
            return
        prepare_drawing()
        self.services.checker.offer()
        shown = self._headed
        self._prepare(Job("Preparing the reports", lambda _: ReportPages(shown), self._offer))
        outcome = self._outcome(test)
        self._open_folder.setVisible(bool(outcome and self._folder))
        self.show_body(outcome.message if outcome else "")

    @property
    def _headed(self) -> AssessmentView:
        return headed(self.services.document.test, self._settings)

    def _prepare(self, job: Job | None) -> None:
        if self._preparing:
            self._preparing.cancel.set()
        self._preparing = job
        if job:
            self.services.runner.start_quietly(job)
        self._enable()

    def _offer(self, report_pages: ReportPages) -> None:
        self._report_pages = report_pages
        self.options.offer(report_pages.test, report_pages.classes, report_pages.languages)
        self._follow_order()

    def _follow_order(self) -> None:
        if report_pages := self._report_pages:
            order = self.options.order

            def show(found: Contents) -> None:
                students = report_pages.test.assessment.enrolment.students
                said = (*found.held.sentences, *sentences(found.notices, students))
                self.options.notices.setText("\n\n".join(said))
                remedies = (remedy for notice in found.notices for remedy in notice.remedies)
                self.options.offers.fill(self.services.remedies.offers(remedies))
                self.preview.present(found)
                self.sent_record.present(report_pages.ledger)
                listed_there = self.sent_record.outstanding + len(report_pages.ledger.lost)
                self.tabs.setTabText(1, f"{_SENT} ({listed_there:,} to see to)" if listed_there else _SENT)
                self._enable()

            self._prepare(Job("Preparing the reports", partial(contents, report_pages, order), show))

    def _enable(self) -> None:
        order, wrong_keys = self.options.order, self.services.checker.wrong_keys or ()

        def possible(order: Order) -> bool:
            ready = self._report_pages is not None and not self.services.runner.busy
            return ready and not held_back(order, wrong_keys)

        anything = order.office or order.schools or order.classes or order.families
        self._write_button.setEnabled(anything and possible(order))
        self._print_button.setEnabled(possible(Order(families=self.preview.of_family)))
        sent = bool(self.services.document.test.assessment.sent)
        self.sent_record.write_button.setEnabled(sent and possible(self._changes))
        to_print = self.sent_record.outstanding > 0 or self._changes.new_rule
        self.sent_record.print_button.setEnabled(to_print and possible(self._changes))
        self._print_button.setText(f"Print {'family' if self.preview.of_family else 'class'} pages…")

    def _edit_letterhead(self) -> None:
        dialog = LetterheadDialog(self._headed.project.letterhead, self.services.chooser, self)
        dialog.accepted.connect(lambda: self._set(dialog.chosen))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _set(self, letterhead: Letterhead) -> None:
        remember(self._settings, letterhead)
        document = self.services.document
        if letterhead != document.project.letterhead:
            changed = document.test.within(replace(document.project, letterhead=letterhead))
            document.edit("Change the letterhead", changed, shown_here=True)
        else:
            self.redraw()  # the wording files may have been edited

    def _write(self) -> None:
        self._choose_folder("Choose a folder for the reports", self.options.order)

    def _write_changed(self) -> None:
        self._choose_folder("Choose the folder of the earlier reports, or a new one", self._changes)

    def _choose_folder(self, title: str, order: Order) -> None:
        if (chosen := self.services.chooser.folder(title)) is None:
            return
        test = self.services.document.test

        def look(task: Task) -> tuple[Path, bool]:
            return (folder := folder_for(test, chosen, task)), replaces_others(order, folder)

        def agreed(question: str, default: Answer) -> bool:
            return ask(self, question, Answer.Yes | Answer.No, default) == Answer.Yes

        def confirm(found: tuple[Path, bool]) -> None:
            folder, replaces = found
            if self.services.document.test is not test:
                return  # The order's rows may no longer be the same children.
            if folder != chosen and not agreed(_ANOTHER_TEST.format(folder), Answer.Yes):
                return
            if not replaces or agreed(_REPLACES, Answer.No):
                self._write_into(folder, order)

        self._start(Job("Looking at the folder", look, confirm, urgent=True), _UNCHANGED)

    @property
    def _changes(self) -> Order:
        """Return the order for every changed or unsent page, whichever class is chosen."""
        new_rule = self.sent_record.new_rule.isChecked()
        return Order(one_language=self.options.order.one_language, changed=True, new_rule=new_rule)

    def _write_into(self, folder: Path, order: Order) -> None:
        shown, workers, checks = self._headed, self.services.workers, self.services.checker.checks

        def write(task: Task) -> tuple[Written, str]:
            written = write_reports(shown, folder, workers, task, order, checks)
            wrote = f"Wrote {counted(written.files, 'file')} in {folder}"
            if written.set_aside:
                wrote += f"\nEarlier reports are kept in {written.set_aside}."
            return written, wrote if written.export else "There was nothing to write"

        self._send("Writing the reports", write, folder, _UNCHANGED)

    def _print(self) -> None:
        self._print_order(replace(self.options.order, families=self.preview.of_family))

    def _print_changed(self) -> None:
        self._print_order(self._changes)

    def _print_order(self, order: Order) -> None:
        shown = self._headed
        if printer := choose_printer(self, shown.project.letterhead.paper):
            self._send(
                "Printing",
                lambda task: (print_reports(shown, printer, task, order), "Sent to the printer"),
                None,
                "Cancelled. Nothing went to the printer.",
            )

    def _send(
        self, title: str, send: Callable[[Task], tuple[Written, str]], folder: Path | None, stopped: str
    ) -> None:
        """Run work that returns what it sent and a message for the user, and put that on record."""
        document, test = self.services.document, self.services.document.test

        def work(task: Task) -> tuple[Written, Revision | None, str]:
            written, message = send(task)
            return written, sending(test, written.export, written.pages) if written.export else None, message

        def done(result: tuple[Written, Revision | None, str]) -> None:
            written, revision, message = result
            unchanged = (now := document.find(test)) and now.assessment is test.assessment
            if revision:
                name = "Send family pages" if written.pages else "Send reports"
                self.services.reviser.apply(name, revision, shown_here=True)
            now = document.find(test) if unchanged else None
            whole = not (written.cut_short or written.held.sentences)
            said = "\n".join(filter(None, (written.cut_short or message, written.held.summary)))
            self._sent = _Outcome(now.assessment, f"✓ {said}" if whole else said, whole) if now else None
            self._folder = folder
            self.redraw()
            self.finished.emit()

        self._start(Job(title, work, done, irreversible=True), stopped)

    def _start(self, job: Job, stopped: str) -> None:
        """Start a job, and show `stopped` if the user cancels it."""

        def ended() -> None:
            if job.cancel.is_set():
                self.summary.setText(stopped)

        self.services.runner.start(job)
        self.services.runner.busy_changed.connect(ended, Qt.ConnectionType.SingleShotConnection)

    def _export(self) -> None:
        stem = f"{self.services.document.name} report"
        path = self.services.chooser.new("Export the workbook", stem, "Excel workbooks", ".xlsx")
        if path is None:
            return
        shown, known = self._headed, self.services.checker.checks

        def write(task: Task) -> tuple[Written, str]:
            checks = known or attempt_checks(shown, self.services.workers, task.part(0, 0.4))
            beside = export_workbook(shown, path, task.part(0 if known else 0.4, 1), checks)
            rest = f"\nWhat was too large for it is beside it, in {listed(file.name for file in beside)}."
            written = Written(export=export_of(shown, Order(schools=False, classes=False, families=False)))
            return written, f"Saved as {path}{rest if beside else ''}"

        self._send("Writing the workbook", write, path.parent, "Cancelled. No workbook was written.")

    def _show_folder(self) -> None:
        if self._folder:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder))
