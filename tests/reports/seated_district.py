"""A diagnosed district with a roster, two forms and lettered answers."""

import numpy as np

from benchmarks.bench import assembled
from cdm_desktop.domain.assessments.responses import AnswerKey, Question, Responses
from cdm_desktop.domain.edits.class_list_edits import with_class_list
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.roster import FurtherColumn, Roster
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.workers import Workers
from tests.cohorts import cohort

ODD_NAMES = (
    '=HYPERLINK("x")',
    "<b>Bo</b> & Co",
    "王小明",
    "Maria " + "de la Fuente-Wolfeschlegel " * 4 + "Jr",
)


def district(seats, skills=3, skill_name="Skill {}"):
    """`seats` gives each student's school, class and further columns. The last student is absent."""
    drawn = cohort(len(seats), 4 * skills, skills)
    scores = drawn.responses.to_numpy(np.float32).copy()
    scores[-1] = np.nan
    schools, classes, *further = zip(*seats, strict=True)
    numbers = range(len(seats))
    names = (*ODD_NAMES, *(f"Child {n:04}" for n in numbers[len(ODD_NAMES) :]))
    forms, blank = tuple("XY"[n % 2] for n in numbers), ("",) * len(seats)
    students = Students(tuple(f"0{n:04}7" for n in numbers), names, schools, classes, forms, blank)
    # Form X is keyed A and form Y is keyed B, and whoever is wrong gives the other form's answer.
    chosen = np.where(np.isnan(scores), -1, (np.arange(len(seats))[:, None] + (scores == 0)) % 2)
    questions = tuple(drawn.responses.columns)
    keys = tuple(AnswerKey(form, ((key,),) * len(questions)) for form, key in ("XA", "YB"))
    responses = Responses(
        students, tuple(map(Question, questions)), scores, chosen=chosen, labels=("A", "B"), keys=keys
    )
    topics = tuple(skill_name.format(n + 1) for n in range(skills))
    test = assembled(responses, QMatrix(questions, topics, drawn.qmatrix.to_numpy(bool)))
    roster = Roster(
        students, blank, tuple(map(FurtherColumn, ("Support", "Travel", "Club"), further, strict=False))
    )
    test = with_class_list(test.changed(title="Spring & summer"), roster)
    with Workers(1, processes=False) as workers:
        return diagnose(test, workers)
