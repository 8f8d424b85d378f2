"""Where the data can say little, and what would help."""

from collections import defaultdict

import numpy as np

from cdm_desktop.analysis.states import PRACTICE_UP_TO, SECURE_FROM
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.qmatrix import QMatrix

FEW_QUESTIONS = 3
FEW_STUDENTS = 15
OFTEN_OPEN = 0.4
"""The share of students whose mastery of a skill is left open."""


def cautions(scores: Floats, qmatrix: QMatrix, mastery: Floats) -> list[str]:
    """From scores (students, questions) and mastery (students, skills), both in the Q-matrix's order."""
    names, missing = np.array(qmatrix.skills, dtype=object), np.isnan(scores)
    needs = qmatrix.needs[~missing.all(axis=0)]
    questions, present = needs.sum(axis=0), int((~missing.all(axis=1)).sum())
    left_open = ((mastery > PRACTICE_UP_TO) & (mastery < SECURE_FROM)).sum(axis=0) > OFTEN_OPEN * present
    asked_with = defaultdict(list)
    for skill in np.flatnonzero(questions):
        asked_with[needs[:, skill].tobytes()].append(names[skill])

    sentences = []
    if present < FEW_STUDENTS:
        sentences.append(
            f"With only {counted(present, 'student')}, little can be learnt about the questions. "
            "Add other classes that took the same test."
        )
    if len(unasked := names[questions == 0]):
        sentences.append(f"No answered question needs {quoted(unasked)}. Add questions to assess that.")
    if len(thin := names[(questions > 0) & (questions < FEW_QUESTIONS)]):
        sentences.append(
            f"Fewer than {FEW_QUESTIONS} questions need {quoted(thin)}, which is too little to be sure of. "
            "Add more questions on that."
        )
    if together := [skills for skills in asked_with.values() if len(skills) > 1]:
        others = f" The same goes for {counted(len(together) - 1, 'other set')}." if len(together) > 1 else ""
        sentences.append(
            f"{quoted(together[0])} are always needed together, so the test cannot tell them apart. "
            f"Add questions that need only one of them, or merge them.{others}"
        )
    if len(unclear := names[left_open & (questions >= FEW_QUESTIONS)]):
        sentences.append(
            f"For many students the answers leave {quoted(unclear)} open. "
            "More questions that need one skill alone would settle that."
        )
    return sentences


def project_cautions(project: Project) -> list[str]:
    responses, qmatrix = project.inputs()
    return cautions(responses.scores, qmatrix, project.current_diagnosis().mastery)
