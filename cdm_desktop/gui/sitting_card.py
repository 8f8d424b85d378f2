"""The sitting in hand, shown under the steps, and the menu that adds, changes and removes sittings."""

import datetime
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDateEdit,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from cdm_desktop.domain.links import links
from cdm_desktop.domain.sitting_edits import add_retest, remove_sitting
from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.parts import button, label, literal, tooltip
from cdm_desktop.gui.retest_dialogs import MatchDialog, RecurringDialog
from cdm_desktop.gui.runner import Job

Button = QDialogButtonBox.StandardButton


class SittingCard(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._document = desk, desk.document
        self.title, self.date = label(role="strong"), label(role="muted")
        self.menu = QMenu("Si&ttings", self)
        self.menu.aboutToShow.connect(self._fill_menu)
        sittings = QPushButton("Sittings")
        sittings.setMenu(self.menu)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 0)
        for widget in (self.title, self.date, button("Title and date…", self.edit), sittings):
            layout.addWidget(widget)
        desk.document.changed.connect(self._follow_document)

    def edit(self) -> None:
        document = self._document

        def apply(title: str, date: datetime.date) -> None:
            new = {"title": title, "date": date}
            if changed := [name for name in new if new[name] != getattr(document.project.sitting, name)]:
                document.edit(f"Change the {' and '.join(changed)}", document.project.with_sitting(**new))

        self._ask("Title and date", document.project.sitting.title, document.project.sitting.date, apply)

    def add(self) -> None:
        document, same = (
            self._document,
            QCheckBox("Use this test's &Q-matrix: each number needs the same skills"),
        )
        same.setEnabled(document.project.sitting.qmatrix is not None)

        def apply(title: str, date: datetime.date) -> None:
            document.edit(
                "Add a retest", add_retest(document.project, title, date, same_qmatrix=same.isChecked())
            )
            document.revisited.emit(0)

        usual = add_retest(document.project).sitting
        self._ask("Add a retest", usual.title, usual.date, apply, same)

    def _ask(
        self,
        purpose: str,
        name: str,
        day: datetime.date,
        apply: Callable[[str, datetime.date], None],
        *more: QWidget,
    ) -> None:
        dialog = QDialog(self.window())
        dialog.setWindowTitle(purpose)
        title = QLineEdit(name)
        title.setMinimumWidth(340)
        date = QDateEdit(_day(day))
        date.setCalendarPopup(True)
        date.setDisplayFormat("d MMMM yyyy")
        buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        form = QFormLayout(dialog)
        form.addRow("&Title of the test", title)
        form.addRow("&Date it was sat", date)
        for widget in (*more, buttons):
            form.addRow(widget)
        title.selectAll()
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        dialog.accepted.connect(
            lambda: apply(
                title.text().strip(),
                datetime.date(date.date().year(), date.date().month(), date.date().day()),
            )
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _fill_menu(self) -> None:
        project, menu = self._document.project, self.menu
        # Work that is under way belongs to the sitting in hand, so that stays until it is done.
        idle, retest = not self._desk.runner.busy, bool(project.earlier and project.sitting.responses)
        menu.clear()
        for number in project.by_date:
            action = menu.addAction(literal(project.sittings[number].caption), partial(self._switch, number))
            action.setCheckable(True)
            action.setChecked(number == project.current)
            action.setEnabled(idle)
        menu.addSeparator()
        for text, act, possible in (
            ("&Add a retest…", self.add, project.sitting.responses is not None),
            (
                "Recurring &questions…",
                partial(self._open, RecurringDialog),
                retest and project.qmatrix is not None,
            ),
            ("&Match students…", self._match, retest and project.qmatrix is not None),
            ("&Remove this sitting", self._remove, len(project.sittings) > 1),
        ):
            menu.addAction(text, act).setEnabled(idle and possible)

    def _open(self, dialog: Callable[[Desk, QWidget], QDialog]) -> None:
        dialog(self._desk, self.window()).open()

    def _match(self) -> None:
        """The links are remembered, so the dialog finds them ready."""
        project = self._document.project
        self._desk.runner.start(
            Job("Matching students", lambda _: links(project), lambda _: self._open(MatchDialog))
        )

    def _switch(self, number: int) -> None:
        if number != self._document.project.current:
            self._document.edit("Go to another sitting", self._document.project.at(number), shown_here=True)

    def _remove(self) -> None:
        self._document.edit("Remove the sitting", remove_sitting(self._document.project), shown_here=True)

    def _follow_document(self) -> None:
        sitting = self._document.project.sitting
        title = sitting.title or "Untitled test"
        self.title.setText(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 400))
        self.title.setToolTip(tooltip(title))
        self.date.setText(QLocale().toString(_day(sitting.date), "d MMMM yyyy"))


def _day(date: datetime.date) -> QDate:
    return QDate(date.year, date.month, date.day)
