"""Shows the project's skills and arrows, and turns gestures into edits."""

from dataclasses import replace

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsSceneMouseEvent

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.prerequisites import Arrow, Prerequisites
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.canvas.items import ArrowItem, Curve, SkillItem
from cdm_desktop.gui.canvas.layout import Position, positions
from cdm_desktop.gui.document import Document


class SkillScene(QGraphicsScene):
    refused = Signal(str)
    rearranged = Signal()
    """Skills have come, gone or been laid out afresh."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # the items move too often for one
        self._document = document
        self._places: dict[str, Position] = {}
        self.skills: dict[str, SkillItem] = {}
        self.arrows: dict[Arrow, ArrowItem] = {}
        self._source: SkillItem | None = None
        self._target: SkillItem | None = None
        self._preview = Curve()
        self._preview.hide()
        self.addItem(self._preview)

    def draw(self, project: Project) -> None:
        """Changes only the items that differ, so that the selection stays and large graphs stay quick."""
        self._end_drag()
        earlier, self._places = self._places, positions(project)
        for arrow in self.arrows.keys() - set(project.prerequisites.arrows):
            gone = self.arrows.pop(arrow)
            for end in gone.ends:
                end.arrows.remove(gone)
            self.removeItem(gone)
        for name in self.skills.keys() - self._places.keys():
            self.removeItem(self.skills.pop(name))
        for name, place in self._places.items():
            if name not in self.skills:
                self.skills[name] = SkillItem(name)
                self.addItem(self.skills[name])
            self.skills[name].setPos(*place)
        for before, after in project.prerequisites.arrows:
            if (before, after) not in self.arrows:
                item = self.arrows[before, after] = ArrowItem(self.skills[before], self.skills[after])
                for end in item.ends:
                    end.arrows.append(item)
                self.addItem(item)
        laid_out = any(skill.position is None for skill in project.skills)
        if earlier.keys() != self._places.keys() or (laid_out and earlier != self._places):
            self.rearranged.emit()

    def selected_arrows(self) -> set[Arrow]:
        return {item.arrow for item in self.selectedItems() if isinstance(item, ArrowItem)}

    def add_arrow(self, arrow: Arrow) -> None:
        prerequisites = self._document.project.prerequisites
        if arrow in prerequisites.arrows:
            return
        try:
            self._edit("Add arrow", self._places, prerequisites.adding(arrow))
        except InputError as refusal:
            self.refused.emit(f"That arrow was not added. {refusal}")

    def delete_selected(self) -> None:
        if arrows := self.selected_arrows():
            name = "Delete arrow" if len(arrows) == 1 else "Delete arrows"
            self._edit(name, self._places, self._document.project.prerequisites.without(arrows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_selected()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._source = self._skill_at(event.scenePos())
        if self._source and self._source.dot_is_at(event.scenePos()):
            self.clearSelection()
            self._preview.join(self._source.dot, event.scenePos())
            self._preview.show()
            event.accept()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if self._source and len(self.selectedItems()) <= 1:
            self._aim_at(self._skill_at(event.scenePos()))
        if self._source and self._preview.isVisible():
            self._preview.join(self._source.dot, self._target.inlet if self._target else event.scenePos())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        source, target = self._source, self._target
        self._end_drag()
        if source and target:
            # A skill dropped on another means the same as its dot dropped there, so it goes back.
            source.setPos(*self._places[source.name])
            self.add_arrow((source.name, target.name))
        elif (places := {name: (item.x(), item.y()) for name, item in self.skills.items()}) != self._places:
            self._edit("Move skill", places, self._document.project.prerequisites)

    def _skill_at(self, point: QPointF) -> SkillItem | None:
        """Other than the one being dragged."""
        others = (item for item in self.items(point) if item is not self._source)
        return next((item for item in others if isinstance(item, SkillItem)), None)

    def _aim_at(self, target: SkillItem | None) -> None:
        if self._target:
            self._target.set_targeted(False)
        self._target = target
        if target:
            target.set_targeted(True)

    def _end_drag(self) -> None:
        self._aim_at(None)
        self._source = None
        self._preview.hide()

    def _edit(self, name: str, places: dict[str, Position], prerequisites: Prerequisites) -> None:
        """Every skill's place is kept with the edit, so that none jumps when the arrows change."""
        project = self._document.project
        skills = tuple(replace(skill, position=places[skill.name]) for skill in project.skills)
        self._document.edit(name, replace(project, skills=skills, prerequisites=prerequisites))
