"""A fitted model's parameters as tables, in the caller's order of questions and skills."""

from collections.abc import Iterator, Sequence

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.fitting import places
from cdm_desktop.engine.mastery import mastery_profile_shares


def question_cells(
    model: FittedModel, questions: Sequence[str], skills: Sequence[str]
) -> Iterator[tuple[int, list[int], int]]:
    """Yield for each cell its question's place, the places of the skills held and its place in `success`."""
    columns = places(model.qmatrix.skills, skills)
    for question, row in enumerate(places(questions, model.qmatrix.questions)):
        needed = columns[model.qmatrix.needs[row]]
        for cell, held in enumerate(all_profiles(len(needed)), model.offsets[row]):
            yield question, sorted(needed[held].tolist()), cell


def profile_chances(model: FittedModel, skills: Sequence[str]) -> tuple[Flags, Floats]:
    """Return every profile (profiles, skills) in dictionary order, and its probability (profiles,)."""
    if not model.lists_profiles:
        raise InputError(
            f"With {len(skills)} skills the profiles are not listed. Use simulate() to draw some."
        )
    profiles = all_profiles(len(skills))[:, places(skills, model.qmatrix.skills)]
    order = np.lexsort(profiles.T[::-1])
    return profiles[order], mastery_profile_shares(model)[order]
