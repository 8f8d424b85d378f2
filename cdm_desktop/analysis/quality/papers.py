"""Papers that look like guessing, or like a paper marked with another form's key."""

from dataclasses import replace

import numpy as np
from scipy.special import bdtrc, logsumexp

from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, Unsupported, section
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.fitting import log_likelihoods, places

FEWEST_STUDENTS, FEWEST_QUESTIONS = 20, 10
MOST_CELLS = 1e9
"""The limit on students times profiles."""
BLIND_CHANCES = np.array([1 / 5, 1 / 4, 1 / 3, 1 / 2])
LOW_LEVELS = 2
FALSE_SHARE = 0.2
"""A bound on the expected share of the papers named that are sound. The true share is far lower."""
OTHER_KEY_SHARE, OTHER_KEY_CHANCE = 0.6, 0.005
MOST_SHOWN = 200
HEADINGS = ("Student", "Name", "School", "Class", "Share right", "Looks like")


def check_papers(sample: Sample, task: Task) -> CheckOutcome:
    sample.require_students(FEWEST_STUDENTS)
    sample.require_profiles()
    responses = sample.test.inputs()[0]
    if (~sample.partial).sum() < FEWEST_QUESTIONS:
        raise Unsupported(f"that takes at least {FEWEST_QUESTIONS} right-or-wrong questions")
    if len(responses.students) * len(sample.diagnosis.model.structure) > MOST_CELLS:
        raise Unsupported("there are too many students for so many skills")
    odd = _other_forms(responses, task)
    for row in _guessers(sample, task).tolist():
        odd.setdefault(row, "Guessing, or the wrong form")
    who = responses.students
    rows = [
        (
            who.ids[at],
            who.names[at],
            who.schools[at],
            who.classes[at],
            np.nanmean(responses.scores[at]),
            odd[at],
        )
        for at in list(odd)[:MOST_SHOWN]
    ]
    sentence = "No paper stands out as guessed, or as marked with the wrong form's key."
    if odd:
        sentence = (
            f"{counted(len(odd), 'paper')} may have been guessed, or marked with the wrong form's key. "
            "Look at the originals before the results go home."
        ) + f" The first {MOST_SHOWN} are listed." * (len(odd) > MOST_SHOWN)
    return CheckOutcome(section("Unusual papers", sentence, {"Papers": len(odd)}, HEADINGS, rows))


def _guessers(sample: Sample, task: Task) -> Integers:
    """Return the rows that blind guessing explains far better than any profile does, the clearest first."""
    responses, qmatrix = sample.test.inputs()
    scores = responses.scores.copy()
    scores[:, sample.partial[places(qmatrix.questions, sample.questions)]] = np.nan
    if responses.gaps is not None:
        scores[responses.gaps != Gap.NONE] = np.nan
    right, wrong = (np.count_nonzero(scores == score, axis=1)[:, None] for score in (1, 0))
    blind = logsumexp(right * np.log(BLIND_CHANCES) + wrong * np.log1p(-BLIND_CHANCES), axis=1)
    ratios = (
        blind
        - np.log(len(BLIND_CHANCES))
        - log_likelihoods(_without_low_ability(sample.diagnosis.model), scores, qmatrix.questions, task)
    )
    # Likelihood ratios are e-values, so Wang and Ramdas's e-BH procedure bounds the false discoveries.
    order = np.argsort(-ratios)
    needed = np.log((~responses.absent).sum() / (FALSE_SHARE * np.arange(1, len(order) + 1)))
    return order[: np.flatnonzero(ratios[order] >= needed).max(initial=-1) + 1]


def _without_low_ability(model: FittedModel) -> FittedModel:
    """Return the model with its lowest levels of ability raised, since guessers would hide in them."""
    if model.ability is None:
        return model
    success = np.maximum(model.ability.success, model.ability.success[LOW_LEVELS])
    return replace(model, ability=replace(model.ability, success=success))


def _other_forms(responses: Responses, task: Task) -> dict[int, str]:
    """Return a description, by row, of each paper that would score far better under another form's key."""
    found: dict[int, str] = {}
    if responses.chosen is None or len(responses.keys) < 2:
        return found
    for key in responses.keys:
        task.check()
        keyed = (responses.chosen >= 0) & np.array([bool(answers) for answers in key.answers])
        accepted = np.array([[label in answers for label in responses.labels] for answers in key.answers])
        theirs = keyed & accepted[np.arange(len(accepted)), responses.chosen]
        own = keyed & (responses.scores == 1)
        gained, lost = (theirs & ~own).sum(axis=1), (own & ~theirs).sum(axis=1)
        share = theirs.sum(axis=1) / np.maximum(keyed.sum(axis=1), 1)
        better = (share >= OTHER_KEY_SHARE) & (bdtrc(gained - 1, gained + lost, 0.5) < OTHER_KEY_CHANCE)
        for row in np.flatnonzero(better).tolist():
            found[row] = f"Form {key.form}, whose key gives {share[row]:.0%}"
    return found
