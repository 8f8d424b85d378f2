"""The main window: a start page, then five steps."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from cdm_desktop.domain.edits.blank_edits import keep_blanks, recount_blanks
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.gui.assessments.card import AssessmentCard
from cdm_desktop.gui.prerequisites.step import PrerequisitesStep
from cdm_desktop.gui.reports.step import ReportsStep
from cdm_desktop.gui.responses.outdated_blanks import OutdatedBlanksStrip
from cdm_desktop.gui.responses.step import ResponsesStep
from cdm_desktop.gui.results.model_files import use_model
from cdm_desktop.gui.results.step import ResultsStep
from cdm_desktop.gui.shell.checker import Checker
from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.shell.menus import WindowCommands, add_menus
from cdm_desktop.gui.shell.project_files import SUFFIX, ProjectFiles
from cdm_desktop.gui.shell.recovery import Recovery
from cdm_desktop.gui.shell.remedies import Remedies
from cdm_desktop.gui.shell.reviser import Reviser
from cdm_desktop.gui.shell.runner import Runner
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.sidebar import Sidebar
from cdm_desktop.gui.shell.start_page import StartPage
from cdm_desktop.gui.shell.step import Step
from cdm_desktop.gui.shell.strips import ProblemStrip, ProgressStrip
from cdm_desktop.gui.shell.trouble import own_folder, show_folder
from cdm_desktop.gui.shell.typing_guard import TypingGuard, finish_typing
from cdm_desktop.gui.skills.step import SkillsStep
from cdm_desktop.gui.students.class_list_dialog import ClassListDialog
from cdm_desktop.gui.students.class_question import ClassQuestion, use_classes
from cdm_desktop.gui.students.match_panel import MatchDialog
from cdm_desktop.gui.widgets.choosers import Chooser, files_in
from cdm_desktop.gui.widgets.code_page import CodePageStrip
from cdm_desktop.gui.widgets.controls import size_window
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.storage.trouble_log import keep_log_in

PRODUCT = "CDM Desktop"


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings, workers: Workers) -> None:
        """The window closes the workers when it closes."""
        super().__init__()
        self._settings, self._workers = settings, workers
        self._may_close = False
        self.own_folder = own_folder(settings)
        keep_log_in(self.own_folder)
        self.document, self.runner = Document(self), Runner(self)
        checker = Checker(self.document, self.runner, workers)
        chooser, reviser = Chooser(self, settings), Reviser(self.document, self.runner)
        self.problem, self.progress = ProblemStrip(), ProgressStrip(self.runner)
        remedies, typing = Remedies(self, chooser), TypingGuard(self)
        code_page = CodePageStrip(self.document, reviser)
        self.services = services = WindowServices(
            self.document, self.runner, workers, chooser, checker, reviser, remedies, typing, code_page
        )
        self.responses = ResponsesStep(services, settings)
        self.skills = SkillsStep(services, self.responses.importer)
        self.files = ProjectFiles(self, services, settings)
        self.recovery = Recovery(self.own_folder / "recovery", services, self.files)

        self.outdated_blanks = OutdatedBlanksStrip(services)
        self.prerequisites = PrerequisitesStep(services)
        self.results, self.reports = ResultsStep(services), ReportsStep(services, settings)
        self.steps = (self.responses, self.skills, self.prerequisites, self.results, self.reports)
        self.card = AssessmentCard(services)
        self.sidebar = Sidebar([step.title for step in self.steps], self.card)
        self._start_page = StartPage(PRODUCT, self.files)
        self._pages = QStackedWidget()
        self._lay_out()
        commands = WindowCommands(
            {step.title: partial(self.go_to, step) for step in self.steps},
            self._diagnose,
            lambda: self.add_late_students([]),
            lambda: use_model(services, partial(self.go_to, self.results)),
            partial(show_folder, self.own_folder),
        )
        self._project_actions = add_menus(self, PRODUCT, services, self.files, self.card, commands)
        self._connect()

        self._show_project_controls(False)
        self._follow_document()
        self.recovery.offer()
        self.setAcceptDrops(True)
        geometry = settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            size_window(self, 1280, 800)

    def go_to(self, step: Step) -> None:
        self.sidebar.setCurrentRow(self.steps.index(step))
        self._pages.setCurrentWidget(step)

    def add_late_students(self, paths: list[Path]) -> None:
        """Add late students from these files, or ask for the files if none are given."""
        self.go_to(self.responses)
        if paths:
            self.responses.take_files(paths)
        else:
            self.responses.add_late_students()

    def _lay_out(self) -> None:
        for page in (self._start_page, *self.steps):
            self._pages.addWidget(page)
        column = QVBoxLayout()
        column.addWidget(self.recovery)
        column.addWidget(self.outdated_blanks)
        column.addWidget(self.problem)
        column.addWidget(self.services.code_page)
        column.addWidget(self._pages, 1)
        column.addWidget(self.progress)
        self.setCentralWidget(centre := QWidget())
        row = QHBoxLayout(centre)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.sidebar)
        row.addLayout(column, 1)

    def _connect(self) -> None:
        self.sidebar.currentRowChanged.connect(self._follow_sidebar)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        self.document.changed.connect(self._follow_document)
        self.document.replaced.connect(self._begin_project)
        self.document.revisited.connect(self.sidebar.setCurrentRow)
        self.responses.retest_added.connect(self.card.edit)
        self.skills.retest_added.connect(self.card.edit)
        self.skills.responses_wanted.connect(partial(self.go_to, self.responses))
        self.results.late_wanted.connect(self.add_late_students)
        self.files.refused.connect(self.problem.say)
        self.files.unsaved.connect(self._say_unsaved)
        self.recovery.failed.connect(self.problem.say_if_free)
        self.runner.failed.connect(self.services.remedies.report)
        self.services.reviser.refused.connect(self.services.remedies.report)
        self.services.remedies.offered.connect(self.problem.say)
        revise = self.services.reviser.start
        self.services.remedies.actions = {
            Remedy.RECOUNT_BLANKS: lambda: revise("Count blanks as wrong", lambda t, _: recount_blanks(t)),
            Remedy.KEEP_BLANKS: lambda: revise("Keep blanks as not given", lambda t, _: keep_blanks(t)),
            Remedy.USE_LIST_CLASSES: partial(use_classes, self.services, "list"),
            Remedy.USE_SHEET_CLASSES: partial(use_classes, self.services, "sheet"),
            Remedy.SETTLE_STUDENTS: lambda: MatchDialog(self.services, self).open(),
            Remedy.OPEN_CLASS_LIST: lambda: ClassListDialog(self.services, self).open(),
            Remedy.ACCEPT_KEYS: self._go_to_findings,
        }
        ClassQuestion(self.services, self)
        self.runner.busy_changed.connect(self._clear_problem_on_new_work)
        for step, following in pairwise(self.steps):
            step.lead_to(following.title, partial(self.go_to, following))
        for step in self.steps:
            step.refused.connect(self.problem.say)
            step.finished.connect(self._mark_steps)
            step.sent_back.connect(self._go_to_first_needed)

    def _diagnose(self) -> None:
        self.go_to(self.results)
        self.results.diagnose()

    def _say_unsaved(self, message: str) -> None:
        self.problem.say(message, {"Save in another place…": self.files.save_as})

    def _clear_problem_on_new_work(self, busy: bool) -> None:
        if busy:
            self.problem.hide()

    def _follow_sidebar(self, row: int) -> None:
        self.document.step = row
        self._pages.setCurrentWidget(self.steps[row])
        self.steps[row].keep_focus_in_sight()

    def _follow_document(self) -> None:
        name = self.document.name.replace("[*]", "[*][*]")  # or Qt would take it for the modified mark
        self.setWindowTitle(f"{name}[*] – {PRODUCT}")
        self.setWindowFilePath(str(self.document.path or ""))
        self.setWindowModified(self.document.modified)
        self._mark_steps()
        self.problem.hide()

    def _mark_steps(self) -> None:
        self.sidebar.mark([step.is_done(self.document.test) for step in self.steps])

    def _begin_project(self) -> None:
        self.runner.cancel()
        self._show_project_controls(True)
        self.go_to(self.results if self.document.test.assessment.fit else self.responses)

    def _show_project_controls(self, shown: bool) -> None:
        self.sidebar.setVisible(shown)
        for action in self._project_actions:
            action.setEnabled(shown)

    def _go_to_findings(self) -> None:
        self.go_to(self.results)
        self.results.tabs.setCurrentWidget(self.results.quality.findings)

    def _go_to_first_needed(self) -> None:
        needed = (self.responses, self.skills, self.results)
        self.go_to(next(step for step in needed if not step.is_done(self.document.test)))

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take a dragged project before a text box or the canvas under the pointer can."""
        if not (isinstance(event, QDropEvent) and _projects(files_in(event.mimeData()))):
            return False
        if QApplication.activeModalWidget():
            event.ignore()
        elif event.type() == QEvent.Type.Drop:
            self.dropEvent(event)
        else:
            event.acceptProposedAction()
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        # Later, since the program that the files came from waits until this returns.
        QTimer.singleShot(0, self, partial(self._take_files, files_in(event.mimeData())))

    def _take_files(self, paths: list[Path]) -> None:
        if projects := _projects(paths):
            self.files.open(projects[0])
            return
        self._step_in_hand().take_files(paths)

    def _paste(self) -> None:
        self._step_in_hand().paste()

    def _step_in_hand(self) -> Step:
        if self._pages.currentWidget() is self._start_page:
            self.files.new()
        return self.steps[self.sidebar.currentRow()]

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        if self.files.at_risk and not self._may_close:
            event.ignore()
            self.files.when_safe(self._close_anyway)
            return
        self._settings.setValue("geometry", self.saveGeometry())
        self.hide()  # at once, since the workers may take a second to end
        self.runner.close()
        self._workers.close()
        self.files.close()
        self.recovery.finish()

    def _close_anyway(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)  # Qt ignores a close from within a close


def _projects(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() == SUFFIX]
