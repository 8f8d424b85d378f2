"""The card under the steps that names the test on screen, with the menu that goes to the others."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QPushButton, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import add_retest, remove_assessment
from cdm_desktop.domain.errors import listed
from cdm_desktop.gui.assessments.details_dialog import AssessmentDialog, spelt_out
from cdm_desktop.gui.assessments.recurring_dialog import RecurringDialog
from cdm_desktop.gui.shell.differences import RESPONSES
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.students.match_panel import MatchDialog
from cdm_desktop.gui.widgets.controls import button, label, literal, tooltip
from cdm_desktop.jobs.changes import Revision


class AssessmentCard(QWidget):
    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services, self._document = services, services.document
        self.title, self.date = label(role="strong"), label(role="muted")
        self.menu = QMenu("&Tests and retests", self)
        self.menu.aboutToShow.connect(self._fill_menu)
        tests = QPushButton("Tests and retests")
        tests.setMenu(self.menu)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 0)
        for widget in (self.title, self.date, button("Title and date…", self.edit), tests):
            layout.addWidget(widget)
        services.document.changed.connect(self._follow_document)

    def edit(self) -> None:
        test = self._document.test
        dialog = AssessmentDialog(self.window(), "Title and date", test)

        def apply() -> None:
            if changed := dialog.changed:
                self._apply(f"Change the {listed(changed)}", test, dialog, dialog.chosen())

        dialog.accepted.connect(apply)
        dialog.open()

    def add(self) -> None:
        test, same = (
            self._document.test,
            QCheckBox("Use this test's &Q-matrix: each number needs the same skills"),
        )
        same.setEnabled(test.qmatrix is not None)
        dialog = AssessmentDialog(self.window(), "Add a retest", add_retest(test), same)

        def apply() -> None:
            describe, same_qmatrix = dialog.chosen(), same.isChecked()
            self._apply(
                "Add a retest", test, dialog, lambda t: describe(add_retest(t, same_qmatrix=same_qmatrix))
            )
            self._document.revisited.emit(RESPONSES)

        dialog.accepted.connect(apply)
        dialog.open()

    def _apply(
        self,
        name: str,
        test: AssessmentView,
        dialog: AssessmentDialog,
        edit: Callable[[AssessmentView], AssessmentView],
    ) -> None:
        """Make the edit at once or, if a new date may bring a test under another class list, as a job."""
        if test.project.class_lists and "date" in dialog.changed:
            self._services.reviser.start(name, lambda now, _: edit(now), test)
        else:
            self._services.reviser.apply(name, Revision(test, edit(test), edit))

    def _fill_menu(self) -> None:
        test, menu = self._document.test, self.menu
        answered = test.assessment.responses is not None
        menu.clear()
        for each in test.project.by_date:
            action = menu.addAction(literal(each.caption), partial(self._document.go_to, each.key))
            action.setCheckable(True)
            action.setChecked(each.key == test.key)
        menu.addSeparator()
        for text, act, possible in (
            ("&Add a retest…", self.add, answered),
            (
                "Recurring &questions…",
                partial(self._open, RecurringDialog),
                answered and test.earlier and test.qmatrix,
            ),
            ("&Match students…", partial(self._open, MatchDialog), answered),
            ("&Remove this test", self._remove, len(test.project.assessments) > 1),
        ):
            menu.addAction(text, act).setEnabled(bool(possible))

    def _open(self, dialog: Callable[[WindowServices, QWidget], QDialog]) -> None:
        dialog(self._services, self.window()).open()

    def _remove(self) -> None:
        self._document.edit("Remove the test", remove_assessment(self._document.test), shown_here=True)

    def _follow_document(self) -> None:
        assessment, elided = self._document.test.assessment, self.fontMetrics().elidedText
        title = assessment.title or "Untitled test"
        self.title.setText(elided(title, Qt.TextElideMode.ElideRight, 400))
        self.title.setToolTip(tooltip(title))
        subject = elided(assessment.subject, Qt.TextElideMode.ElideRight, 160)
        self.date.setText(f"{subject}\n{spelt_out(assessment.date)}".lstrip())
