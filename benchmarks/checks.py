"""How long the default checks take, and how often they raise an alarm on a sound test.

Usage: python -m benchmarks.checks
"""

from collections import Counter

import numpy as np

from benchmarks.bench import assembled, measured, print_table, shared
from benchmarks.designs import Design
from benchmarks.findings import QUESTIONS, SKILLS
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.edits.class_list_edits import with_class_list
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.roster import FurtherColumn, Roster
from cdm_desktop.jobs import load
from cdm_desktop.jobs.check import check_assessment
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.workers import Workers

ALARMS = ("Pairs of questions", "Unusual papers", "Fairness")
MODELS, REPEATS = ("dina", "acdm", "gdina"), 6


def diagnosed(test: AssessmentView, method: Method | None = None) -> AssessmentView:
    return diagnose(test.changed(method=method or Method()), Workers(1))


def public(name: str, responses: str = "responses.csv") -> AssessmentView:
    folder = shared(f"data/{name}")
    return load.load_qmatrix(load.load_responses(new_project(), [folder / responses]), folder / "qmatrix.csv")


def sound(model: str, students: int, random: np.random.Generator) -> AssessmentView:
    """A faultless test, with a roster whose supported students hold far fewer skills than the others."""
    cohort = Design(model, len(SKILLS), len(QUESTIONS), alone=3).draw(students, random)
    supported = random.random(students) < np.where(cohort.truth[:, 0], 0.2, 0.6)
    blank = ("",) * students
    who = Students.of_ids(range(students))
    responses = Responses(who, tuple(map(Question, QUESTIONS)), cohort.scores)
    roster = Roster(who, blank, (FurtherColumn("Support", tuple(np.where(supported, "yes", "").tolist())),))
    return with_class_list(assembled(responses, QMatrix(QUESTIONS, SKILLS, cohort.needs)), roster)


def false_alarms(students: int, repeats: int) -> list[float]:
    """Per test, for each of `ALARMS`."""
    random, raised = np.random.default_rng(students), Counter[str]()
    for model in MODELS * repeats:
        for section in check_assessment(diagnosed(sound(model, students, random)), Workers(1)).sections:
            raised[section.title] += len(section.rows)
    return [raised[title] / len(MODELS) / repeats for title in ALARMS]


def timed(title: str, test: AssessmentView) -> list[object]:
    with measured() as cost:
        check_assessment(test, Workers(1))
    return [title, cost]


def main() -> None:
    random, ml = np.random.default_rng(0), Method("ml")
    rows = [
        timed("ECPE", diagnosed(public("ecpe"))),
        timed("ECPE, ml", diagnosed(public("ecpe"), ml)),
        timed("100,000 students, ml", diagnosed(sound("gdina", 100_000, random), ml)),
        timed("Junyi", diagnosed(public("junyi", "train.csv"))),
    ]
    print_table("All default checks, on one core", ["Test", "Cost"], rows)
    rows = [[size, *(f"{each:.2f}" for each in false_alarms(size, REPEATS))] for size in (30, 120, 600, 5000)]
    print_table("False alarms per sound test", ["Students", *ALARMS], rows)


if __name__ == "__main__":
    main()
