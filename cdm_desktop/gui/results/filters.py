"""Narrows a view to a school or a class."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.reports.cohort import NO_CLASS, NO_SCHOOL


class Filter(QComboBox):
    """A drop-down list whose first entry lets everything through."""

    def __init__(self, name: str, everything: str) -> None:
        super().__init__()
        self._everything = everything
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)

    @property
    def chosen(self) -> int | None:
        return self.currentIndex() - 1 if self.currentIndex() > 0 else None

    def offer(self, options: Sequence[str]) -> None:
        """List these options, and keep the user's choice if it is still among them."""
        before = self.currentText()
        self.clear()
        self.addItems([self._everything, *options])
        self.setCurrentIndex(max(0, self.findText(before)))
        longest = self.fontMetrics().horizontalAdvance(max([self._everything, *options], key=len))
        self.view().setMinimumWidth(min(longest + 40, 600))


class ClassFilter(QWidget):
    changed = Signal()

    def __init__(self, *, stacked: bool = False) -> None:
        super().__init__()
        self._classes: list[ClassResult] = []
        self._schools: list[str] = []
        self._offered: list[ClassResult] = []
        self.school, self.room = Filter("School", "All schools"), Filter("Class", "All classes")
        layout = QVBoxLayout(self) if stacked else QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        self.school.activated.connect(self._offer_classes)
        for each in (self.school, self.room):
            layout.addWidget(each)
            each.activated.connect(self.changed)

    @property
    def chosen(self) -> list[ClassResult]:
        return self._offered if self.room.chosen is None else [self._offered[self.room.chosen]]

    def offer(self, classes: list[ClassResult]) -> None:
        self._classes, self._schools = classes, list(dict.fromkeys(each.school for each in classes))
        self.school.offer([school or NO_SCHOOL for school in self._schools])
        self.school.setVisible(len(self._schools) > 1)
        self.setVisible(len(classes) > 1)
        self._offer_classes()

    def _offer_classes(self) -> None:
        at = self.school.chosen
        self._offered = [each for each in self._classes if at is None or each.school == self._schools[at]]
        several = at is None and len(self._schools) > 1
        self.room.offer([class_title(each, with_school=several) for each in self._offered])


def class_title(result: ClassResult, *, with_school: bool) -> str:
    name = result.name or NO_CLASS
    return f"{name} · {result.school or NO_SCHOOL}" if with_school else name
