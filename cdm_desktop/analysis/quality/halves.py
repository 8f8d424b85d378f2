"""How well two halves of a test agree on who has which skill, when each is diagnosed on its own.

A model's probabilities take the model as true, and the test's questions as the only ones there are. Halves
show what a different choice of questions would have changed.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.sampling import sampled_rows
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.fitting import fit

MOST_STUDENTS = 300
MOST_SPLITS, QUESTIONS_IN_ALL = 4, 72
"""A short test is split several ways, since each split says little. A long one needs fewer."""
QUICK_SKILLS = 8
"""With more skills a fit takes seconds, and one split compares enough of them."""
TRIFLE = 0.005
"""This is added to both sides of a ratio of disagreements, to steady it where both are near 0."""
LEAST_SPREAD = 0.05


@dataclass(frozen=True)
class Halves:
    agreement: float
    """The share of skills on which both halves put a student on the same side of one half."""
    expected: float
    """The share that the halves' own probabilities promise."""
    reliability: float | None
    """Their probabilities' correlation, stepped up to the whole test. None where students hardly differ."""

    @property
    def overconfidence(self) -> float:
        """Return how many times as many errors the answers show as the model admits. It is at least 1."""
        return max((1 - self.agreement + TRIFLE) / (1 - self.expected + TRIFLE), 1)


def compare_halves(test: AssessmentView, task: Task) -> Halves | None:
    """Return None where no student answered a question on the same skill in both halves."""
    responses, qmatrix = test.inputs()
    scores = responses.scores[sampled_rows(responses, MOST_STUDENTS)]
    given = (~np.isnan(scores)).astype(np.float32)
    chances, departures = [], []
    for halves in _splits(qmatrix.needs):
        both = np.all([given[:, half] @ qmatrix.needs[half] > 0 for half in halves], axis=0)
        if both.any():
            mastery = np.array([_mastery(test, scores, half, task) for half in halves])
            means = mastery.sum(axis=1, where=both, keepdims=True) / np.maximum(both.sum(axis=0), 1)
            chances.append(mastery[:, both])
            departures.append((mastery - means)[:, both])
    if not chances:
        return None
    both_chances, (one, other) = np.hstack(chances), np.hstack(departures)
    spread, reliability = np.sqrt(one.std() * other.std()), None
    if spread > LEAST_SPREAD:
        correlation = max(float(np.mean(one * other) / spread**2), 0)
        reliability = 2 * correlation / (1 + correlation)
    agreement = np.equal(*(both_chances > 0.5)).mean()
    return Halves(float(agreement), consistency(both_chances), reliability)


def consistency(mastery: Floats) -> float:
    """Return the chance that two draws from a student's probability agree, on average."""
    return float(np.mean(mastery**2 + (1 - mastery) ** 2))


def _splits(needs: Flags) -> Iterator[tuple[Integers, Integers]]:
    """Yield random pairs of halves, which share out evenly the questions that have the same skills."""
    random, kinds = np.random.default_rng(0), np.unique(needs, axis=0, return_inverse=True)[1].ravel()
    most = MOST_SPLITS if needs.shape[1] <= QUICK_SKILLS else 1
    for _ in range(np.clip(QUESTIONS_IN_ALL // len(needs), 1, most)):
        order = np.lexsort([random.random(len(needs)), random.permutation(len(needs))[kinds]])
        yield order[::2], order[1::2]


def _mastery(test: AssessmentView, scores: Floats, half: Integers, task: Task) -> Floats:
    """Return (students, skills) from these questions alone, with NaN for a skill that they do not ask."""
    _, whole = test.inputs()
    asked = np.flatnonzero(whole.needs[half].any(axis=0))
    qmatrix = whole.select([whole.questions[at] for at in half], [whole.skills[at] for at in asked])
    prerequisites, method = test.prerequisites.among(qmatrix.skills), test.current_diagnosis().method
    quiet, formats = Task(cancel=task.cancel), test.formats.take(half)
    mastery = np.full((len(scores), len(whole.skills)), np.nan)
    mastery[:, asked] = fit(
        scores[:, half], qmatrix, prerequisites, method, None, quiet, formats=formats
    ).mastery
    return mastery
