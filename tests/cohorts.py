"""Simulated tests whose true parameters and profiles are known."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.simulation import draw_answers


class Cohort(NamedTuple):
    responses: pd.DataFrame
    qmatrix: pd.DataFrame
    truth: pd.DataFrame
    guess: np.ndarray
    slip: np.ndarray


def cohort(students, questions=20, skills=4, seed=0, missing=0.0, mastery=0.55):
    """DINA questions: two per skill that need it alone, and the rest needing one to three skills."""
    random = np.random.default_rng(seed)
    needs = np.zeros((questions, skills), dtype=bool)
    for row in range(questions):
        several = random.choice(skills, min(skills, random.integers(1, 4)), replace=False)
        needs[row, row % skills if row < 2 * skills else several] = True
    ability = random.normal(size=(students, 1))
    profiles = 0.3 * ability + random.random((students, skills)) > 1 - mastery
    guess, slip = random.uniform(0.08, 0.25, (2, questions))
    cells = CptCells(needs)
    success = np.where(cells.held == cells.needed, 1 - slip[cells.table], guess[cells.table])
    answers = draw_answers(needs, success, profiles, random).astype(float)
    answers[random.random(answers.shape) < missing] = np.nan
    names, topics = [f"Q{n + 1:02}" for n in range(questions)], [f"S{n + 1:02}" for n in range(skills)]
    return Cohort(
        pd.DataFrame(answers, columns=names),
        pd.DataFrame(needs.astype(int), index=names, columns=topics),
        pd.DataFrame(profiles.astype(int), columns=topics),
        guess,
        slip,
    )
