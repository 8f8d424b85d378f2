"""The arrows as a table, whose last row takes a new one."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from cdm_desktop.domain.skills.prerequisites import Arrow
from cdm_desktop.gui.prerequisites.gestures import EditingScene
from cdm_desktop.gui.widgets.controls import tooltip
from cdm_desktop.gui.widgets.tables import ROOT, Index, Role
from cdm_desktop.importing.vocabulary.headings import plain, suggestion

HEADINGS = ("Prerequisite", "Skill that builds on it", "Note")


class ArrowModel(QAbstractTableModel):
    def __init__(self, scene: EditingScene, parent: QObject) -> None:
        super().__init__(parent)
        self._scene = scene
        self.arrows: tuple[Arrow, ...] = ()
        self._begun: Arrow = "", ""

    def refresh(self) -> None:
        """Take the scene's arrows without resetting the model, so that the current cell stays."""
        arrows, known = self._scene.prerequisites.arrows, len(self.arrows)
        if len(arrows) > known:
            self.beginInsertRows(ROOT, known, len(arrows) - 1)
            self.arrows = arrows
            self.endInsertRows()
        elif len(arrows) < known:
            self.beginRemoveRows(ROOT, len(arrows), known - 1)
            self.arrows = arrows
            self.endRemoveRows()
        self.arrows = arrows
        if not self._scene.skills.keys() >= set(self._begun) - {""}:
            self._begun = "", ""
        self.dataChanged.emit(self.index(0, 0), self.index(len(arrows), 2))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.arrows) + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return (
            HEADINGS[section]
            if (orientation, role) == (Qt.Orientation.Horizontal, Role.DisplayRole)
            else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() < 2 else super().flags(index)
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole and (text := self.data(index)):
            return tooltip(text)
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        if index.row() == len(self.arrows):
            return (*self._begun, "← Type a new arrow")[index.column()]
        arrow = self.arrows[index.row()]
        item = self._scene.arrows.get(arrow)
        return (*arrow, item and (item.note.text if item.note else "Implied by other arrows" * item.implied))[
            index.column()
        ]

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        skills, edits = self._scene.skills, self._scene.edits
        name = next((skill for skill in skills if plain(skill) == plain(value)), "")
        if not name:
            if value.strip():
                edits.refused.emit(f'There is no skill "{value}".{suggestion(value, skills)}')
            return False
        adding = index.row() == len(self.arrows)
        old = self._begun if adding else self.arrows[index.row()]
        new = (old[0], name) if index.column() else (name, old[1])
        if new != old and new in self.arrows:
            edits.refused.emit(f"The arrow “{new[0]} → {new[1]}” is already in the table.")
            return False
        if not adding:
            return edits.change(old, new)
        if not all(new):
            self._begun = new
        elif edits.add(new):
            self._begun = "", ""
        self.refresh()
        return True


class _SkillChooser(QStyledItemDelegate):
    def __init__(self, scene: EditingScene, parent: QObject) -> None:
        super().__init__(parent)
        self._scene = scene

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = QComboBox(parent)
        box.setEditable(True)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setAccessibleName(HEADINGS[index.column()])
        box.addItems(sorted(self._scene.skills, key=plain))
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        editor.setCurrentIndex(editor.findText(index.data()))
        if line := editor.lineEdit():
            line.selectAll()


class ArrowTable(QTableView):
    def __init__(self, scene: EditingScene) -> None:
        super().__init__()
        self._scene, self._model = scene, ArrowModel(scene, self)
        self.setModel(self._model)
        self.setItemDelegate(_SkillChooser(scene, self))
        self.setAccessibleName("Arrows")
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self._lead_canvas)

    def refresh(self) -> None:
        self._model.refresh()
        self._lead_canvas()

    def _lead_canvas(self) -> None:
        if self.isVisible():
            arrows, rows = self._model.arrows, {index.row() for index in self.selectedIndexes()}
            self._scene.select(arrows=[arrows[row] for row in rows if row < len(arrows)])
