"""The edits that the canvas and the table of arrows make, each one undo step."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.skill_edits import (
    change_skills,
    delete_skills,
    rename_skill,
    with_prerequisites,
)
from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.skills.prerequisites import Arrow
from cdm_desktop.gui.prerequisites.layout import Places
from cdm_desktop.gui.shell.document import Document


class GraphEdits(QObject):
    """The edits of skills and arrows on the canvas. Each method returns whether its edit was made."""

    refused = Signal(str)

    def __init__(self, document: Document, shown: Callable[[], Places], parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._shown = document, shown

    def place(self, name: str, places: Places) -> bool:
        return self._edit(name, lambda test: placed(test, places))

    def add(self, arrow: Arrow) -> bool:
        return self._redirect("Add arrow", {arrow: arrow})

    def change(self, old: Arrow, new: Arrow) -> bool:
        return self._redirect("Change arrow", {old: new})

    def reverse(self, arrows: Collection[Arrow]) -> bool:
        name = "Reverse arrow" if len(arrows) == 1 else "Reverse arrows"
        return self._redirect(name, {(before, after): (after, before) for before, after in arrows})

    def delete(self, skills: Collection[str], arrows: Collection[Arrow]) -> bool:
        def deleted(test: AssessmentView) -> AssessmentView:
            test = with_prerequisites(test, test.prerequisites.without(set(arrows)))
            return delete_skills(test, list(skills)) if skills else test

        name = ("Delete skill" if skills else "Delete arrow") + "s" * (len(skills or arrows) > 1)
        return bool(skills or arrows) and self._edit(name, deleted)

    def rename(self, old: str, new: str) -> bool:
        return new != old and self._edit("Rename skill", lambda test: rename_skill(test, old, new))

    def _redirect(self, name: str, changes: dict[Arrow, Arrow]) -> bool:
        """Put each new arrow in place of its old one, or add it if the old one is not there."""
        prerequisites = self._document.test.prerequisites
        try:
            changed = prerequisites.replacing(changes)
            for arrow in set(changes.values()) - set(changed.arrows):
                changed = changed.adding(arrow)
        except InputError as refusal:
            first, *others = changes.values()
            loop = [] if others else prerequisites.without(changes).loop(first)
            self.refused.emit(_explain_loop(first, loop) if loop else f"Nothing was changed. {refusal}")
            return False
        return changed != prerequisites and self._edit(name, lambda test: with_prerequisites(test, changed))

    def _edit(self, name: str, change: Callable[[AssessmentView], AssessmentView]) -> bool:
        """Make an edit, and store every skill's place with it so that none jumps when the arrows change."""
        try:
            test = change(placed(self._document.test, self._shown()))
        except InputError as refusal:
            self.refused.emit(str(refusal))
            return False
        self._document.edit(name, test)
        return True


def placed(test: AssessmentView, places: Places) -> AssessmentView:
    """Return the test with its skills at these places on the canvas."""
    moved = (skill.name for skill in test.skills if places.get(skill.name) not in (None, skill.position))
    return change_skills(test, {name: {"position": places[name]} for name in moved})


def _explain_loop(arrow: Arrow, loop: list[Arrow]) -> str:
    new, *others = (f"“{before} → {after}”" for before, after in (arrow, *loop))
    return (
        f"The arrow {new} would close a cycle with {listed(others)}. "
        "A skill cannot come before itself, so delete or reverse one of those first."
    )
