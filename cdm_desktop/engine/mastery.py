"""Mastery has one meaning for any cohort: a chance of success on the skill's questions above a fixed line.

With ability acting on the questions, holding a skill in the model is not enough: a weak holder can be under
the line, and an able student who lacks it can be above.
"""

import numpy as np
from scipy.special import logit, ndtr

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.results.model import FittedModel, at_average_ability
from cdm_desktop.engine.cells import CptCells, incidence
from cdm_desktop.engine.inference.interface import HOLDERS

LINE = 0.62
"""Where blind guessing earns much, the line is higher: halfway from that to every mark."""
BLUR = 0.02
"""The line has this standard deviation, so that a small change in a fit makes a small change in mastery."""
LEAST_NEED = 0.02
"""Every question counts a little, so that a skill that none of them needs still has a chance."""


def mastered_shares(cells: CptCells, success: Floats, weights: Floats, floors: Floats) -> Floats:
    """Return (2, levels, skills): the share above the line, of those who lack each skill and who hold it.

    `success` is (levels, cells). `weights` and the guessing `floors` are (questions,). A question's other
    skills are granted, and it counts as far as it cannot be done without this one.
    """
    question, skill = cells.table_skill_pairs
    none, every = cells.offsets[question], cells.offsets[question + 1] - 1
    without = every - cells.strides[question, skill]
    logits = logit(at_average_ability(success))
    need = (logits[every] - logits[without] + 1e-6) / (logits[every] - logits[none] + 1e-6)
    counts = (need.clip(0, 1) ** 2 + LEAST_NEED) * weights[question]
    shares = incidence(skill[:, None], cells.scopes.shape[1]) * counts[:, None]
    total = shares.sum(axis=0)
    shares = shares / np.maximum(total, 1e-9)
    chances = np.array([success[:, without] @ shares, success[:, every] @ shares])
    line = np.maximum(LINE, (1 + floors[question] @ shares) / 2)
    # A level stands for an even band of abilities.
    spread = np.hypot(BLUR, np.gradient(chances, axis=1) / 12**0.5)
    return np.where(total > 0, ndtr((chances - line) / spread), HOLDERS)


def masters(model: FittedModel) -> Floats:
    """Return the model's shares of masters, in a shape that broadcasts to (2, levels, skills)."""
    return model.ability.mastered if model.ability else HOLDERS


def mastery_profile_shares(model: FittedModel) -> Floats:
    """Return (profiles,): the share of students who have mastered each combination of skills."""
    shares, skills = model.structure_by_level, len(model.parents)
    mastered = np.broadcast_to(masters(model), (2, len(shares), skills))
    for skill in range(skills):
        by_state = shares.reshape(len(shares), -1, 2, 1 << skill)
        outcomes = np.array([1 - mastered[..., skill], mastered[..., skill]])
        shares = np.einsum("lahb,mhl->lamb", by_state, outcomes).reshape(shares.shape)
    return shares.sum(axis=0)
