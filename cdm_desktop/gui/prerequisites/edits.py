"""The edits that the canvas and the table of arrows make, each one undo step."""

from collections.abc import Callable, Collection
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.edits.skill_edits import delete_skills, rename_skill
from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.skills.prerequisites import Arrow
from cdm_desktop.gui.prerequisites.layout import Places
from cdm_desktop.gui.shell.document import Document


class GraphEdits(QObject):
    """Each edit returns whether it was made."""

    refused = Signal(str)

    def __init__(self, document: Document, shown: Callable[[], Places], parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._shown = document, shown

    def place(self, name: str, places: Places) -> bool:
        return self._edit(name, lambda project: _placed(project, places))

    def add(self, arrow: Arrow) -> bool:
        return self._redirect("Add arrow", {arrow: arrow})

    def change(self, old: Arrow, new: Arrow) -> bool:
        return self._redirect("Change arrow", {old: new})

    def reverse(self, arrows: Collection[Arrow]) -> bool:
        name = "Reverse arrow" if len(arrows) == 1 else "Reverse arrows"
        return self._redirect(name, {(before, after): (after, before) for before, after in arrows})

    def delete(self, skills: Collection[str], arrows: Collection[Arrow]) -> bool:
        def deleted(project: Project) -> Project:
            project = replace(project, prerequisites=project.prerequisites.without(set(arrows)))
            return delete_skills(project, list(skills)) if skills else project

        name = ("Delete skill" if skills else "Delete arrow") + "s" * (len(skills or arrows) > 1)
        return bool(skills or arrows) and self._edit(name, deleted)

    def rename(self, old: str, new: str) -> bool:
        return new != old and self._edit("Rename skill", lambda project: rename_skill(project, old, new))

    def _redirect(self, name: str, changes: dict[Arrow, Arrow]) -> bool:
        """An arrow that is not there yet is added."""
        prerequisites = self._document.project.prerequisites
        try:
            changed = prerequisites.replacing(changes)
            for arrow in set(changes.values()) - set(changed.arrows):
                changed = changed.adding(arrow)
        except InputError as refusal:
            first, *others = changes.values()
            loop = [] if others else prerequisites.without(changes).loop(first)
            self.refused.emit(_explain_loop(first, loop) if loop else f"Nothing was changed. {refusal}")
            return False
        return changed != prerequisites and self._edit(name, lambda p: replace(p, prerequisites=changed))

    def _edit(self, name: str, change: Callable[[Project], Project]) -> bool:
        """Every skill's place is kept with the edit, so that none jumps when the arrows change."""
        try:
            project = change(_placed(self._document.project, self._shown()))
        except InputError as refusal:
            self.refused.emit(str(refusal))
            return False
        self._document.edit(name, project)
        return True


def _placed(project: Project, places: Places) -> Project:
    skills = (
        skill
        if (place := places.get(skill.name)) in (None, skill.position)
        else replace(skill, position=place)
        for skill in project.skills
    )
    return replace(project, skills=tuple(skills))


def _explain_loop(arrow: Arrow, loop: list[Arrow]) -> str:
    new, *others = (f"“{before} → {after}”" for before, after in (arrow, *loop))
    return (
        f"The arrow {new} would close a cycle with {listed(others)}. "
        "A skill cannot come before itself, so delete or reverse one of those first."
    )
