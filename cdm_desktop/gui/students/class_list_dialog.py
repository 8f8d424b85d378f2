"""The class list: open one, see who does not match it, and pair them by hand."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.responses import Students
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.gui.widgets.file_faults import FileFaults
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, student_columns
from cdm_desktop.gui.widgets.templates import template_button
from cdm_desktop.jobs.load import load_roster, pair_student, with_roster
from cdm_desktop.jobs.templates import Template


def open_roster(services: WindowServices, parent: QWidget) -> "RosterDialog":
    dialog = RosterDialog(services, parent)
    dialog.open()
    return dialog


class StudentList(TableView):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._rows: list[int] = []
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setStretchLastSection(True)

    @property
    def chosen(self) -> int | None:
        return next((self._rows[index.row()] for index in self.selectionModel().selectedRows()), None)

    def show_rows(
        self, students: Students, rows: list[int], note: Callable[[int], str] | None = None
    ) -> None:
        def narrowed(title: str, text: Callable[[int], str]) -> ViewColumn:
            return ViewColumn(title, lambda at: text(rows[at]))

        self._rows = rows
        columns = [
            narrowed(each.title, each.text) for each in student_columns(students) if each.title != "Form"
        ]
        self.fill(len(rows), columns + ([narrowed("Conflict", note)] if note else []))


class RosterDialog(QDialog):
    def __init__(self, services: WindowServices, parent: QWidget) -> None:
        super().__init__(parent)
        self._services = services
        self.setWindowTitle("Class list")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.summary, self.faults = label(), FileFaults(services)
        self.unlisted, self.absent = StudentList("Not matched"), StudentList("Only on the class list")
        self.search = QLineEdit(placeholderText="Find a name or ID")
        self.search.setAccessibleName("Find on the class list")
        self._pair = button("Pair these two", lambda: self._settle(self.absent.chosen), primary=True)
        self._apart = button("Not on the list", lambda: self._settle(None))
        self._forget = button("Undo all pairs", self._forget_pairs)
        self._remove = button("Remove list", self._remove_list)
        self._lists = QWidget()
        self._lay_out()
        for table in (self.unlisted, self.absent):
            table.selectionModel().selectionChanged.connect(self._offer)
        self.search.textChanged.connect(self._list_absent)
        services.document.changed.connect(self._draw)
        services.runner.busy_changed.connect(self._offer)
        self.rejected.connect(self.faults.cancel)
        self._draw()
        size_window(self, 900, 500)

    def accept(self) -> None:
        """Waits for a list that is still being read, and stays open if that is refused."""
        if self.faults.working:
            self.faults.edited.connect(self.accept, Qt.ConnectionType.QueuedConnection)
        else:
            super().accept()

    def _lay_out(self) -> None:
        lists = QGridLayout(self._lists)
        lists.setContentsMargins(0, 0, 0, 0)
        lists.addWidget(label("In the responses, but not matched", "strong"), 0, 0)
        lists.addWidget(label("Only on the class list: absent", "strong"), 0, 1)
        lists.addWidget(self.search, 0, 2)
        lists.addWidget(self.unlisted, 1, 0)
        lists.addWidget(self.absent, 1, 1, 1, 2)
        for column, stretch in enumerate((6, 3, 2)):
            lists.setColumnStretch(column, stretch)
        pairing, files = QHBoxLayout(), QHBoxLayout()
        for each in (self._pair, self._apart, self._forget):
            pairing.addWidget(each)
        pairing.addStretch()
        lists.addLayout(pairing, 2, 0, 1, 3)
        files.addWidget(button("Open class list…", self._choose))
        files.addWidget(template_button(self._services, Template.ROSTER))
        files.addWidget(self._remove)
        files.addStretch()
        files.addWidget(button("Close", self.accept))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSpacing(14)
        layout.addWidget(self.summary)
        layout.addWidget(self.faults, 10)
        layout.addWidget(self._lists, 20)
        layout.addStretch(1)
        layout.addLayout(files)

    def _draw(self) -> None:
        project = self._services.document.project
        enrolment, responses = project.enrolment, project.read
        self.summary.setText(_summary(project))
        self._remove.setVisible(project.roster is not None)
        self._forget.setEnabled(bool(project.sitting.pairs))
        self._lists.setVisible(enrolment is not None)
        if enrolment and responses:
            conflicts, listed = enrolment.conflicts, enrolment.roster.students

            def conflict(row: int) -> str:
                other = conflicts.get(row)
                return "" if other is None else f"Listed as {listed.called(other)}"

            rows = sorted(enrolment.unlisted.tolist(), key=lambda row: row not in conflicts)
            self.unlisted.show_rows(responses.students, rows, conflict if conflicts else None)
            self._list_absent()

    def _list_absent(self) -> None:
        if enrolment := self._services.document.project.enrolment:
            listed, wanted = enrolment.roster.students, self.search.text().strip().casefold()
            rows = enrolment.rows[enrolment.sat :].tolist()
            self.absent.show_rows(
                listed, [r for r in rows if wanted in f"{listed.ids[r]} {listed.names[r]}".casefold()]
            )
        self._offer()

    def _offer(self) -> None:
        ready = self.unlisted.chosen is not None and not self._services.runner.busy
        self._apart.setEnabled(ready)
        self._pair.setEnabled(ready and self.absent.chosen is not None)

    def _choose(self) -> None:
        if paths := self._services.chooser.existing("Open a class list"):
            self.faults.open("Open class list", paths[0], load_roster)

    def _settle(self, listed: int | None) -> None:
        if (student := self.unlisted.chosen) is not None:
            self.faults.edit("Pair students", lambda project, _: pair_student(project, student, listed))

    def _forget_pairs(self) -> None:
        self.faults.edit(
            "Undo pairs", lambda project, _: with_roster(project.with_sitting(pairs=()), project.roster)
        )

    def _remove_list(self) -> None:
        self.faults.edit("Remove class list", lambda project, _: with_roster(project, None))


def _summary(project: Project) -> str:
    roster, enrolment = project.roster, project.enrolment
    if roster is None:
        return (
            "A class list adds names, schools, classes and languages, and shows who was absent. "
            "Open a CSV or Excel file with a row for each student."
        )
    size = f"{roster.source} lists {counted(len(roster.students), 'student')}."
    if enrolment is None:
        return f"{size} They will be matched when you open the responses."
    unlisted, conflicts = len(enrolment.unlisted), len(enrolment.conflicts)
    words = [size, f"{enrolment.sat - unlisted:,} of the {enrolment.sat:,} in the responses are matched."]
    if conflicts:
        words.append(
            f"{counted(conflicts, 'student')} in conflict will get no family page until that is settled."
        )
    if unlisted:
        words.append("To pair two rows that are one child, choose one on each side.")
    return " ".join(words)
