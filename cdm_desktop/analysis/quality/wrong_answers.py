"""The wrong answers that students chose, counted per form, since a letter means something else on each."""

import numpy as np

from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, Unsupported, section
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.task import Task

MOST_SHOWN = 4
HEADINGS = ("Question", "Form", "Key", "Answered", "Wrong", "Commonest wrong answers")


def check_wrong_answers(sample: Sample, task: Task) -> CheckOutcome:
    responses = sample.test.inputs()[0]
    if responses.chosen is None:
        raise Unsupported("the file has scores only, not the answers chosen")
    forms = np.array(responses.students.forms)
    sat = {form: np.flatnonzero(forms == form) for form in np.unique(forms).tolist()}
    rows, outvoted = [], set()
    for at, name in enumerate(responses.question_names):
        task.check()
        for form, who in sat.items():
            chosen = responses.chosen[who, at]
            wrong = chosen[(chosen >= 0) & (responses.scores[who, at] < 1)]
            if not len(wrong):
                continue
            answered, counts = np.count_nonzero(chosen >= 0), np.bincount(wrong)
            commonest = [each for each in np.argsort(-counts, kind="stable")[:MOST_SHOWN] if counts[each]]
            shown = ", ".join(f"{responses.labels[each]} ({counts[each]:,})" for each in commonest)
            rows.append((name, form, " or ".join(responses.key(name, form)), answered, len(wrong), shown))
            if counts.max() > answered - len(wrong):
                outvoted.add(name)
    where = counted(len(outvoted), "question") if outvoted else "no question"
    sentence = f"On {where} a wrong answer was chosen more often than the right one."
    return CheckOutcome(section("Wrong answers", sentence, None, HEADINGS, rows))
