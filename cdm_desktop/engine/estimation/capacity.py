"""This module refuses a test that is too large for its method, before any work starts."""

from collections import Counter

from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.engine.estimation.methods import MANY_SKILL_METHODS
from cdm_desktop.engine.inference.enumeration import MOST_SKILLS

MOST_IN_A_TABLE = 12
"""The skills of one question, or the prerequisites of one skill, are limited as each doubles a table."""


def require_capacity(qmatrix: QMatrix, prerequisites: Prerequisites, method: Method) -> None:
    if len(qmatrix.skills) > MOST_SKILLS and method.name not in MANY_SKILL_METHODS:
        raise InputError(
            f"The method {method.name} holds at most {MOST_SKILLS} skills, and there are "
            f"{len(qmatrix.skills):,}. Use {' or '.join(MANY_SKILL_METHODS)}, which hold any number."
        )
    sizes = zip(qmatrix.questions, qmatrix.needs.sum(axis=1).tolist(), strict=True)
    if wide := [question for question, size in sizes if size > MOST_IN_A_TABLE]:
        raise InputError(
            f"A question can need at most {MOST_IN_A_TABLE} skills. Untick some for {quoted(wide)}."
        )
    arrows_in = Counter(after for _, after in prerequisites.arrows)
    if crowded := [skill for skill, arrows in arrows_in.items() if arrows > MOST_IN_A_TABLE]:
        raise InputError(
            f"A skill can have at most {MOST_IN_A_TABLE} direct prerequisites. Remove some arrows into "
            f"{quoted(crowded)}, starting with those that other arrows already imply."
        )
