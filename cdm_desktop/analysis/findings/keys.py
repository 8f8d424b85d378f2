"""Wrong keys and weak questions. These need no model, so they work for any method and number of skills."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from cdm_desktop.analysis.findings.finding import Finding, Fix, Search
from cdm_desktop.analysis.findings.key_odds import SoundQuestions, tally
from cdm_desktop.analysis.sampling import sampled_rows
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.question_edits import change_key, flip, leave_out
from cdm_desktop.domain.task import Task

FEWEST_STUDENTS = 12
SURE = 5.0
"""The log Bayes factor from which a key is doubted: odds of about 150 to 1."""
FAVOURED = 0.4
"""The share of the stronger half who must give an answer for it to be taken as the right one."""
UNRELATED = 0.25
"""The weight of a question with no skill in common, in judging who ought to succeed."""
WEAK = 0.12
"""A correlation with the other questions that is surely below this makes a question weak."""
UPPER_BOUND = 1.65
"""The one-sided 95% limit, in standard errors."""


class _Answers(NamedTuple):
    """One question's answers on one form. Each array is (students,)."""

    scores: Floats
    strength: Floats
    chosen: Integers | None


def search_keys(test: AssessmentView, task: Task) -> Search:
    responses, qmatrix = test.inputs()
    rows = sampled_rows(responses)
    if len(rows) < FEWEST_STUDENTS:
        return Search(left_out=(f"Checking the keys takes at least {FEWEST_STUDENTS} students.",))
    scores, forms = responses.scores[rows], np.array([responses.students.forms[row] for row in rows])
    strength = _strength(scores, qmatrix.needs)
    sat = {form: forms == form for form in np.unique(forms).tolist()}
    known = ~np.isnan(scores + strength)
    sound = SoundQuestions.among(
        [_marks(scores[who, at], strength[who, at]) for at, who in enumerate(known.T) if who.any()]
    )
    findings: list[Finding] = []
    for at, name in enumerate(qmatrix.questions):
        task.check()
        usable = known[:, at]
        wrong: list[Finding] = []
        for form, theirs in sat.items():
            who = usable & theirs
            chosen = None if responses.chosen is None else responses.chosen[rows[who], at]
            answers = _Answers(scores[who, at], strength[who, at], chosen)
            wrong += _wrong_key(responses, at, form, len(sat) > 1, answers, sound)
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


def _marks(scores: Floats, strength: Floats) -> Floats:
    return tally(np.column_stack([1 - scores, scores]), strength)


def _correlation(scores: Floats, strength: Floats) -> float:
    return float(np.corrcoef(scores, strength)[0, 1]) if min(scores.std(), strength.std()) > 1e-6 else 0.0


def _wrong_key(
    responses: Responses, at: int, form: str, several: bool, answers: _Answers, sound: SoundQuestions
) -> Iterator[Finding]:
    scores, strength, chosen = answers
    if len(scores) < FEWEST_STUDENTS:
        return
    name = responses.questions[at].name
    where, strong = f"{name} on form {form}" if several else name, strength >= np.median(strength)
    if place := responses.questions[at].place_on(form):
        where = f"{name} on form {form} (printed there as question {place})"
    found = partial(Finding, "wrong_key", name, form=form if several else "")
    if chosen is not None and (rival := _true_answer(answers, chosen, strong, sound)) is not None:
        label = responses.labels[rival]
        yield found(
            f'The key to {where} is probably wrong: the right answer seems to be "{label}".',
            f"Of the stronger half of {len(scores):,}, {np.mean(chosen[strong] == rival):.0%} answered "
            f'"{label}" and {scores[strong].mean():.0%} gave the keyed answer.',
            Fix(
                f'Change the key to "{label}"',
                partial(change_key, question=name, accepted=(label,), form=form),
            ),
        )
    elif scores.any() and not strong.all() and sound.odds_from_scores(_marks(scores, strength)) > SURE:
        # Where the file says more than right or wrong, a question that is merely hard is no sign of a fault.
        backwards, bare = scores[strong].mean() < scores[~strong].mean(), responses.can_flip(name)
        if backwards or bare:
            sign = (
                "weaker students do better on it than stronger ones"
                if backwards
                else "even the stronger students miss it, unlike the other questions"
            )
            yield found(
                f"The key to {where} is probably wrong: {sign}.",
                f"{scores[strong].mean():.0%} of the stronger half of {len(scores):,} students got it right, "
                f"and {scores[~strong].mean():.0%} of the weaker half.",
                Fix("Swap right and wrong", partial(flip, question=name))
                if backwards and bare and not several
                else _leaving(name),
            )


def _true_answer(answers: _Answers, chosen: Integers, strong: Flags, sound: SoundQuestions) -> int | None:
    """Return the answer that the stronger half favours over the keyed one, if it is surely the right one."""
    scores, strength, _ = answers
    missed = (scores < 1) & (chosen >= 0)
    if not (missed & strong).any():
        return None
    rival = int(np.bincount(chosen[missed & strong]).argmax())
    if np.mean(chosen[strong] == rival) <= max(FAVOURED, float(scores[strong].mean())):
        return None
    others = missed & (chosen != rival)
    counts = tally(np.column_stack([scores == 1, missed & ~others, others]).astype(float), strength)
    return rival if sound.odds_from_answers(counts, len(np.unique(chosen[others]))) > SURE else None


def _weak(name: str, scores: Floats, strength: Floats) -> list[Finding]:
    if len(scores) < FEWEST_STUDENTS or scores.mean() > 0.95:
        return []
    correlation = _correlation(scores, strength)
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
