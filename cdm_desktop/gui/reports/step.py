"""Step 5: pages and files to hand on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QTabWidget

from cdm_desktop.domain.errors import InputError, counted, listed
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.project import Project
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
from cdm_desktop.jobs.export import export_workbook
from cdm_desktop.jobs.report import Written, export_of, print_reports, write_reports
from cdm_desktop.jobs.unchecked import attempt_checks
from cdm_desktop.pages.lettering import prepare_drawing
from cdm_desktop.pages.report_pages import ReportPages
from cdm_desktop.reports.order import Order
from cdm_desktop.reports.sent import recorded
from cdm_desktop.storage.report_folder import WRITTEN

_SENT = "What was sent"


class ReportsStep(Step):
    title = "Reports"
    purpose = "For the office, each school, each teacher and every family."
    findings_wanted = Signal()

    def __init__(self, services: WindowServices, settings: QSettings) -> None:
        super().__init__(services)
        self._settings = settings
        self._sent: tuple[Project, str] | None = None
        self._folder: Path | None = None
        self._sending: Project | None = None
        services.document.replaced.connect(lambda: setattr(self, "_sending", None))
        self._edition: ReportPages | None = None
        self._preparing: Job | None = None
        self.options, self.preview = Options(), Preview(services)
        self.keys = WrongKeys(services.checker, self.findings_wanted.emit)
        self._open_folder = button("Show the folder", self._show_folder)
        self._print_button = button("Print…", self._print)
        self._write_button = button("Write the files…", self._write, primary=True)
        self.tools.addWidget(button("School details…", self._edit_letterhead))
        self.tools.addWidget(button("Export the workbook…", self._export))
        for action in (self._open_folder, self._print_button, self._write_button):
            self._onward_row.addWidget(action)
        self.history = SentRecordView(self._write_changed, self._print_changed)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.preview, "Preview")
        self.tabs.addTab(self.history, _SENT)
        halves = QHBoxLayout()
        halves.setSpacing(10)
        halves.addWidget(self.options)
        halves.addWidget(self.tabs, 1)
        self.body.addWidget(self.keys)
        self.body.addLayout(halves, 1)
        self.body.addWidget(CheckStatus(services.checker))
        self.options.changed.connect(self._follow_order)
        self.options.language_chosen.connect(
            lambda code: self._set(replace(self._headed.letterhead, language=code))
        )
        for signal in (services.checker.changed, services.runner.busy_changed, self.preview.kind_changed):
            signal.connect(self._enable)

    def is_done(self, project: Project) -> bool:
        return bool(self._sent and not project.stale and self._sent[0].sitting is project.sitting)

    def draw(self, project: Project) -> None:
        self._edition = None
        self._prepare(None)
        try:
            project.current_diagnosis()
        except InputError as refusal:
            self.show_waiting("There is nothing to report yet", str(refusal))
            return
        prepare_drawing()
        self.services.checker.offer()
        shown = self._headed
        self._prepare(Job("Preparing the reports", lambda _: ReportPages(shown), self._offer))
        done = self.is_done(project)
        self._open_folder.setVisible(done and self._folder is not None)
        self.show_body(self._sent[1] if self._sent and done else "")

    @property
    def _headed(self) -> Project:
        return headed(self.services.document.project, self._settings)

    def _prepare(self, job: Job | None) -> None:
        if self._preparing:
            self._preparing.cancel.set()
        self._preparing = job
        if job:
            self.services.runner.start_quietly(job)
        self._enable()

    def _offer(self, edition: ReportPages) -> None:
        self._edition = edition
        self.options.offer(edition.project, edition.classes, edition.languages)
        self._follow_order()

    def _follow_order(self) -> None:
        if edition := self._edition:
            order = self.options.order

            def show(found: Contents) -> None:
                self.options.notices.setText("\n\n".join(found.notices))
                self.preview.present(found)
                self.history.present(edition.ledger)
                listed_there = self.history.outstanding + len(edition.ledger.lost)
                self.tabs.setTabText(1, f"{_SENT} ({listed_there:,} to see to)" if listed_there else _SENT)
                self._enable()

            self._prepare(Job("Preparing the reports", lambda _: contents(edition, order), show))

    def _enable(self) -> None:
        options, held = self.options, bool(self.services.checker.wrong_keys)
        order, ready = options.order, self._edition is not None and not self.services.runner.busy
        anything = order.office or order.schools or order.classes or order.families
        self._write_button.setEnabled(ready and anything and not (held and order.families))
        self._print_button.setEnabled(ready and not (held and self.preview.of_family))
        self.history.write_button.setEnabled(
            ready and not held and bool(self.services.document.project.sitting.sent)
        )
        self.history.print_button.setEnabled(ready and not held and self.history.outstanding > 0)
        self._print_button.setText(f"Print {'family' if self.preview.of_family else 'class'} pages…")

    def _edit_letterhead(self) -> None:
        dialog = LetterheadDialog(self._headed.letterhead, self.services.chooser, self)
        dialog.accepted.connect(lambda: self._set(dialog.chosen))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _set(self, letterhead: Letterhead) -> None:
        remember(self._settings, letterhead)
        document = self.services.document
        if letterhead != document.project.letterhead:
            changed = replace(document.project, letterhead=letterhead)
            document.edit("Change the letterhead", changed, shown_here=True)
        else:
            self.redraw()  # the wording files may have been edited

    def _write(self) -> None:
        order = self.options.order
        folder = self.services.chooser.folder("Choose a folder for the reports")
        if folder is None:
            return
        in_part = order.rows is not None or not (order.office and order.classes and order.families)
        question = "The reports that you chose will replace all the earlier ones in this folder. Go on?"
        if (
            in_part
            and (folder / WRITTEN).exists()
            and ask(self, question, Answer.Yes | Answer.No, Answer.No) != Answer.Yes
        ):
            return
        self._write_into(folder, order)

    def _write_changed(self) -> None:
        if folder := self.services.chooser.folder("Choose the folder of the earlier reports, or a new one"):
            self._write_into(folder, self._changes)

    @property
    def _changes(self) -> Order:
        """For everybody on the list, whichever class is chosen beside it."""
        return Order(one_language=self.options.order.one_language, changed=True)

    def _write_into(self, folder: Path, order: Order) -> None:
        project, services = self._headed, self.services

        def done(written: Written) -> None:
            wrote = f"Wrote {counted(written.files, 'file')} in {folder}"
            self._finish(project, wrote if written.export else "There was nothing to write", folder, written)

        work = partial(
            write_reports, project, folder, services.workers, order=order, checks=services.checker.checks
        )
        self._send("Writing the reports", work, done, "Cancelled. The folder is as it was.")

    def _print(self) -> None:
        self._print_order(replace(self.options.order, families=self.preview.of_family))

    def _print_changed(self) -> None:
        self._print_order(self._changes)

    def _print_order(self, order: Order) -> None:
        project = self._headed
        if printer := choose_printer(self, project.letterhead.paper):
            done = partial(self._finish, project, "Sent to the printer", None)
            work = partial(print_reports, project, printer, order=order)
            self._send("Printing", work, done, "Cancelled. The printer was told to drop the pages.")

    def _send(
        self, title: str, work: Callable[[Task], Written], done: Callable[[Written], object], stopped: str
    ) -> None:
        """A cancel can come too late to stop the work, and then the reports have gone out all the same."""
        runner, self._sending = self.services.runner, self.services.document.project
        results: list[Written] = []
        job = Job(title, lambda task: results.append(work(task)), lambda _: None)

        def ended() -> None:
            if results:
                done(results[0])
            elif job.cancel.is_set():
                self.summary.setText(stopped)

        runner.start(job)
        runner.busy_changed.connect(ended, Qt.ConnectionType.SingleShotConnection)

    def _export(self) -> None:
        stem = f"{self.services.document.name} report"
        path = self.services.chooser.new("Export the workbook", stem, "Excel workbooks", ".xlsx")
        if path is None:
            return
        project, known = self._headed, self.services.checker.checks

        def write(task: Task) -> list[Path]:
            checks = known or attempt_checks(project, self.services.workers, task.part(0, 0.4))
            return export_workbook(project, path, task.part(0 if known else 0.4, 1), checks)

        def done(beside: list[Path]) -> None:
            rest = f"\nWhat was too large for it is beside it, in {listed(file.name for file in beside)}."
            written = Written(export=export_of(project, Order(schools=False, classes=False, families=False)))
            self._finish(project, f"Saved as {path}{rest if beside else ''}", path.parent, written)

        self._sending = project
        self.services.runner.start(Job("Writing the workbook", write, done))

    def _finish(self, project: Project, outcome: str, folder: Path | None, written: Written) -> None:
        document = self.services.document
        if self._sending is None:  # another project has been opened
            return
        now = document.project
        unchanged = now.sitting is project.sitting
        # What went out is on record even if the user has edited, or turned to another sitting, meanwhile.
        if written.export and len(now.sittings) >= len(project.sittings):
            noted = recorded(now.at(project.current), written.export, written.pages).at(now.current)
            document.edit("Send family pages" if written.pages else "Send reports", noted, shown_here=True)
        self._sent, self._folder = (document.project if unchanged else project, f"✓ {outcome}"), folder
        self.redraw()
        self.finished.emit()

    def _show_folder(self) -> None:
        if self._folder:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder))
