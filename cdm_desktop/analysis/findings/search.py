"""The search for faulty keys, questions, tags and arrows, in the order in which one would hide another."""

from dataclasses import dataclass

from cdm_desktop.analysis.findings.arrows import ArrowEvidence, arrow_evidence, arrow_findings
from cdm_desktop.analysis.findings.finding import Search
from cdm_desktop.analysis.findings.keys import search_keys
from cdm_desktop.analysis.findings.neutral import neutral_fit
from cdm_desktop.analysis.findings.tags import wrong_tags
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.skills.prerequisites import Arrow
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.estimation.problem import FEW_SKILLS

FEWEST_STUDENTS = 50
POWERFUL_FROM = 200


@dataclass(frozen=True)
class Faults:
    search: Search
    arrows: dict[Arrow, ArrowEvidence]
    """The evidence on each pair of skills that could be tested, whether or not an arrow joins them."""


def find_faults(test: AssessmentView, task: Task) -> Faults:
    responses, qmatrix = test.inputs()
    task.report("Checking the keys", 0)
    search, students = search_keys(test, task), int((~responses.absent).sum())
    faulty = {finding.subject for finding in search.findings}
    if reason := _obstacle(students, len(qmatrix.skills), len(qmatrix.questions) - len(faulty)):
        return _unchecked(search, reason)

    task.report("Checking the questions' skills", 0.2)
    neutral = neutral_fit(responses, qmatrix, faulty, task)
    if neutral is None:
        return _unchecked(search, "one general ability explains these answers as well as separate skills do")
    retags = tuple(wrong_tags(neutral, task))
    task.report("Checking the arrows", 0.8)
    evidence = arrow_evidence(neutral, task)
    limited = (f"With {students} students, only large faults in the questions' skills and the arrows show.",)
    found = Search(
        (*retags, *arrow_findings(test.prerequisites, evidence)), limited * (students < POWERFUL_FROM)
    )
    return Faults(search + found, evidence)


def _unchecked(search: Search, reason: str) -> Faults:
    sentence = f"The questions' skills and the arrows were not checked: {reason}."
    return Faults(search + Search(left_out=(sentence,)), {})


def _obstacle(students: int, skills: int, sound_questions: int) -> str:
    if students < FEWEST_STUDENTS:
        return f"that takes at least {FEWEST_STUDENTS} students"
    if not 2 <= skills <= FEW_SKILLS:
        return f"that takes 2 to {FEW_SKILLS} skills"
    return "too few questions are sound" if sound_questions < 2 * skills else ""
