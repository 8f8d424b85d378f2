"""How hard each question was, and how well it tells students apart."""

import numpy as np

from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, section
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.fitting import places
from cdm_desktop.engine.simulation import draw_profiles

FEWEST_STUDENTS = 10
DISCRIMINATING = 0.2
DRAWN_STUDENTS = 4000
HEADINGS = (
    "Question",
    "Answered",
    "Share right",
    "Discrimination",
    "Guess",
    "Slip",
    "Success by skills held",
)


def check_questions(sample: Sample, task: Task) -> CheckOutcome:
    responses, qmatrix = sample.test.inputs()
    model, given = sample.diagnosis.model, ~np.isnan(responses.scores)
    total, asked = responses.scores.sum(axis=1, where=given, dtype=float), given.sum(axis=1)
    guess, slip, by_held = model.guess, model.slip, _success_by_skills_held(model)
    rows: list[tuple[object, ...]] = []
    shares, discriminations = [], []
    for column, at in enumerate(places(qmatrix.questions, sample.questions)):
        task.check()
        name, who = qmatrix.questions[column], np.flatnonzero(given[:, column])
        if not len(who):
            rows.append((name, 0, None, None, None, None, None))
            continue
        scores = responses.scores[who, column].astype(float)
        others = asked[who] > 1
        rest = (total[who] - scores)[others] / (asked[who][others] - 1)
        shares.append(scores.mean())
        discriminations.append(_correlation(scores[others], rest))
        rows.append((name, len(who), shares[-1], discriminations[-1], guess[at], slip[at], by_held[at]))
    sentence = f"The average question was answered {np.mean(shares):.0%} right."
    if judged := [each for each in discriminations if each is not None]:
        good = sum(each >= DISCRIMINATING for each in judged)
        sentence += (
            f" Stronger students did clearly better on {good:,} of {counted(len(judged), 'question')}."
        )
    else:
        sentence += " There are too few answers to say which questions tell students apart."
    statistics = {"Mean discrimination": np.mean(judged) if judged else None}
    return CheckOutcome(section("Questions", sentence, statistics, HEADINGS, rows))


def _correlation(scores: Floats, rest: Floats) -> float | None:
    if len(scores) < FEWEST_STUDENTS or min(scores.std(), rest.std()) < 1e-6:
        return None
    return float(np.corrcoef(scores, rest)[0, 1])


def _success_by_skills_held(model: FittedModel) -> list[str]:
    """Return a text for each question, such as "none: 20%, 1: 35%, all: 85%".

    Each combination of skills is weighted by how common it is.
    """
    cells = CptCells(model.qmatrix.needs)
    drawn = cells.of(draw_profiles(model, DRAWN_STUDENTS, np.random.default_rng(0))[1])
    weights = np.bincount(drawn.ravel(), minlength=cells.count) + 1e-6
    texts = []
    for own in map(slice, cells.offsets[:-1], cells.offsets[1:], strict=True):
        held = cells.held[own]
        chances = np.bincount(held, weights[own] * model.success[own]) / np.bincount(held, weights[own])
        labels = ["none", *range(1, len(chances) - 1), "all"]
        texts.append(
            ", ".join(f"{label}: {chance:.0%}" for label, chance in zip(labels, chances, strict=True))
        )
    return texts
