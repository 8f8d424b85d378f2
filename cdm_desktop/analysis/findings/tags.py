"""Questions that need other skills than they are tagged with.

Each student's skills are judged from the other questions. The question is then fitted afresh under each set
of skills that differs from its own by one, and the sets are compared by BIC. A set that fits better
may only match the question's difficulty, so it must also do better with general ability taken out.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from cdm_desktop.analysis.findings.finding import Finding, Fix
from cdm_desktop.analysis.findings.neutral import NeutralFit
from cdm_desktop.analysis.findings.separation import Skills
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.edits.skill_edits import tick
from cdm_desktop.domain.errors import quoted
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import all_profiles

MARGIN, SUPPORT_MARGIN = 12, 10
"""The fall in BIC, and the gain in support with ability taken out, that each count as one strong sign."""
SIGNS, LEAST_FALL = 1.35, 3
"""It takes so many strong signs in all to suggest other skills, and both measures must favour them."""
APART_FROM = 500
"""From so many students, old and new skills must differ by a z of 1. Fewer could not show that much."""
MARGIN_PER_STUDENT = 0.012
"""No real question fits perfectly, so in a large cohort the gain must also be large enough to matter."""
MOST_SKILLS = 5
STEPS = 25
FEWEST_TO_DROP = 400
"""Showing that a skill adds nothing takes more students than showing that one is missing."""
MOST_FREE_FORM = 0.2
"""Where more questions than this weigh their skills unevenly, a skill that adds little is no fault."""


class RetagTrial(NamedTuple):
    """How well one question fits under one set of skills."""

    bic: float
    deviance: float
    """The deviance of the saturated table."""
    free_form: bool
    """True if no simple rule does as well as the saturated table."""


def wrong_tags(neutral: NeutralFit, task: Task) -> Iterator[Finding]:
    qmatrix, trials = neutral.model.qmatrix, list(_trials(neutral, task))
    several = [tried[own].free_form for _, own, tried in trials if len(own) > 1]
    may_drop = len(neutral.scores) >= FEWEST_TO_DROP and sum(several) <= MOST_FREE_FORM * len(several)
    for at, own, tried in trials:
        students = int(np.count_nonzero(~np.isnan(neutral.scores[:, at])))
        margin, now = max(MARGIN, MARGIN_PER_STUDENT * students), tried[own]
        # An idle skill costs nothing in fit, so dropping it must save most of the full table's parameters.
        saving = 0.7 * max(2 ** len(own) - 3, 1) * np.log(students)
        support = dict(zip(tried, neutral.separation.support(at, list(tried)), strict=True))
        apart, better = min(np.sqrt(students / APART_FROM), 1), {}
        for skills, trial in tried.items():
            saved, gain = now.bic - trial.bic, support[skills] - support[own]
            fall = min(saved, now.deviance - trial.deviance)
            fits = fall > LEAST_FALL and fall / margin + gain / SUPPORT_MARGIN > SIGNS
            idle = may_drop and saved > saving and _droppable(neutral, own, skills)
            if gain > 0 and (fits or idle) and neutral.separation.between(own, skills) > apart:
                better[skills] = saved / margin + gain / SUPPORT_MARGIN
        if better:
            best = max(better, key=better.__getitem__)
            name, needed = qmatrix.questions[at], [qmatrix.skills[skill] for skill in best]
            ticks = np.isin(qmatrix.skills, needed)[None]
            yield Finding(
                "retag_item",
                name,
                f"{name} seems to need {quoted(needed)}, but is ticked for {quoted(qmatrix.skills_of(at))}.",
                f"That explains clearly better which of {students:,} students got it right.",
                Fix(
                    "Change its skills", partial(tick, questions=(name,), skills=qmatrix.skills, ticked=ticks)
                ),
                statistic=f"BIC falls by {now.bic - tried[best].bic:.0f}.",
            )


def _droppable(neutral: NeutralFit, own: Skills, kept: Skills) -> bool:
    """Say whether `kept` is a part of `own` that does not imply the rest, as it would imply prerequisites."""
    all_own, all_kept = (neutral.structure @ neutral.profiles[:, each].all(axis=1) for each in (own, kept))
    return {*kept} < {*own} and bool(all_own < 0.9 * all_kept)


def _trials(neutral: NeutralFit, task: Task) -> Iterator[tuple[int, Skills, dict[Skills, RetagTrial]]]:
    needs = neutral.model.qmatrix.needs
    for at, row in enumerate(needs):
        task.check()
        own, given = np.flatnonzero(row).tolist(), ~np.isnan(neutral.scores[:, at])
        if len(own) <= MOST_SKILLS and given.any():
            scores = neutral.scores[given, at].astype(float)
            others = _without_own_answer(neutral, at, own, scores, neutral.posterior[given])
            yield (
                at,
                tuple(own),
                {
                    skills: _try(scores, others @ _cells(neutral, skills))
                    for skills in _candidates(own, needs)
                },
            )


def _candidates(own: list[int], needs: Flags) -> list[Skills]:
    """Return the sets of skills to try for a question, its own included.

    A skill that hardly any other question measures is neither added nor dropped.
    """
    measured = needs.sum(axis=0) - np.isin(np.arange(needs.shape[1]), own) >= 2
    dropped = [set(own), *(set(own) - {skill} for skill in own if measured[skill])]
    added = [set(), *({skill} for skill in np.flatnonzero(measured).tolist() if skill not in own)]
    sets = [kept | more for kept in dropped for more in added] + added * int(measured[own].all())
    return list(dict.fromkeys(tuple(sorted(skills)) for skills in sets if skills))


def _cells(neutral: NeutralFit, skills: Skills) -> Floats:
    """Return a 1 for each profile at its cell in a table over these skills: (profiles, cells)."""
    return np.eye(1 << len(skills))[neutral.profiles[:, skills] @ (1 << np.arange(len(skills)))]


def _without_own_answer(
    neutral: NeutralFit, at: int, own: list[int], scores: Floats, posterior: Floats
) -> Floats:
    chance = _cells(neutral, tuple(own)) @ neutral.model.table(at)
    others = posterior / np.exp(np.outer(scores, np.log(chance)) + np.outer(1 - scores, np.log(1 - chance)))
    return others / others.sum(axis=1, keepdims=True)


def _try(scores: Floats, cells: Floats) -> RetagTrial:
    """Return the best fit among the saturated table, DINA, DINO, and a chance per number of skills held."""
    held = all_profiles(cells.shape[1].bit_length() - 1).sum(axis=1)
    rules = dict.fromkeys(
        tuple(map(int, ties)) for ties in (range(len(held)), held == held[-1], held > 0, held)
    )
    groups = [cells @ np.eye(max(ties) + 1)[list(ties)] for ties in rules]
    deviances = np.array([-2 * _best_log_likelihood(scores, each) for each in groups])
    sizes = np.array([each.shape[1] for each in groups])
    # A lighter penalty than BIC's, which sees an uneven table sooner.
    free_form = np.argmin(deviances + 3 * sizes) == 0
    return RetagTrial(
        float(np.min(deviances + np.log(len(scores)) * sizes)), float(deviances[0]), bool(free_form)
    )


def _best_log_likelihood(scores: Floats, groups: Floats) -> float:
    """Return the log-likelihood of one chance of success per group, fitted by EM.

    `groups` is (students, groups) of probabilities. Partial credit counts as part right and part wrong.
    """
    outcomes = np.array([1 - scores, scores])
    counts = outcomes @ groups
    for _ in range(STEPS):
        table = (counts + 0.01) / (counts + 0.01).sum(axis=0)
        chances = table @ groups.T
        counts = table * (outcomes / chances @ groups)
    return float(np.vdot(outcomes, np.log(chances)))
