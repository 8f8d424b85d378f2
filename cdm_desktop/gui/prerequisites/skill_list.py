"""The list beside the canvas: find a skill, drag it to a place, and read about the selection."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPointF, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListView, QPlainTextEdit, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.prerequisites.gestures import EditingScene
from cdm_desktop.gui.prerequisites.view import CanvasView
from cdm_desktop.importing.vocabulary.headings import plain

ADVICE = (
    "Select a skill to see its questions, and what comes before and after it.\n\n"
    "Keys: the arrow keys choose a skill, and Enter starts and ends an arrow. Right-click for the rest."
)


class SkillList(QListView):
    """The list of skills beside the canvas, with which it shares its selection."""

    def __init__(self, scene: EditingScene, canvas: CanvasView) -> None:
        super().__init__()
        self._scene, self._canvas = scene, canvas
        self.names: list[str] = []
        self._model = QStringListModel(self)
        self._held: str | None = None
        self._in_step = True
        self.setModel(self._model)
        self.setAccessibleName("Skills")
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._lead_canvas)
        scene.picked.connect(self._follow_canvas)

    def fill(self, names: list[str]) -> None:
        if names != self.names:
            self.names = names
            self._model.setStringList(names)
            self._follow_canvas()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self.indexAt(event.position().toPoint()).data()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held in self._scene.skills and (point := self._on_canvas(event)) is not None:
            self._scene.carry(str(self._held), point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        if self._on_canvas(event) is None:
            self._scene.cancel()
            super().mouseReleaseEvent(event)
            self._reveal()
        else:
            self._scene.drop()
            self._canvas.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._canvas.setFocus()
        else:
            super().keyPressEvent(event)
            self._reveal()

    def _on_canvas(self, event: QMouseEvent) -> QPointF | None:
        viewport = self._canvas.viewport()
        point = viewport.mapFromGlobal(event.globalPosition().toPoint())
        return (
            self._canvas.mapToScene(point)
            if viewport.isVisible() and viewport.rect().contains(point)
            else None
        )

    def _reveal(self) -> None:
        if (skill := self._scene.skills.get(self.currentIndex().data())) and skill.isSelected():
            self._canvas.reveal(skill)

    def _lead_canvas(self) -> None:
        if self._in_step:
            self._in_step = False
            self._scene.select([index.data() for index in self.selectedIndexes()])
            self._in_step = True

    def _follow_canvas(self) -> None:
        if not self._in_step:
            return
        self._in_step = False
        chosen, rows = set(self._scene.selected_skills()), QItemSelection()
        indexes = [self._model.index(row) for row, name in enumerate(self.names) if name in chosen]
        for index in indexes:
            rows.select(index, index)
        self.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(indexes) == 1:
            self.selectionModel().setCurrentIndex(indexes[0], QItemSelectionModel.SelectionFlag.NoUpdate)
        self._in_step = True


class SkillSidebar(QWidget):
    def __init__(self, scene: EditingScene, canvas: CanvasView) -> None:
        super().__init__()
        self._scene, self._canvas, self._test = scene, canvas, new_project()
        self.search, self.list, self.details = QLineEdit(), SkillList(scene, canvas), QPlainTextEdit()
        self.search.setPlaceholderText("Find a skill")
        self.search.setAccessibleName("Find a skill")
        self.search.setClearButtonEnabled(True)
        self.search.setTextMargins(4, 5, 4, 5)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(canvas.setFocus)
        self.details.setReadOnly(True)
        self.details.setTabChangesFocus(True)
        self.details.setAccessibleName("About the selection")
        self.setFixedWidth(210)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.search)
        column.addWidget(self.list, 4)
        column.addWidget(self.details, 5)
        scene.picked.connect(self.describe)

    def present(self, test: AssessmentView) -> None:
        self._test = test
        self.list.fill(self._matches())
        self.describe()

    def describe(self) -> None:
        skills, arrows = self._scene.selected_skills(), self._scene.selected_arrows()
        if len(skills) == 1 and skills[0] in self._test.skill_names:
            text = self._about(skills[0])
        elif len(arrows) == 1 and not skills:
            text = self._scene.arrows[arrows[0]].sentence
        elif skills or arrows:
            text = f"{counted(len(skills), 'skill')} and {counted(len(arrows), 'arrow')} selected."
        else:
            text = ADVICE if self.list.names else "No skill's name holds these letters."
        self.details.setPlainText(text)
        self._canvas.setAccessibleDescription(text)

    def _about(self, name: str) -> str:
        test, graph = self._test, self._scene.prerequisites
        at, qmatrix, mark = test.skill_names.index(name), test.qmatrix, self._scene.skills[name].mark
        groups = {
            "Questions": [qmatrix.questions[row] for row in qmatrix.needs[:, at].nonzero()[0]]
            if qmatrix
            else [],
            "Builds on, in purple": sorted(graph.before([name])),
            "Leads to, in green": sorted(graph.after([name])),
        }
        heading = "\n".join(filter(None, [name, test.skills[at].description, mark.caption if mark else ""]))
        lists = (f"{title} ({len(names)}):\n{', '.join(names)}" for title, names in groups.items() if names)
        return "\n\n".join([heading, *lists])

    def _matches(self) -> list[str]:
        sought = plain(self.search.text())
        names = (name for name in self._test.skill_names if sought in plain(name))
        return sorted(names, key=lambda name: plain(name) != sought)

    def _find(self, text: str) -> None:
        self.list.fill(self._matches())
        found = [name for name in self.list.names[:1] if text and name in self._scene.skills]
        if text:
            self._scene.select(found)
        for name in found:
            self._canvas.reveal(self._scene.skills[name])
        self.describe()
