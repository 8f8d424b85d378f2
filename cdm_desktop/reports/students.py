"""The sheets that have a row per student."""

from collections.abc import Callable, Sequence

import numpy as np

from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.project import Project
from cdm_desktop.reports.sheets import Column, Kind, Sheet, Value

MOST_STUDENTS = 50_000
MOST_CELLS = 1_000_000
SCORES_FILE, MASTERY_FILE = "scores.csv", "mastery.csv"


def student_sheets(project: Project, judged: Verdicts) -> tuple[list[Sheet], dict[str, str]]:
    """The sheets that are small enough for Excel, and the CSV file for the title of each that is not."""
    responses, _ = project.inputs()
    mastery = project.current_diagnosis().mastery
    students = responses.students
    optional = {"Name": students.names, "School": students.schools, "Class": students.classes}
    who = {"Student": students.ids} | {heading: texts for heading, texts in optional.items() if any(texts)}
    points = np.array([question.points for question in responses.questions])
    states = tuple(State)

    def earned(student: int) -> list[float]:
        # Rounded, because a share in float32 times its points is not quite the number that was typed.
        return np.round(responses.scores[student] * points, 4).tolist()

    sums_of = totals(responses)

    def summed(student: int) -> list[Value]:
        if responses.absent[student]:
            return [None, None, None]
        return [each.item(student) for each in (sums_of.points, sums_of.out_of, sums_of.correct)]

    sums = [Column("Points", Kind.NUMBER), Column("Out of", Kind.NUMBER), Column("Correct", Kind.SHARE)]
    sheets: list[Sheet] = []
    left_out: dict[str, str] = {}

    def add(title: str, columns: list[Column], values: Callable[[int], Sequence[Value]], file: str) -> None:
        columns = [*map(Column, who), *columns]
        if len(students) > MOST_STUDENTS or len(students) * len(columns) > MOST_CELLS:
            left_out[title] = file
            return
        rows = ([*(texts[at] for texts in who.values()), *values(at)] for at in range(len(students)))
        frozen = 2 if "Name" in who else 1
        sheets.append(Sheet(title, columns, rows, len(students), frozen, criteria=project.criteria))

    add(
        "Students",
        [*sums, *(Column(name, Kind.STATE) for name in project.skill_names)],
        lambda student: [*summed(student), *(states[state] for state in judged.states[student].tolist())],
        MASTERY_FILE,
    )
    add(
        "Probabilities",
        [Column(name, Kind.PROBABILITY) for name in project.skill_names],
        lambda student: mastery[student].tolist(),
        MASTERY_FILE,
    )
    add(
        "Answers",
        [*sums, *(Column(name, Kind.NUMBER) for name in responses.question_names)],
        lambda student: [*summed(student), *earned(student)],
        SCORES_FILE,
    )
    return sheets, left_out
