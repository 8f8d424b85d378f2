"""Wrong keys and weak questions. These need no model, so they work for any method and number of skills."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cdm_desktop.analysis.findings.finding import Finding, Fix, Search
from cdm_desktop.analysis.sampling import sampled_rows
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.question_edits import change_key, flip, leave_out
from cdm_desktop.domain.task import Task

FEWEST_STUDENTS = 12
SURE = 2.5
"""How many standard errors below zero a correlation must be for the key to be doubted."""
UNRELATED = 0.25
"""The weight of a question with no skill in common, in judging who ought to succeed."""
WEAK = 0.12
"""A correlation with the other questions that is surely below this makes a question weak."""
UPPER_BOUND = 1.65
"""The one-sided 95% limit, in standard errors."""


def search_keys(test: AssessmentView, task: Task) -> Search:
    responses, qmatrix = test.inputs()
    rows = sampled_rows(responses)
    if len(rows) < FEWEST_STUDENTS:
        return Search(left_out=(f"Checking the keys takes at least {FEWEST_STUDENTS} students.",))
    scores, forms = responses.scores[rows], np.array([responses.students.forms[row] for row in rows])
    strength = _strength(scores, qmatrix.needs)
    sat = {form: forms == form for form in np.unique(forms).tolist()}
    findings: list[Finding] = []
    for at, name in enumerate(qmatrix.questions):
        task.check()
        usable = ~np.isnan(scores[:, at] + strength[:, at])
        wrong: list[Finding] = []
        for form, theirs in sat.items():
            who = usable & theirs
            chosen = None if responses.chosen is None else responses.chosen[rows[who], at]
            wrong += _wrong_key(responses, at, form, len(sat) > 1, scores[who, at], strength[who, at], chosen)
        findings += wrong or _weak(name, scores[usable, at], strength[usable, at])
    small = [form for form, theirs in sat.items() if theirs.sum() < FEWEST_STUDENTS]
    return Search(
        tuple(findings), tuple(f"Too few students sat form {form} to check its key." for form in small)
    )


def _strength(scores: Floats, needs: Flags) -> Floats:
    """Return how well each student did on the other questions, above all on the same skills.

    The result is (students, questions).
    """
    given, tags = ~np.isnan(scores), needs.astype(np.float32)
    earned = np.nan_to_num(scores)
    lead = given * (earned - earned.sum(axis=0) / np.maximum(given.sum(axis=0), 1).astype(np.float32))
    weights = np.maximum(tags @ tags.T / tags.sum(axis=1)[:, None], UNRELATED)
    np.fill_diagonal(weights, 0)
    asked = given @ weights
    return lead @ weights / np.where(asked > 0, asked, np.nan)


def _correlation(scores: Floats, strength: Floats) -> tuple[float, float]:
    """Return the correlation, and its distance from zero in standard errors."""
    if len(scores) < FEWEST_STUDENTS or min(scores.std(), strength.std()) < 1e-6:
        return 0.0, 0.0
    correlation = float(np.clip(np.corrcoef(scores, strength)[0, 1], -0.999, 0.999))
    return correlation, float(np.arctanh(correlation) * np.sqrt(len(scores) - 3))


def _wrong_key(
    responses: Responses,
    at: int,
    form: str,
    several: bool,
    scores: Floats,
    strength: Floats,
    chosen: Integers | None,
) -> Iterator[Finding]:
    if len(scores) < FEWEST_STUDENTS:
        return
    name = responses.questions[at].name
    where, strong = f"{name} on form {form}" if several else name, strength >= np.median(strength)
    if place := responses.questions[at].place_on(form):
        where = f"{name} on form {form} (printed there as question {place})"
    found = partial(Finding, "wrong_key", name, form=form if several else "")
    lead = _correlation(scores, strength)[1]
    if chosen is not None and (rivals := chosen[strong & (scores < 1) & (chosen >= 0)]).size:
        rival = int(np.bincount(rivals).argmax())
        label, picked = responses.labels[rival], chosen == rival
        favoured = picked[strong].mean() > max(0.4, float(scores[strong].mean()))
        rival_lead = _correlation(1.0 * picked, strength)[1]
        # On an easy question nearly everybody gives the true answer, so nothing correlates with anything.
        unanimous = (
            picked[strong].mean() >= 0.85 and scores[strong].mean() <= 0.1 and min(rival_lead, -lead) > -1
        )
        if favoured and (unanimous or (lead < 0 and rival_lead - lead > 1.6 * SURE)):
            yield found(
                f'The key to {where} is probably wrong: the right answer seems to be "{label}".',
                f"Of the stronger half of {len(scores):,}, {picked[strong].mean():.0%} answered "
                f'"{label}" and {scores[strong].mean():.0%} gave the keyed answer.',
                Fix(
                    f'Change the key to "{label}"',
                    partial(change_key, question=name, accepted=(label,), form=form),
                ),
            )
            return
    if lead < -SURE and (~strong).any():
        reversible = not several and responses.can_flip(name)
        yield found(
            f"The key to {where} is probably wrong: weaker students do better on it than stronger ones.",
            f"{scores[strong].mean():.0%} of the stronger half of {len(scores):,} students got it right, "
            f"and {scores[~strong].mean():.0%} of the weaker half.",
            Fix("Swap right and wrong", partial(flip, question=name))
            if reversible and chosen is None
            else _leaving(name),
        )


def _weak(name: str, scores: Floats, strength: Floats) -> list[Finding]:
    if len(scores) < FEWEST_STUDENTS or scores.mean() > 0.95:
        return []
    correlation = _correlation(scores, strength)[0]
    if scores.max() == 0:
        text, evidence = f"Nobody got {name} right. Check its key.", f"{len(scores):,} students answered it."
    elif correlation + UPPER_BOUND / np.sqrt(len(scores) - 3) < WEAK:
        text = f"{name} does not tell stronger students from weaker ones. Check its wording and its key."
        evidence = (
            f"Its correlation with the other questions is {correlation:.2f}, over {len(scores):,} students."
        )
    else:
        return []
    return [Finding("weak_item", name, text, evidence, _leaving(name))]


def _leaving(name: str) -> Fix:
    return Fix("Leave the question out", partial(leave_out, questions=(name,)))
