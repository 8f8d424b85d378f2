"""Turns the mouse and the keys into edits: moving skills, and drawing arrows."""

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSceneMouseEvent

from cdm_desktop.domain.skills.prerequisites import Arrow, Prerequisites
from cdm_desktop.gui.prerequisites.edits import GraphEdits
from cdm_desktop.gui.prerequisites.items import Curve, Light, SkillItem
from cdm_desktop.gui.prerequisites.layout import Places
from cdm_desktop.gui.prerequisites.scene import GraphScene
from cdm_desktop.gui.shell.document import Document

Key = Qt.Key
Modifier = Qt.KeyboardModifier
DIRECTIONS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
NUDGE = 20


class EditingScene(GraphScene):
    reached = Signal(QGraphicsItem)
    """The keys have led to this item, which should be brought into view."""
    said = Signal(str)
    """This carries what a screen reader should say of the arrow being drawn."""
    rename_asked = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.edits = GraphEdits(document, lambda: self.places, self)
        self._source: SkillItem | None = None
        self._target: SkillItem | None = None
        self._barred: set[str] = set()
        self._current = ""
        """The arrow keys move on from the skill with this name."""
        self.preview = Curve()
        self.preview.hide()
        self.addItem(self.preview)

    def new_skill(self, name: str) -> SkillItem:
        item = super().new_skill(name)
        item.connectable = True
        item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsMovable)
        item.setCursor(Qt.CursorShape.PointingHandCursor)
        return item

    def draw(self, places: Places, prerequisites: Prerequisites) -> None:
        # Results that arrive in the background must not interrupt a drag.
        if (places, prerequisites) != (self.places, self.prerequisites):
            self.cancel()
            super().draw(places, prerequisites)

    def start_arrow(self) -> None:
        """Begin an arrow at the selected skill. The keys or the mouse then choose its other end."""
        if len(chosen := self.selected_skills()) == 1:
            self._begin_arrow(self.skills[chosen[0]])
            self.said.emit(f"Arrow from {chosen[0]}. Choose a skill with the arrow keys, then press Enter.")

    def next_arrow(self) -> None:
        """Select the next arrow of the skill that was selected last."""
        self._current = next(iter(self.selected_skills()), self._current)
        own = [arrow for arrow in self.arrows if self._current in arrow] or list(self.arrows)
        if own:
            at = next((at for at, arrow in enumerate(own) if self.arrows[arrow].isSelected()), -1)
            self.select(arrows=[own[(at + 1) % len(own)]])

    def carry(self, name: str, point: QPointF) -> None:
        """Move a skill that is being dragged in from the list to this point."""
        self._source = self.skills[name]
        self._source.setPos(point)
        self._follow({name})
        self._aim_at(self._skill_at(point))

    def drop(self) -> None:
        source, target = self._source, self._target
        moved = {n: at for n, item in self.skills.items() if (at := (item.x(), item.y())) != self.places[n]}
        self.cancel()
        if source and target:
            # A skill dropped on another means the same as its dot dropped there, so it goes back.
            arrow = source.name, target.name
            if not self.edits.add(arrow):
                self.light(dict.fromkeys(self.prerequisites.loop(arrow), Light.LOOP))
        elif moved:
            self.edits.place("Move skill" if len(moved) == 1 else "Move skills", moved)

    def cancel(self) -> None:
        """End any drag, and put back what it moved."""
        strayed = {name for name, item in self.skills.items() if (item.x(), item.y()) != self.places[name]}
        for name in strayed:
            self.skills[name].setPos(*self.places[name])
        self._follow(strayed)
        if grabber := self.mouseGrabberItem():
            grabber.ungrabMouse()
        self._source, self._target, self._barred = None, None, set()
        self.preview.hide()
        self.light_selection()

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        event.accept()
        if self._source:  # an arrow begun with the keys ends where the button is let go
            self._aim_at(self._skill_at(event.scenePos()))
            return
        skill = self._skill_at(event.scenePos())
        if event.button() != Qt.MouseButton.LeftButton:
            item = next(iter(self.items(event.scenePos())), None)
            if item and not item.isSelected():
                self.select()
                item.setSelected(True)
        elif skill and skill.dot_is_at(event.scenePos()):
            self.select()
            self._begin_arrow(skill)
        else:
            if event.modifiers() & Modifier.ShiftModifier:
                event.setModifiers(Modifier.ControlModifier)  # the key with which Qt adds to a selection
            self._source = skill
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if self._source and self.preview.isVisible():
            self._aim_at(self._skill_at(event.scenePos()))
            if not self._target:
                self.preview.join(self._source.dot, event.scenePos())
            return
        super().mouseMoveEvent(event)
        if self._source:
            self._follow(moving := set(self.selected_skills()))
            if len(moving) == 1:
                self._aim_at(self._skill_at(event.scenePos()))

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if event.modifiers() & Modifier.ShiftModifier:
            event.setModifiers(Modifier.ControlModifier)
        super().mouseReleaseEvent(event)
        self.drop()

    def mouseDoubleClickEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if skill := self._skill_at(event.scenePos()):
            self.select([skill.name])
            self.rename_asked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DIRECTIONS:
            self._go(DIRECTIONS[event.key()], event.modifiers())
        elif event.key() in (Key.Key_Return, Key.Key_Enter):
            (self.drop if self.preview.isVisible() else self.start_arrow)()
        elif event.key() == Key.Key_Escape:
            (self.cancel if self._source else self.select)()
        else:
            event.ignore()

    def _go(self, direction: tuple[int, int], modifiers: Modifier) -> None:
        chosen, (right, down) = self.selected_skills(), direction
        if self._source and self.preview.isVisible():
            if name := self._nearest((self._target or self._source).name, direction, self._source.name):
                self._aim_at(self.skills[name])
                self.reached.emit(self.skills[name])
                self.said.emit(f"To {name}" + ": barred, as it would close a cycle" * (name in self._barred))
        elif modifiers & Modifier.ControlModifier:
            places = {name: self.places[name] for name in chosen}
            if moved := {name: (x + right * NUDGE, y + down * NUDGE) for name, (x, y) in places.items()}:
                self.edits.place("Move skill" if len(moved) == 1 else "Move skills", moved)
                self.reached.emit(self.skills[chosen[0]])
        elif self.skills:
            if self._current not in (chosen or self.skills):
                self._current = chosen[0] if chosen else min(self.places, key=self.places.__getitem__)
            if chosen:
                self._current = self._nearest(self._current, direction) or self._current
            self.select([self._current, *(chosen if modifiers & Modifier.ShiftModifier else ())])
            self.reached.emit(self.skills[self._current])

    def _nearest(self, start: str, direction: tuple[int, int], other_than: str = "") -> str | None:
        """Return the nearest skill in this direction, preferring those straight ahead."""
        (x, y), (right, down) = self.places[start], direction
        distances = {
            name: ((aside := abs((to_x - x) * down + (to_y - y) * right)) > ahead, ahead + 2 * aside)
            for name, (to_x, to_y) in self.places.items()
            if (ahead := (to_x - x) * right + (to_y - y) * down) > 0 and name != other_than
        }
        return min(distances, key=distances.__getitem__, default=None)

    def _begin_arrow(self, source: SkillItem) -> None:
        self._source = source
        self.preview.join(source.dot, source.dot + QPointF(40, 0))
        self.preview.show()
        self._show_targets(source)

    def _skill_at(self, point: QPointF) -> SkillItem | None:
        """Return the topmost skill at this point, other than the one being dragged."""
        x, y = point.x(), point.y()
        near = (
            self.skills[n] for n, (a, b) in reversed(self.places.items()) if abs(a - x) + abs(b - y) < 200
        )
        return next((s for s in near if s is not self._source and s.contains(point - s.pos())), None)

    def _aim_at(self, target: SkillItem | None) -> None:
        if self._source and target is not self._target:
            self._target = target
            self._show_targets(self._source)

    def _show_targets(self, source: SkillItem) -> None:
        self._barred = self.prerequisites.before([source.name])
        lights: dict[str | Arrow, Light] = dict.fromkeys(self._barred, Light.BARRED)
        self.preview.light = Light.TARGET
        if target := self._target:
            loop = self.prerequisites.loop((source.name, target.name))
            lights |= dict.fromkeys(loop, Light.LOOP)
            lights[target.name] = self.preview.light = Light.LOOP if loop else Light.TARGET
            self.preview.join(source.dot, target.inlet, self.obstacles)
        self.preview.update()
        self.light(lights)

    def _follow(self, moved: set[str]) -> None:
        for item in (*self.arrows.values(), *self.suggested):
            if moved.intersection(item.arrow):
                item.follow(self.obstacles)
