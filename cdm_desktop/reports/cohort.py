"""What the office's, schools' and classes' reports share, worked out once for all of them."""

from collections import Counter
from functools import cached_property

import numpy as np

from cdm_desktop.analysis.classes import ClassResult, class_results, school_results
from cdm_desktop.analysis.comparisons import GroupResult, comparisons
from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.states import verdicts
from cdm_desktop.analysis.teaching import TeachingPlan, class_plan
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.names import reading_order
from cdm_desktop.reports.sheets import Book, Sheet

NO_SCHOOL, NO_CLASS, EVERYBODY = "No school given", "No class given", "All students"


class Cohort:
    def __init__(self, test: AssessmentView) -> None:
        self.test = test
        self.responses, self.qmatrix = test.inputs()
        self.mastery = test.current_diagnosis().mastery
        self.judged = verdicts(test)
        self.totals = totals(self.responses)
        self.title = test.assessment.title or "Skills report"
        self.schools = school_results(self.responses, self.judged)
        self.all_classes = class_results(self.responses, self.judged)
        self.classes: dict[str, list[ClassResult]] = {school.school: [] for school in self.schools}
        """Each school's classes."""
        for each in self.all_classes:
            self.classes[each.school].append(each)
        self.steps = readiness(test, self.judged)

    @cached_property
    def comparisons(self) -> list[list[GroupResult]]:
        return comparisons(self.test, self.judged, self.schools)

    def plan(self, result: ClassResult) -> TeachingPlan:
        return class_plan(result, self.steps)

    def class_name(self, result: ClassResult) -> str:
        return result.name or (NO_CLASS if self.classes[result.school][1:] else EVERYBODY)

    def class_title(self, result: ClassResult) -> str:
        """Return the class's name after its school's, for a message about the whole cohort."""
        return " ".join(filter(None, (result.school, self.class_name(result))))

    def labels(self, rows: Integers) -> dict[int, str]:
        """Return each student's name by row, with their ID where two of these students share it."""
        students = self.responses.students
        names, ids = {row: students.called(row) for row in rows.tolist()}, students.ids
        uses = Counter(names.values())
        return {row: f"{name} ({ids[row]})" if uses[name] > 1 else name for row, name in names.items()}

    def in_name_order(self, rows: Integers) -> Integers:
        called = self.responses.students.called
        return np.array(sorted(rows.tolist(), key=lambda row: reading_order(called(row))), int)

    def book(self, sheets: list[Sheet], *whose: str) -> Book:
        footer = " · ".join(filter(None, (*whose, self.title, self.test.assessment.date.isoformat())))
        return Book(tuple(sheets), self.test.project.letterhead.paper, footer)
