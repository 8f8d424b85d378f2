"""Simulated classrooms of other kinds than the published designs, with the best result possible on each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import Tables
from cdm_desktop.engine.estimation.response_patterns import merge_students
from cdm_desktop.engine.inference.enumeration import Enumeration
from cdm_desktop.engine.measurement.standard_models import stated_success
from cdm_desktop.engine.measurement.tied import both_outcomes
from cdm_desktop.engine.parallel.blocks import Blocks
from cdm_desktop.engine.simulation import draw_answers, draw_correlated_profiles

Arrows = tuple[tuple[int, int], ...]
CHAIN = ((0, 1), (1, 2), (2, 3), (0, 4))


class Cohort(NamedTuple):
    scores: Floats
    needs: Flags
    arrows: Arrows
    truth: Flags
    ceiling: Floats | None = None
    """(students, skills): mastery as judged with the true parameters."""


@dataclass(frozen=True)
class Design:
    model: str
    skills: int
    questions: int
    guess: tuple[float, float] = (0.1, 0.3)
    slip: tuple[float, float] = (0.05, 0.25)
    correlation: float = 0.4
    mastery: tuple[float, float] = (0.35, 0.75)
    alone: int = 2
    """How many questions need each skill alone. The rest need two or three."""
    missing: float = 0.0
    true_arrows: Arrows = ()
    drawn_arrows: Arrows = ()

    def draw(self, students: int, random: np.random.Generator) -> Cohort:
        needs = np.zeros((self.questions, self.skills), dtype=bool)
        for row in range(self.questions):
            several = random.choice(self.skills, random.integers(2, 4), replace=False)
            needs[row, row % self.skills if row < self.alone * self.skills else several] = True
        parents = np.zeros((self.skills, self.skills), dtype=bool)
        for before, after in self.true_arrows:
            parents[after, before] = True
        cells = CptCells(needs)
        guess, slip = (random.uniform(*limits, self.questions) for limits in (self.guess, self.slip))
        success = stated_success(cells, self.model, guess, slip, random)
        mastery = random.uniform(*self.mastery, self.skills)
        population = draw_correlated_profiles(
            parents, mastery, self.correlation, max(students, 50_000), random
        )
        scores = draw_answers(needs, success, population[:students], random)
        scores[random.random(scores.shape) < self.missing] = np.nan

        structure = np.bincount(population @ (1 << np.arange(self.skills)), minlength=1 << self.skills) / len(
            population
        )
        patterns = merge_students(scores, np.arange(self.questions), seed=0)
        with Blocks(Enumeration(cells, np.arange(cells.count)), patterns, None, Task()) as blocks:
            ceiling = blocks.posterior(Tables(both_outcomes(success), structure)).mastery[patterns.of_student]
        return Cohort(scores, needs, self.drawn_arrows, population[:students], ceiling)


DESIGNS = {
    "dino-independent": Design("dino", 4, 24, correlation=0),
    "additive-short": Design("acdm", 3, 12, alone=3),
    "rrum-missing": Design("rrum", 6, 36, alone=3, missing=0.2),
    "llm-few-alone": Design("llm", 4, 24, alone=1, guess=(0.05, 0.25), slip=(0.05, 0.2)),
    "dina-wrong-arrows": Design("dina", 5, 25, correlation=0, drawn_arrows=CHAIN),
    "dina-reversed-arrow": Design(
        "dina", 5, 25, mastery=(0.6, 0.85), true_arrows=CHAIN, drawn_arrows=((0, 1), (2, 1), (2, 3), (0, 4))
    ),
    "gdina-undrawn-arrows": Design("gdina", 5, 30, alone=3, mastery=(0.6, 0.85), true_arrows=CHAIN),
    "easy-questions": Design("acdm", 3, 28, alone=6, guess=(0.25, 0.65), slip=(0.03, 0.2), correlation=0.7),
    "one-skill-each": Design("dina", 8, 32, alone=4, correlation=0.5),
}
