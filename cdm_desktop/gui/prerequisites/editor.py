"""The canvas with its list, its table and its commands."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.prerequisites.arrow_table import ArrowTable
from cdm_desktop.gui.prerequisites.edits import placed
from cdm_desktop.gui.prerequisites.gestures import EditingScene
from cdm_desktop.gui.prerequisites.layout import positions, tidy
from cdm_desktop.gui.prerequisites.skill_list import SkillSidebar
from cdm_desktop.gui.prerequisites.view import CanvasView
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button

ZOOM_STEP = 1.25


class GraphEditor(QWidget):
    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services = services
        self.scene = scene = EditingScene(services.document, self)
        self.canvas = canvas = CanvasView(scene)
        self.panel, self.table = SkillSidebar(scene, canvas), ArrowTable(scene)
        self.tabs, self._views = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName("Views of the prerequisites")
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        for title, view in (("Canvas", canvas), ("Table", self.table)):
            self.tabs.addTab(title)
            self._views.addWidget(view)
        self.tabs.currentChanged.connect(self._show_view)
        self._bar = QHBoxLayout()
        self._bar.addWidget(self.tabs)
        self._bar.addStretch()
        self._corner = QHBoxLayout(canvas)
        self._corner.setAlignment(Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
        self._corner.setSpacing(4)
        self._add_commands()

        row, column = QHBoxLayout(self), QVBoxLayout()
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(10)
        row.addWidget(self.panel)
        row.addLayout(column, 1)
        column.setSpacing(6)
        column.addLayout(self._bar)
        column.addWidget(self._views, 1)
        canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        scene.picked.connect(self._follow_selection)
        scene.reached.connect(canvas.reveal)
        scene.said.connect(canvas.setAccessibleDescription)
        scene.rename_asked.connect(self._rename)
        self._follow_selection()

    def _add_commands(self) -> None:
        scene, canvas, add = self.scene, self.canvas, self._command
        self._draw = add("Draw an arrow from here\tEnter", scene.start_arrow)
        add("Select its next arrow", scene.next_arrow, "A")
        add("Select all", lambda: scene.select(scene.skills, scene.arrows), "Ctrl+A")
        self._renaming = add("Rename", self._rename, "F2", face="Rename")
        self._reversing = add("Reverse", self._reverse, "R", face="Reverse")
        self._deleting = add("Delete", self._delete, "Del", "Backspace", face="Delete")
        self.table.addAction(self._deleting)
        self.panel.list.addActions([self._deleting, self._renaming])
        self._bar.addSpacing(12)
        everywhere = [
            add("Tidy", self._tidy, "Ctrl+T", face="Tidy"),
            add("Zoom out", lambda: canvas.zoom_by(1 / ZOOM_STEP), "Ctrl+-", face="−", zooms=True),
            add("Zoom in", lambda: canvas.zoom_by(ZOOM_STEP), "Ctrl++", "Ctrl+=", face="+", zooms=True),
            add("Fit to window", canvas.fit, "Ctrl+0", face="Fit", zooms=True),
            add("Find a skill", self._find, "Ctrl+F"),
        ]
        for action in everywhere:
            action.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
            self.addAction(action)

    def _command(
        self, text: str, act: Callable[[], object], *keys: str, face: str = "", zooms: bool = False
    ) -> QAction:
        """Return a new action of the canvas's menu. One with a `face` also gets a button with that text."""
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())
        self.canvas.addAction(action)
        if face:
            control: QPushButton = button(face, action.trigger)
            control.setAccessibleName(text)
            control.setToolTip(
                f"{text} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the canvas
            action.enabledChanged.connect(control.setEnabled)
            (self._corner if zooms else self._bar).addWidget(control)
        return action

    def _follow_selection(self) -> None:
        skills, arrows = self.scene.selected_skills(), self.scene.selected_arrows()
        self._draw.setEnabled(len(skills) == 1)
        self._renaming.setEnabled(len(skills) == 1)
        self._reversing.setEnabled(bool(arrows))
        self._deleting.setEnabled(bool(skills or arrows))

    def _show_view(self, number: int) -> None:
        self._views.setCurrentIndex(number)
        self.table.refresh()

    def _find(self) -> None:
        self.panel.search.setFocus()
        self.panel.search.selectAll()

    def _delete(self) -> None:
        self.scene.edits.delete(self.scene.selected_skills(), self.scene.selected_arrows())

    def _reverse(self) -> None:
        if self.scene.edits.reverse(arrows := self.scene.selected_arrows()):
            self.scene.select(arrows=[(after, before) for before, after in arrows])

    def _rename(self) -> None:
        scene, (old,) = self.scene, self.scene.selected_skills()

        def rename(new: str) -> None:
            others = set(scene.skills)
            if old in others and scene.edits.rename(old, new):
                scene.select(scene.skills.keys() - others)

        self.tabs.setCurrentIndex(0)
        self.canvas.ask_name(scene.skills[old], rename)

    def _tidy(self) -> None:
        def tidied(test: AssessmentView, task: Task) -> AssessmentView:
            places = tidy(test.skill_names, test.prerequisites, task)
            return test if places == positions(test, task) else placed(test, places)

        self._services.reviser.start("Tidy", tidied, done=self.canvas.fit)
