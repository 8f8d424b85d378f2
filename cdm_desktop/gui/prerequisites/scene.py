"""Shows skills and arrows. It edits nothing, so any page can use it."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QMarginsF, QObject, QRectF, QSignalBlocker, Signal
from PySide6.QtWidgets import QGraphicsScene

from cdm_desktop.domain.skills.prerequisites import Arrow, Prerequisites
from cdm_desktop.gui.prerequisites.items import SELECTABLE, ArrowItem, Light, Mark, Note, SkillItem, Support
from cdm_desktop.gui.prerequisites.layout import Places
from cdm_desktop.gui.prerequisites.routes import Obstacles


class GraphScene(QGraphicsScene):
    rearranged = Signal()
    """The whole graph is new, or has been laid out afresh."""
    picked = Signal()
    """The selection, or the graph around it, has changed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # the items move too often for one
        self.places: Places = {}
        self.prerequisites = Prerequisites()
        self.skills: dict[str, SkillItem] = {}
        self.arrows: dict[Arrow, ArrowItem] = {}
        self.obstacles = Obstacles(())
        self.suggested: list[ArrowItem] = []
        self.notes: Mapping[Arrow, Note] = {}
        self.selectionChanged.connect(self.picked)
        self.picked.connect(self.light_selection)

    def draw(self, places: Places, prerequisites: Prerequisites) -> None:
        """Change only the items that differ, so that the selection stays and large graphs stay quick."""
        earlier, self.places, self.prerequisites = self.places, places, prerequisites
        with QSignalBlocker(self):
            for arrow in self.arrows.keys() - set(prerequisites.arrows):
                self.removeItem(self.arrows.pop(arrow))
            for name in self.skills.keys() - places.keys():
                self.removeItem(self.skills.pop(name))
        for name, place in places.items():
            if name not in self.skills:
                self.skills[name] = self.new_skill(name)
                self.addItem(self.skills[name])
            self.skills[name].setPos(*place)
        moved = places != earlier
        if moved:
            self.obstacles = Obstacles(places.values())
        for arrow in prerequisites.arrows:
            if new := arrow not in self.arrows:
                self.arrows[arrow] = ArrowItem(self.skills[arrow[0]], self.skills[arrow[1]])
                self.arrows[arrow].setFlag(SELECTABLE)
                self.addItem(self.arrows[arrow])
            if new or moved:
                self.arrows[arrow].follow(self.obstacles)
        self.note_arrows(self.notes)
        self.picked.emit()
        if len(set(places.values()) & set(earlier.values())) < len(places) / 2 and not self.selectedItems():
            self.rearranged.emit()

    def new_skill(self, name: str) -> SkillItem:
        item = SkillItem(name)
        item.setFlag(SELECTABLE)
        return item

    def mark_skills(self, marks: Mapping[str, Mark]) -> None:
        for name, item in self.skills.items():
            if item.mark != marks.get(name):
                item.mark = marks.get(name)
                item.update()

    def note_arrows(self, notes: Mapping[Arrow, Note]) -> None:
        """Give each of these arrows a badge, with its note as a tooltip, and take the others' away."""
        self.notes = notes
        for arrow, item in self.arrows.items():
            item.describe(arrow in self.prerequisites.implied, notes.get(arrow))
        while self.suggested:
            self.removeItem(self.suggested.pop())
        for arrow, note in notes.items():
            undrawn = arrow not in self.arrows and self.skills.keys() >= set(arrow)
            if undrawn and note.support is Support.SUGGESTED:
                self.suggested.append(item := ArrowItem(self.skills[arrow[0]], self.skills[arrow[1]]))
                self.addItem(item)
                item.describe(False, note)
                item.follow(self.obstacles)

    def selected_skills(self) -> list[str]:
        return [name for name, item in self.skills.items() if item.isSelected()]

    def selected_arrows(self) -> list[Arrow]:
        return [arrow for arrow, item in self.arrows.items() if item.isSelected()]

    def select(self, skills: Collection[str] = (), arrows: Collection[Arrow] = ()) -> None:
        chosen = {*skills, *arrows}
        with QSignalBlocker(self):
            for key, item in (*self.skills.items(), *self.arrows.items()):
                item.setSelected(key in chosen)
        self.picked.emit()

    def bounds(self) -> QRectF:
        bounds = QRectF()
        for item in (*self.skills.values(), *self.arrows.values()):
            bounds |= item.sceneBoundingRect()
        return bounds + (QMarginsF() + 20)

    def light_selection(self) -> None:
        chosen = set(self.selected_skills())
        lights: dict[str | Arrow, Light] = {}
        sides = {
            Light.BEFORE: self.prerequisites.before(chosen),
            Light.AFTER: self.prerequisites.after(chosen),
        }
        for light, side in sides.items():
            side |= chosen
            lights |= dict.fromkeys(side, light)
            lights |= {arrow: light for arrow in self.arrows if side.issuperset(arrow)}
        self.light(lights, Light.FADED if chosen else Light.PLAIN)

    def light(self, lights: Mapping[str | Arrow, Light], others: Light = Light.PLAIN) -> None:
        items: dict[str | Arrow, SkillItem | ArrowItem] = dict((*self.skills.items(), *self.arrows.items()))
        for key, item in items.items():
            if item.light is not (light := lights.get(key, others)):
                item.light = light
                item.update()
