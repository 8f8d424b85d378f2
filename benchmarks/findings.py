"""How often planted faults are found, and how often a sound test raises an alarm.

Usage: python -m benchmarks.findings
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.bench import assembled, print_table
from benchmarks.designs import Design
from cdm_desktop.analysis.findings.search import find_faults
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.skill_edits import with_prerequisites
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.task import Task

KINDS = ("wrong_key", "retag_item", "doubtful_arrow")
ARROWS = ((0, 1), (1, 2), (0, 3))
SKILLS, QUESTIONS = tuple("ABCD"), tuple(f"Q{number}" for number in range(1, 29))
REPEATS = 12


def trials(
    model: str, students: int, faulty: bool, repeats: int
) -> Iterator[tuple[AssessmentView, set[tuple[str, str]]]]:
    """Tests of 28 questions on 4 skills, each with the kinds and subjects of its faults."""
    random = np.random.default_rng(students)
    design = Design(model, 4, 28, alone=3, mastery=(0.65, 0.8), correlation=0.3, true_arrows=ARROWS)
    for _ in range(repeats):
        scores, needs, *_ = design.draw(students, random)
        arrows, planted = [(SKILLS[a], SKILLS[b]) for a, b in ARROWS], set()
        if faulty:
            tag, turned = random.integers(12), random.integers(len(arrows))
            key = random.choice([row for row in range(28) if row != tag])
            scores[:, key] = 1 - scores[:, key]
            needs[tag] = np.roll(needs[tag], random.integers(1, 4))
            arrows[turned] = arrows[turned][::-1]
            planted = set(
                zip(KINDS, (QUESTIONS[key], QUESTIONS[tag], " -> ".join(arrows[turned])), strict=True)
            )
        responses = Responses(Students.of_ids(range(students)), tuple(map(Question, QUESTIONS)), scores)
        test = assembled(responses, QMatrix(QUESTIONS, SKILLS, needs))
        yield with_prerequisites(test, Prerequisites(tuple(arrows))), planted


def rates(model: str, students: int, faulty: bool, repeats: int) -> tuple[list[float], float]:
    """The share of each kind of planted fault that is found, and the sound subjects accused per test."""
    found, alarms = np.zeros(len(KINDS)), 0
    for test, planted in trials(model, students, faulty, repeats):
        raised = {(each.kind, each.subject) for each in find_faults(test, Task()).search.findings}
        found += [any(kind == hit[0] for hit in raised & planted) for kind in KINDS]
        alarms += len({subject for _, subject in raised} - {subject for _, subject in planted})
    return list(found / repeats), alarms / repeats


def main() -> None:
    rows = []
    for students in (600, 120, 30):
        faulty, sound = (
            [rates(model, students, planted, REPEATS) for model in ("dina", "acdm", "gdina")]
            for planted in (True, False)
        )
        shares = np.mean([found for found, _ in faulty], axis=0)
        alarms = [np.mean([others for _, others in each]) for each in (faulty, sound)]
        rows.append([students, *(f"{share:.0%}" for share in shares), *(f"{each:.2f}" for each in alarms)])
    header = [
        "Students",
        "Key found",
        "Tag found",
        "Arrow found",
        "False alarms per faulty test",
        "Per sound test",
    ]
    print_table(f"{3 * REPEATS} tests a row: DINA, A-CDM and G-DINA questions", header, rows)


if __name__ == "__main__":
    main()
