"""Step 3: which skills come before which."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton

from cdm_desktop.analysis.states import verdicts
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.prerequisites.editor import GraphEditor
from cdm_desktop.gui.prerequisites.layout import Places, positions
from cdm_desktop.gui.prerequisites.picture import KINDS, record, write_picture
from cdm_desktop.gui.prerequisites.refit import Refit
from cdm_desktop.gui.prerequisites.skill_marks import SkillMarks, StudentChoice, skill_marks
from cdm_desktop.gui.quality.arrow_notes import arrow_notes
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.step import Step
from cdm_desktop.gui.widgets.controls import button
from cdm_desktop.gui.widgets.file_faults import FileFaults
from cdm_desktop.jobs.export import export_arrows
from cdm_desktop.jobs.load import load_prerequisites
from cdm_desktop.reports.notices import sentence

LAID_OUT_AT_ONCE = 40
"""More new skills than this are laid out off the main thread."""
BADGES = "Point at an arrow for its evidence: (✓) supported, (!) doubted, (+) suggested, (?) unclear."


class PrerequisitesStep(Step):
    title = "Prerequisites"
    purpose = "Drag from a skill's dot to a skill that builds on it. You may skip this step."

    def __init__(self, services: WindowServices) -> None:
        super().__init__(services)
        self._jobs: list[Job] = []
        self._marks: SkillMarks | None = None
        self._laid_out: tuple[object, Places] = None, {}
        self.refit, self.editor, self.students = Refit(services, self), GraphEditor(services), StudentChoice()
        self.scene, self.canvas = self.editor.scene, self.editor.canvas
        self.exports = QMenu(self)
        self.exports.addAction("Arrows as CSV…", self._export_arrows)
        for suffix, kind in KINDS.items():
            self.exports.addAction(f"{kind}…", partial(self._export_picture, suffix))
        export = QPushButton("Export")
        export.setMenu(self.exports)
        for tool in (self.students, button("Open arrows…", self._choose), export):
            self.tools.addWidget(tool)
        self.body.addWidget(self.editor)
        self.faults = FileFaults(services)
        self.show_faults(self.faults)
        self.scene.edits.refused.connect(self.refused)
        self.students.changed.connect(self._mark)
        self.refit.started.connect(self._summarise)
        services.checker.changed.connect(self._note_arrows)

    def is_done(self, test: AssessmentView) -> bool:
        return bool(test.prerequisites.arrows) or test.diagnosed

    def draw(self, test: AssessmentView) -> None:
        while self._jobs:
            self._jobs.pop().cancel.set()
        unplaced = sum(skill.position is None for skill in test.skills)
        if self._laid_out[0] == (test.skills, test.prerequisites):
            self._present(test, self._laid_out[1])
        elif unplaced <= LAID_OUT_AT_ONCE:
            self._present(test, positions(test))
        else:
            self.editor.setEnabled(False)
            self.show_body(f"Laying out {unplaced:,} skills…")
            self._start(Job("Laying out", partial(positions, test), partial(self._present, test)))

    def take_files(self, paths: list[Path]) -> None:
        if path := self.only_file(paths):
            self.faults.open("Open prerequisites", path, load_prerequisites)

    def _start(self, job: Job) -> None:
        self._jobs.append(job)
        self.services.runner.start_quietly(job)

    def _present(self, test: AssessmentView, places: Places) -> None:
        self._laid_out = (test.skills, test.prerequisites), places
        self.editor.setEnabled(True)
        rearranged = places != self.scene.places and any(skill.position is None for skill in test.skills)
        self.scene.draw(places, test.prerequisites)
        if rearranged:
            self.canvas.fit()
        self.editor.panel.present(test)
        self.editor.table.refresh()
        self.students.setVisible(test.assessment.fit is not None)
        self.students.setEnabled(test.diagnosed)
        if test.diagnosed:
            self._start(
                Job("Preparing the results", lambda _: skill_marks(test, verdicts(test)), self._show_marks)
            )
        else:
            self._show_marks(None)
        if test.skills:
            self.show_body("")
            self._summarise()
        else:
            self.show_waiting("There are no skills to connect yet", "Finish Responses and Skills first.")

    def _show_marks(self, found: SkillMarks | None) -> None:
        self._marks = None  # while the list of students changes
        if found:
            self.students.fill(found.students)
        self._marks = found
        self._mark()
        if found:
            self.services.checker.offer()

    def _note_arrows(self) -> None:
        checker, drawn = self.services.checker, set(self.services.document.test.prerequisites.arrows)
        notes = arrow_notes(checker.checks, checker.open_findings, drawn) if checker.checks else {}
        if notes != self.scene.notes:
            self.scene.note_arrows(notes)
            self.editor.table.refresh()
            if self.services.document.test.skills:
                self._summarise()

    def _mark(self) -> None:
        self.scene.mark_skills(self._marks.of(self.students.student) if self._marks else {})
        self.editor.panel.describe()

    def _summarise(self) -> None:
        test = self.services.document.test
        graph = test.prerequisites
        sentences = [f"{counted(len(test.skills), 'skill')} and {counted(len(graph.arrows), 'arrow')}."]
        if graph.implied:
            sentences.append("A dashed arrow is already implied by others.")
        if self.refit.running:
            sentences.append("Diagnosing again with these arrows…")
        elif test.stale:
            sentences.append("The results are out of date: diagnose again to see them here.")
        elif test.assessment.fit:
            sentences.append("Blue is secure, yellow not sure yet, and orange needs practice.")
        words = " ".join([*sentences, *map(sentence, test.assessment.arrow_notices)])
        self.summary.setText(f"{words}\n{BADGES}" if self.scene.notes else words)

    def _choose(self) -> None:
        self.take_files(self.services.chooser.existing("Open prerequisites"))

    def _export_arrows(self) -> None:
        test = self.services.document.test
        if path := self._choose_file("CSV table", ".csv"):
            self.services.runner.start(
                Job("Exporting", lambda task: export_arrows(test, path), lambda _: None)
            )

    def _export_picture(self, suffix: str) -> None:
        if path := self._choose_file(KINDS[suffix], suffix):
            pictures, size = record(self.scene)
            self.services.runner.start(
                Job("Exporting", lambda task: write_picture(pictures, size, path), lambda _: None)
            )

    def _choose_file(self, kind: str, suffix: str) -> Path | None:
        return self.services.chooser.new(
            "Export", f"{self.services.document.name} prerequisites", kind, suffix
        )
