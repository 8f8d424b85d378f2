"""The sheets that have a row per student."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import ByTeacher, State
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.sheets import Column, Kind, Rows, Sheet, Value

MOST_STUDENTS = 50_000
MOST_CELLS = 1_000_000
SCORES_FILE, MASTERY_FILE, STATES_FILE = "scores.csv", "mastery.csv", "states.csv"
SUMS = (Column("Points", Kind.NUMBER), Column("Out of", Kind.NUMBER), Column("Correct", Kind.SHARE))


@dataclass(frozen=True, eq=False)
class StudentRows:
    """Rows kept as arrays until they are written, which is light to hold and to send to a worker."""

    who: Sequence[Sequence[str]]
    """The columns of text that say whose each row is."""
    numbers: Floats
    """(students, columns)"""
    states: Integers | None = None
    """(students, skills), as is `overridden`."""
    overridden: Flags | None = None

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[list[Value]]:
        named: tuple[Value, ...] = (*State, *map(ByTeacher, State))
        for at, texts in enumerate(zip(*self.who, strict=True)):
            teachers = 0 if self.overridden is None else len(State) * self.overridden[at]
            states = [] if self.states is None else (self.states[at] + teachers).tolist()
            yield [*texts, *self.numbers[at].tolist(), *(named[state] for state in states)]


def who_columns(test: AssessmentView, rows: Sequence[int]) -> dict[str, list[str]]:
    """Return, by heading, the columns that say whose each row is, less those that would be empty."""
    everyone = test.inputs()[0].students
    known = {
        "Student": everyone.ids,
        "Name": everyone.names,
        "School": everyone.schools,
        "Class": everyone.classes,
    }
    return {heading: own for heading, texts in known.items() if any(own := [texts[row] for row in rows])}


def named_sheet(
    test: AssessmentView, title: str, columns: Sequence[Column], lines: Sequence[tuple[int, Sequence[Value]]]
) -> Sheet:
    """Return a sheet of students. Each line is a row of the responses, and the values after the name."""
    who = who_columns(test, [row for row, _ in lines])
    rows = [[*texts, *values] for *texts, (_, values) in zip(*who.values(), lines, strict=True)]
    return _sheet(test, title, who, columns, rows)


def too_large(students: int, columns: int) -> bool:
    return students > MOST_STUDENTS or students * columns > MOST_CELLS


def student_sums(cohort: Cohort, rows: Integers) -> Floats:
    """Return the columns of `SUMS` for these students: (len(rows), 3)."""
    totals = cohort.totals
    return np.column_stack([totals.points[rows], totals.out_of[rows], totals.correct[rows]])


def student_sheets(cohort: Cohort, rows: Integers) -> tuple[list[Sheet], dict[str, str]]:
    """Return the sheets that are small enough for Excel and, by title, the CSV file of each that is not."""
    responses, test = cohort.responses, cohort.test
    who = who_columns(test, rows.tolist())
    texts, sums = list(who.values()), student_sums(cohort, rows)
    sheets: list[Sheet] = []
    left_out: dict[str, str] = {}

    def fits(title: str, columns: Sequence[Column], file: str) -> bool:
        if too_large(len(rows), len(who) + len(columns)):
            left_out[title] = file
        return title not in left_out

    def add(title: str, columns: Sequence[Column], values: StudentRows) -> None:
        sheets.append(_sheet(test, title, who, columns, values))

    columns = [*SUMS, *(Column(name, Kind.STATE) for name in test.skill_names)]
    if fits("Students", columns, STATES_FILE):
        add(
            "Students",
            columns,
            StudentRows(texts, sums, cohort.judged.states[rows], cohort.judged.overridden[rows]),
        )
    columns = [Column(name, Kind.PROBABILITY) for name in test.skill_names]
    if fits("Probabilities", columns, MASTERY_FILE):
        add("Probabilities", columns, StudentRows(texts, cohort.mastery[rows]))
    columns = [*SUMS, *(Column(name, Kind.SCORE) for name in responses.question_names)]
    if fits("Answers", columns, SCORES_FILE):
        points = np.array([question.points for question in responses.questions])
        # Rounded, because a share in float32 times its points is not quite the number that was typed.
        earned = np.round(responses.scores[rows] * points, 4)
        add("Answers", columns, StudentRows(texts, np.hstack([sums, earned])))
    return sheets + adjustment_sheets(test, rows), left_out


def adjustment_sheets(test: AssessmentView, rows: Integers) -> list[Sheet]:
    """Return the sheets of these students' teachers' judgements and statuses, where there are any."""
    wanted = set(rows.tolist())
    judgements = [
        (row, (test.skill_names[skill], ByTeacher(State(each.state)), each.reason))
        for (row, skill), each in sorted(test.judgements.items())
        if row in wanted
    ]
    statuses = [
        (row, (each.kind.value, each.note))
        for row, each in sorted(test.scored.statuses.items())
        if row in wanted
    ]
    judged = [Column("Skill"), Column("State", Kind.STATE), Column("Reason", Kind.PROSE)]
    sheets = (
        named_sheet(test, "Teachers' judgements", judged, judgements),
        named_sheet(test, "Statuses", [Column("Status"), Column("Note", Kind.PROSE)], statuses),
    )
    return [each for each in sheets if each.rows]


def _sheet(
    test: AssessmentView, title: str, who: Collection[str], columns: Sequence[Column], rows: Rows
) -> Sheet:
    return Sheet(
        title, [*map(Column, who), *columns], rows, 1 + ("Name" in who), criteria=test.project.criteria
    )
