"""Step 3: which skills come before which."""

from pathlib import Path

from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.canvas.scene import SkillScene
from cdm_desktop.gui.canvas.view import CanvasView
from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.file_faults import FileFaults
from cdm_desktop.gui.parts import button
from cdm_desktop.gui.steps.step import Step
from cdm_desktop.jobs.load import load_prerequisites


class PrerequisitesStep(Step):
    title = "Prerequisites"
    purpose = "Drag from a skill's dot to a skill that builds on it. You may skip this step."

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.scene = SkillScene(desk.document, self)
        self.canvas = CanvasView(self.scene)
        self._delete = button("Delete arrow", self.scene.delete_selected)
        self._delete.setEnabled(False)
        self.tools.addWidget(self._delete)
        self.tools.addWidget(button("Fit to window", self.canvas.fit))
        self.tools.addWidget(button("Open arrows…", self._choose))
        self.body.addWidget(self.canvas)
        self.faults = FileFaults(desk)
        self.show_above(self.faults)
        self.scene.refused.connect(self.refused)
        self.scene.selectionChanged.connect(self._follow_selection)

    def is_done(self, project: Project) -> bool:
        diagnosed = project.sitting.diagnosis is not None and not project.stale
        return bool(project.prerequisites.arrows) or diagnosed

    def draw(self, project: Project) -> None:
        self.scene.draw(project)
        if not project.skills:
            self.show_waiting(
                "There are no skills to connect yet", "Open the responses and a Q-matrix first."
            )
            return
        arrows = counted(len(project.prerequisites.arrows), "arrow")
        self.show_body(
            f"{counted(len(project.skills), 'skill')} and {arrows}. "
            "Drag a skill to move it. To remove an arrow, click it and press Delete. "
            + " ".join(project.prerequisites.notices)
        )

    def take_files(self, paths: list[Path]) -> None:
        if path := self.only_file(paths):
            self.faults.open("Open prerequisites", path, load_prerequisites)

    def _choose(self) -> None:
        self.take_files(self.desk.chooser.existing("Open prerequisites"))

    def _follow_selection(self) -> None:
        self._delete.setEnabled(bool(self.scene.selected_arrows()))
