"""Step 5: files to hand on."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.parts import Prompt, button
from cdm_desktop.gui.runner import Job
from cdm_desktop.gui.steps.step import Step
from cdm_desktop.jobs.export import export_workbook
from cdm_desktop.jobs.unchecked import attempt_checks


class ReportsStep(Step):
    title = "Reports"
    purpose = "Save the results in a form that you can hand on."

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._exported: tuple[Project, Path] | None = None
        self._beside: list[Path] = []
        workbook = Prompt()
        workbook.say(
            "A workbook for the office",
            "One Excel file with every student's skills, a summary of each skill, and the questions.",
            "Export the workbook…",
            self._export,
        )
        self._open_folder = button("Show the folder", self._show_folder)
        self.tools.addWidget(self._open_folder)
        self.body.addWidget(workbook)

    def is_done(self, project: Project) -> bool:
        return self._export_of(project) is not None

    def draw(self, project: Project) -> None:
        try:
            project.current_diagnosis()
        except InputError as refusal:
            self.show_waiting("There is nothing to report yet", str(refusal))
            return
        path = self._export_of(project)
        self._open_folder.setVisible(path is not None)
        saved = f"✓ Saved as {path}"
        if self._beside:
            saved += (
                f"\nWhat was too large for it is beside it, in {listed(file.name for file in self._beside)}."
            )
        self.show_body(saved if path else "")

    def _export_of(self, project: Project) -> Path | None:
        """Where the project's present results were saved, if they were."""
        if self._exported and not project.stale and self._exported[0].sitting is project.sitting:
            return self._exported[1]
        return None

    def _export(self) -> None:
        stem = f"{self.desk.document.name} report"
        path = self.desk.chooser.new("Export the workbook", stem, "Excel workbooks", ".xlsx")
        if path is None:
            return
        project, known = self.desk.document.project, self.desk.checker.checks

        def write(task: Task) -> list[Path]:
            checks = known or attempt_checks(project, self.desk.workers, task.part(0, 0.4))
            return export_workbook(project, path, task.part(0 if known else 0.4, 1), checks)

        def done(beside: list[Path]) -> None:
            self._exported, self._beside = (project, path), beside
            self.redraw()
            self.finished.emit()

        self.desk.runner.start(Job("Writing the workbook", write, done))

    def _show_folder(self) -> None:
        if self._exported:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._exported[1].parent))
