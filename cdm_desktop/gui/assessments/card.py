"""The sitting in hand, shown under the steps, and the menu that adds, changes and removes sittings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QPushButton, QVBoxLayout, QWidget

from cdm_desktop.domain.edits.assessment_edits import add_retest, remove_sitting
from cdm_desktop.domain.links import sure_namesakes
from cdm_desktop.gui.assessments.details_dialog import SittingDialog, spelt_out
from cdm_desktop.gui.assessments.retest_dialogs import MatchDialog, RecurringDialog
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label, literal, tooltip

MEANING = "A sitting is one test on one day. A retest is another."


class SittingCard(QWidget):
    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services, self._document = services, services.document
        self.title, self.date = label(role="strong"), label(role="muted")
        self.menu = QMenu("&Tests and retests", self)
        self.menu.aboutToShow.connect(self._fill_menu)
        sittings = QPushButton("Tests and retests")
        sittings.setToolTip(tooltip(MEANING))
        sittings.setMenu(self.menu)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 0)
        for widget in (self.title, self.date, button("Title and date…", self.edit), sittings):
            layout.addWidget(widget)
        services.document.changed.connect(self._follow_document)

    def edit(self) -> None:
        dialog = SittingDialog(self.window(), "Title and date", self._document.project)

        def apply() -> None:
            before = self._document.project
            after = dialog.applied_to(before)
            retitled = after.sitting.title != before.sitting.title
            redated = any(a.date != b.date for a, b in zip(after.sittings, before.sittings, strict=True))
            if changed := ["title"] * retitled + ["date"] * redated:
                self._document.edit(f"Change the {' and '.join(changed)}", after)

        dialog.accepted.connect(apply)
        dialog.open()

    def add(self) -> None:
        document, same = (
            self._document,
            QCheckBox("Use this test's &Q-matrix: each number needs the same skills"),
        )
        same.setEnabled(document.project.sitting.qmatrix is not None)
        dialog = SittingDialog(self.window(), "Add a retest", add_retest(document.project), same)

        def apply() -> None:
            added = add_retest(document.project, same_qmatrix=same.isChecked())
            document.edit("Add a retest", dialog.applied_to(added))
            document.revisited.emit(0)

        dialog.accepted.connect(apply)
        dialog.open()

    def _fill_menu(self) -> None:
        project, menu = self._document.project, self.menu
        # Work that is under way belongs to the sitting in hand, so that stays until it is done.
        idle, retest = not self._services.runner.busy, bool(project.earlier and project.sitting.responses)
        menu.clear()
        menu.addAction(MEANING).setEnabled(False)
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

    def _open(self, dialog: Callable[[WindowServices, QWidget], QDialog]) -> None:
        dialog(self._services, self.window()).open()

    def _match(self) -> None:
        """The links and namesakes are remembered, so the dialog finds them ready."""
        project = self._document.project
        self._services.runner.start(
            Job("Matching students", lambda _: sure_namesakes(project), lambda _: self._open(MatchDialog))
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
        self.date.setText(spelt_out(sitting.date))
