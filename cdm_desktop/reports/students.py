"""The sheets that have a row per student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import ByTeacher, State
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.reports.adjustments import adjustment_sheets
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.sheets import Column, Kind, Sheet, Value

MOST_STUDENTS = 50_000
MOST_CELLS = 1_000_000
SCORES_FILE, MASTERY_FILE = "scores.csv", "mastery.csv"
SUMS = (Column("Points", Kind.NUMBER), Column("Out of", Kind.NUMBER), Column("Correct", Kind.SHARE))


@dataclass(frozen=True, eq=False)
class StudentRows:
    """Rows kept as arrays until they are written, which is light to hold and to send to a worker."""

    who: Sequence[Sequence[str]]
    """Columns of text."""
    numbers: Floats
    """(students, columns)"""
    states: Integers | None = None
    """(students, skills), as is `overridden`."""
    overridden: Flags | None = None

    def __iter__(self) -> Iterator[list[Value]]:
        named: tuple[Value, ...] = (*State, *map(ByTeacher, State))
        for at, texts in enumerate(zip(*self.who, strict=True)):
            teachers = 0 if self.overridden is None else len(State) * self.overridden[at]
            states = [] if self.states is None else (self.states[at] + teachers).tolist()
            yield [*texts, *self.numbers[at].tolist(), *(named[state] for state in states)]


def student_sums(cohort: Cohort, rows: Integers) -> Floats:
    """(len(rows), 3): the columns of `SUMS`."""
    totals = cohort.totals
    return np.column_stack([totals.points[rows], totals.out_of[rows], totals.correct[rows]])


def student_sheets(cohort: Cohort, rows: Integers) -> tuple[list[Sheet], dict[str, str]]:
    """The sheets that are small enough for Excel, and the CSV file for the title of each that is not."""
    responses, project = cohort.responses, cohort.project
    everyone, places = responses.students, rows.tolist()
    known = {"Student": everyone.ids, "Name": everyone.names, "School": everyone.schools}
    known["Class"] = everyone.classes
    who = {heading: own for heading, texts in known.items() if any(own := [texts[at] for at in places])}
    texts, sums = list(who.values()), student_sums(cohort, rows)
    sheets: list[Sheet] = []
    left_out: dict[str, str] = {}

    def fits(title: str, columns: Sequence[Column], file: str) -> bool:
        if len(rows) > MOST_STUDENTS or len(rows) * (len(who) + len(columns)) > MOST_CELLS:
            left_out[title] = file
        return title not in left_out

    def add(title: str, columns: Sequence[Column], values: StudentRows) -> None:
        columns, frozen = [*map(Column, who), *columns], 2 if "Name" in who else 1
        sheets.append(Sheet(title, columns, values, len(rows), frozen, criteria=project.criteria))

    columns = [*SUMS, *(Column(name, Kind.STATE) for name in project.skill_names)]
    if fits("Students", columns, MASTERY_FILE):
        add(
            "Students",
            columns,
            StudentRows(texts, sums, cohort.judged.states[rows], cohort.judged.overridden[rows]),
        )
    columns = [Column(name, Kind.PROBABILITY) for name in project.skill_names]
    if fits("Probabilities", columns, MASTERY_FILE):
        add("Probabilities", columns, StudentRows(texts, cohort.mastery[rows]))
    columns = [*SUMS, *(Column(name, Kind.SCORE) for name in responses.question_names)]
    if fits("Answers", columns, SCORES_FILE):
        points = np.array([question.points for question in responses.questions])
        # Rounded, because a share in float32 times its points is not quite the number that was typed.
        earned = np.round(responses.scores[rows] * points, 4)
        add("Answers", columns, StudentRows(texts, np.hstack([sums, earned])))
    return sheets + adjustment_sheets(project, rows), left_out
