"""The checks of the test, and the slower ones that the user can ask for."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from cdm_desktop.analysis.quality.section import Section
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.gui.quality.sections import SectionCard, unchecked_parts
from cdm_desktop.gui.shell.checker import same_inputs
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, captioned, label
from cdm_desktop.gui.widgets.scroll_page import ScrollPage
from cdm_desktop.jobs.check import Checks, compare_methods, sensitivity

Study = Callable[..., Section]


class QualityTab(ScrollPage):
    def __init__(self, services: WindowServices) -> None:
        super().__init__("Test quality")
        self._services = services
        self._test, self._checks = new_project(), services.checker.checks
        self._variations: list[Study] = []
        self._studied: dict[str, Section] = {}
        self.variation = QComboBox()
        self.variation.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        compare = button("Compare methods", partial(self._study, "Comparing methods", compare_methods))
        vary = button("Show whose verdicts change", self._vary)
        compare.setToolTip("Diagnoses the test by every method, to see whether another would do better.")
        row = QHBoxLayout()
        row.addWidget(compare)
        row.addSpacing(16)
        row.addWidget(captioned("What if", self.variation), 1)
        row.addWidget(vary)
        self.column.insertLayout(0, row)
        for starter in (compare, vary):
            services.runner.busy_changed.connect(starter.setDisabled)
        services.checker.changed.connect(self._follow)

    def _follow(self) -> None:
        test, checks = self._services.document.test, self._services.checker.checks
        if not same_inputs(test, self._test):
            self._test, self._studied = test, {}
            self._offer_variations(test)
        elif checks is self._checks:
            return
        self._checks = checks
        self._draw()

    def _offer_variations(self, test: AssessmentView) -> None:
        questions = test.qmatrix.questions if test.assessment.fit and test.qmatrix else ()
        offers: list[tuple[str, Study]] = [("The method assumed less, or more", sensitivity)]
        for arrow in test.prerequisites.arrows:
            offers.append((f"There were no arrow {' → '.join(arrow)}", partial(sensitivity, arrow=arrow)))
        offers += [
            (f"Question {name} were left out", partial(sensitivity, question=name)) for name in questions
        ]
        self._variations = [study for _, study in offers]
        self.variation.clear()
        self.variation.addItems([words for words, _ in offers])

    def _vary(self) -> None:
        self._study("Diagnosing with the change", self._variations[self.variation.currentIndex()])

    def _study(self, title: str, study: Study) -> None:
        test = self._services.document.test

        def done(section: Section) -> None:
            if same_inputs(test, self._test):
                self._studied.pop(title, None)
                self._studied = {title: section, **self._studied}
                self._draw()

        self._services.runner.start(Job(title, partial(study, test, self._services.workers), done))

    def _draw(self) -> None:
        asked_for = [SectionCard(section, opened=True) for section in self._studied.values()]
        self.fill([*asked_for, *_parts(self._checks)])


def _parts(checks: Checks | None) -> Iterator[QWidget]:
    if checks is None:
        yield label("The checks appear here once they have run.", "muted")
        return
    yield from map(SectionCard, checks.sections)
    yield from unchecked_parts(checks)
