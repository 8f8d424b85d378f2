"""What other methods, or other inputs, would have said of the same students."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.quality.section import Section, section
from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted

MOST_SHOWN = 500
METHOD_HEADINGS = (
    *("Method", "Log-likelihood", "AIC", "BIC", "Hidden answers predicted", "Log loss"),
    *("Verdicts changed", "Verdicts reversed", "Converged"),
)
CHANGE_HEADINGS = ("Change", "Student", "Name", "Class", "Skill", "Now", "Would be")


@dataclass(frozen=True)
class MethodTrial:
    title: str
    loss: float
    row: tuple[object, ...]


def trial(states: Integers, other: AssessmentView, hidden: Floats, chances: Floats) -> MethodTrial:
    """Return how another method did on the `hidden` scores, to which it gave these `chances`.

    `states` holds the present verdicts.
    """
    diagnosis, theirs = other.current_diagnosis(), verdicts(other).states
    loss = -float(np.mean(hidden * np.log(chances) + (1 - hidden) * np.log1p(-chances)))
    row = (
        *(diagnosis.method.title, diagnosis.log_likelihood, diagnosis.aic, diagnosis.bic),
        *(np.where(chances > 0.5, hidden, 1 - hidden).mean(dtype=float), loss),
        *((states != theirs).sum(), _reversed(states, theirs), "Yes" if diagnosis.converged else "No"),
    )
    return MethodTrial(diagnosis.method.title, loss, row)


def comparison(trials: Sequence[MethodTrial], states: Integers, hidden: int, note: str) -> Section:
    """Return the section that compares the methods. The first trial is of the method in use."""
    best = min(trials, key=lambda each: each.loss)
    # Roughly two standard errors of the difference between two similar methods, and never a trifle.
    if trials[0].loss - best.loss < max(0.005, 0.3 / np.sqrt(hidden)):
        sentence = f"No method did clearly better than the one in use ({trials[0].title})."
    else:
        sentence = f"{best.title} did better than the method in use ({trials[0].title})."
    sentence = f"Some answers were hidden, for each method to predict. {sentence}"
    statistics = {"Hidden answers": hidden, "Verdicts": (states != State.NOT_ASSESSED).sum()}
    return section(
        "Methods compared", sentence + note, statistics, METHOD_HEADINGS, (each.row for each in trials)
    )


def changes(test: AssessmentView, variants: Iterable[tuple[str, AssessmentView]]) -> Section:
    """Return the verdicts that would change under each diagnosed variant, titled such as "Without Q3"."""
    states, who = verdicts(test).states, test.inputs()[0].students
    total = int((states != State.NOT_ASSESSED).sum())
    sentences, statistics, rows = [], {"Verdicts": total}, []
    for title, variant in variants:
        theirs = verdicts(variant).states
        changed, turned = np.argwhere(states != theirs), _reversed(states, theirs)
        sentences.append(
            f"{title}, {len(changed):,} of {counted(total, 'verdict')} would change, "
            f"{turned:,} of them to the opposite."
            + f" The first {MOST_SHOWN} are listed."
            * (len(changed) > MOST_SHOWN)
        )
        statistics[title] = len(changed)
        for row, at in changed[:MOST_SHOWN]:
            words = (test.project.criteria.words[each[row, at]] for each in (states, theirs))
            rows.append((title, who.ids[row], who.names[row], who.classes[row], test.skill_names[at], *words))
    return section("Sensitivity", " ".join(sentences), statistics, CHANGE_HEADINGS, rows)


def _reversed(states: Integers, others: Integers) -> int:
    firm = (State.SECURE, State.NEEDS_PRACTICE)
    return int(((states != others) & np.isin(states, firm) & np.isin(others, firm)).sum())
