"""Step 4: diagnose, and read what came out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QApplication, QTabWidget

from cdm_desktop.analysis.fit import UNSETTLED, fit_figures
from cdm_desktop.analysis.participation import absence_sentence
from cdm_desktop.analysis.refit import Changes
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.errors import InputError, counted, listed
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.quality.views import QualityViews
from cdm_desktop.gui.responses.step import ADD_LATE
from cdm_desktop.gui.results.criteria_dialog import CriteriaDialog
from cdm_desktop.gui.results.groups import GroupList
from cdm_desktop.gui.results.method_dialog import MethodDialog
from cdm_desktop.gui.results.model_files import use_model
from cdm_desktop.gui.results.overview import Overview
from cdm_desktop.gui.results.prepared_results import PreparedResults, analyse
from cdm_desktop.gui.results.progress import ProgressView
from cdm_desktop.gui.results.questions import QuestionList
from cdm_desktop.gui.results.refit_dialog import RefitDialog
from cdm_desktop.gui.results.student import StudentView
from cdm_desktop.gui.results.students import StudentGrid
from cdm_desktop.gui.shell.checker import same_inputs
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.step import Step
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.jobs.changes import fitting
from cdm_desktop.jobs.diagnose import diagnose, needs_consent
from cdm_desktop.jobs.refit import verdicts_moved
from cdm_desktop.storage.model_file import SUFFIX as MODEL_SUFFIX

SETTINGS = "Advanced settings…"


class ResultsStep(Step):
    title = "Results"
    purpose = "Which skills each student has, and what to teach next."
    late_wanted = Signal(list)
    """The user wants to add late students. This carries any files that were dropped."""

    def __init__(self, services: WindowServices) -> None:
        super().__init__(services)
        self._analysis: Job | None = None
        self._diagnosing: dict[AssessmentKey, Event] = {}
        """It holds the flag that cancels each test's last fit."""
        self._presented = new_project()
        self.overview, self.students, self.questions = (
            Overview(services),
            StudentGrid(services),
            QuestionList(services),
        )
        self.student, self.groups = StudentView(services), GroupList()
        self.students.opened.connect(self._open_student)
        self._unseen: dict[object, Callable[[], None]] = {}
        self.tabs = QTabWidget()
        self.tabs.currentChanged.connect(self._fill_tab)
        self.tabs.tabBar().setAccessibleName("Views of the results")
        self.tabs.addTab(self.overview, "Overview")
        self.tabs.addTab(self.students, "Students")
        self.tabs.addTab(self.student, "One student")
        self.tabs.addTab(self.groups, "Groups")
        self.tabs.addTab(self.questions, "Questions")
        self.quality = QualityViews(services, self.tabs, self.diagnose)
        self.progress = ProgressView(services)
        self.quality.findings.refused.connect(self.refused)
        self.overview.top.addWidget(self.quality.headlines)
        self._preparing = label("Preparing the results…", "muted", centred=True)
        self.unsettled = label(UNSETTLED, "warning")
        self.body.addWidget(self.unsettled)
        self.statistics = label(role="muted")
        self.statistics.hide()
        self.body.addWidget(self.tabs)
        self.body.addWidget(self.statistics)
        self.body.addWidget(self._preparing)
        self.body.addWidget(self.quality.status)
        again = button("Diagnose again", self.diagnose)
        self._settings = button(SETTINGS, self._choose_method)
        self.prompt.extras.addWidget(self._settings, alignment=Qt.AlignmentFlag.AlignCenter)
        statistics = button("Statistics", lambda: self.statistics.setVisible(self.statistics.isHidden()))
        self.tabs.setCornerWidget(statistics)
        statistics.setProperty("role", "link")
        statistics.setToolTip("How well the model fits, for specialists")
        self.tools.addWidget(button(ADD_LATE, lambda: self.late_wanted.emit([])))
        self.tools.addWidget(button("Cut-offs and labels…", self._choose_criteria))
        self.tools.addWidget(button(SETTINGS, self._choose_method))
        self.tools.addWidget(again)
        services.document.replaced.connect(self._start_afresh)
        for starter in (again, self.prompt.button):
            services.runner.busy_changed.connect(starter.setDisabled)

    def is_done(self, test: AssessmentView) -> bool:
        return test.diagnosed

    def diagnose(self) -> None:
        self._diagnose(self.services.document.test)

    def _diagnose(self, test: AssessmentView) -> None:
        """Fit the test. Where people rely on its results, the new ones wait for the user's consent."""
        asking, past = needs_consent(test), self.services.document.remembered

        def work(task: Task) -> tuple[AssessmentView, Changes | None]:
            after = diagnose(test, self.services.workers, task, consent=asking)
            return after, verdicts_moved(test, after, past) if asking else None

        def done(result: tuple[AssessmentView, Changes | None]) -> None:
            use = partial(self.services.reviser.apply, "Diagnose", fitting(test, result[0]), self._diagnose)
            if not asking:
                use()
                return
            dialog = RefitDialog(test, *result, self)
            dialog.accepted.connect(use)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        if earlier := self._diagnosing.get(test.key):
            earlier.set()
        self.services.runner.start(job := Job("Diagnosing", work, done))
        self._diagnosing[test.key] = job.cancel

    def take_files(self, paths: list[Path]) -> None:
        if paths[0].suffix.lower() == MODEL_SUFFIX:
            use_model(self.services, path=paths[0])
        elif self.is_done(self.services.document.test):
            self.late_wanted.emit(paths)
        else:
            super().take_files(paths)

    def draw(self, test: AssessmentView) -> None:
        if self._analysis:
            self._analysis.cancel.set()
        try:
            responses, qmatrix = test.inputs()
        except InputError as refusal:
            self._settings.hide()
            self.show_waiting("An earlier step is not finished", str(refusal))
            return
        self._settings.show()
        self.allow_onward(not test.stale)
        if self.services.checker.review.fixed:
            self._show_tabs(True)
            self.show_body("The results are out of date.")
        elif test.stale:
            advice = "The answers, skills, prerequisites or settings have changed since the last diagnosis."
            self.show_prompt("The results are out of date", advice, "Diagnose again", self.diagnose)
        elif test.assessment.fit is None:
            sizes = [
                counted(len(responses.students), "student"),
                counted(len(qmatrix.questions), "question"),
                counted(len(qmatrix.skills), "skill"),
                counted(len(test.prerequisites.arrows), "prerequisite"),
            ]
            self.show_prompt("Ready to diagnose", f"{listed(sizes)}.", "Diagnose", self.diagnose)
        else:
            ink = QApplication.palette().text().color().name()
            self._analysis = Job(
                "Preparing the results", lambda task: analyse(test, ink, task), self._present
            )
            self.services.runner.start_quietly(self._analysis)
            self._show_tabs(same_inputs(test, self._presented))
            self.unsettled.setVisible(not test.current_diagnosis().converged)
            self.statistics.setText(_statistics(test.current_diagnosis()))
            self.show_body(_summary(test))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()  # the chart is lettered in the palette's ink

    def _start_afresh(self) -> None:
        self._diagnosing.clear()
        self.tabs.setCurrentWidget(self.overview)

    def _choose_method(self) -> None:
        document = self.services.document
        dialog = MethodDialog(document.test.assessment.method, self)
        before = dialog.chosen

        def apply() -> None:
            if dialog.chosen != before:
                document.edit("Change the settings", document.test.changed(method=dialog.chosen))

        dialog.accepted.connect(apply)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _choose_criteria(self) -> None:
        document = self.services.document
        dialog = CriteriaDialog(document.project.criteria, self)

        def apply() -> None:
            if dialog.chosen != document.project.criteria:
                project = replace(document.project, criteria=dialog.chosen)
                document.edit("Change the cut-offs and labels", document.test.within(project))

        dialog.accepted.connect(apply)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _open_student(self, row: int) -> None:
        self.tabs.setCurrentWidget(self.student)
        self.student.choice.setCurrentIndex(row)

    def _fill_tab(self) -> None:
        """Fill the current tab if it has not been seen yet. All at once would hold up the window."""
        if fill := self._unseen.pop(self.tabs.currentWidget(), None):
            fill()

    def _present(self, results: PreparedResults) -> None:
        for view in (self.overview, self.students, self.questions):
            view.present(results)
        self._unseen = {view: partial(view.present, results) for view in (self.student, self.groups)}
        if results.history:
            self._unseen[self.progress] = partial(self.progress.present, results)
        if results.history is None:
            self.tabs.removeTab(self.tabs.indexOf(self.progress))
        elif self.tabs.indexOf(self.progress) < 0:
            self.tabs.insertTab(self.tabs.indexOf(self.questions), self.progress, "Progress")
        self._fill_tab()
        self._show_tabs(True)
        self._presented = results.test
        self.services.checker.offer()

    def _show_tabs(self, ready: bool) -> None:
        self.tabs.setVisible(ready)
        self._preparing.setVisible(not ready)


def _summary(test: AssessmentView) -> str:
    diagnosis, absent = test.current_diagnosis(), test.inputs()[0].absent
    sentences = [f"{counted(int((~absent).sum()), 'student')} diagnosed. Method: {diagnosis.method.title}."]
    if diagnosis.origin and diagnosis.origin.source:
        sentences.append(f"Model: {diagnosis.origin.source}.")
    if test.scored.statuses:
        sentences.insert(1, absence_sentence(test, absent.nonzero()[0]))
    elif absent.any():
        sentences.append(f"{absent.sum():,} gave no answers.")
    return " ".join(sentences)


def _statistics(diagnosis: Diagnosis) -> str:
    figures = [f"{title} {value:,}" for title, value in fit_figures(diagnosis).items()]
    figures.append("Converged" if diagnosis.converged else "Not converged")
    return "  ·  ".join(figures)
