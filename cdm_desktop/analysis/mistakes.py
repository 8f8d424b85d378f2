"""The wrong answers that a class gave most often."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.responses import Responses

FEWEST_ALIKE = 2


@dataclass(frozen=True)
class Mistake:
    question: str
    form: str
    answer: str
    key: tuple[str, ...]
    students: int
    answered: int
    """How many of the class answered the question on this form."""


def common_mistakes(responses: Responses, rows: Integers) -> list[Mistake]:
    """Return these students' commonest wrong answer to each question, the most often given first.

    Forms are counted apart, since a letter means another answer on each.
    """
    if responses.chosen is None:
        return []
    forms = np.array([responses.students.forms[row] for row in rows.tolist()], object)
    mistakes = []
    for form in sorted(set(forms)):
        chosen, scores = responses.chosen[rows[forms == form]], responses.scores[rows[forms == form]]
        for question, given, earned in zip(responses.question_names, chosen.T, scores.T, strict=True):
            labels, counts = np.unique(given[(given >= 0) & (earned == 0)], return_counts=True)
            most, answered = int(counts.max(initial=FEWEST_ALIKE)), int((given >= 0).sum())
            mistakes += [
                Mistake(question, form, responses.labels[at], responses.key(question, form), most, answered)
                for at in labels[counts == most].tolist()
            ]
    return sorted(mistakes, key=lambda mistake: -mistake.students)
