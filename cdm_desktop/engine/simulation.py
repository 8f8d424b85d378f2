"""These functions draw students at random, from a fitted model or from stated parameters."""

import numpy as np
from scipy.special import ndtr

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.engine.cells import CptCells


def draw_students(model: FittedModel, students: int, random: np.random.Generator) -> tuple[Floats, Flags]:
    """Return answers (students, questions) and who has mastered what (students, skills), from a model."""
    level, profiles = draw_profiles(model, students, random)
    if model.ability is None:
        return draw_answers(model.qmatrix.needs, model.success, profiles, random), profiles
    answers = np.empty((students, len(model.qmatrix.questions)), np.float32)
    for number, success in enumerate(model.ability.success):
        own = level == number
        answers[own] = draw_answers(model.qmatrix.needs, success, profiles[own], random)
    lackers, holders = model.ability.mastered[:, level]
    return answers, random.random(profiles.shape) < np.where(profiles, holders, lackers)


def draw_profiles(model: FittedModel, students: int, random: np.random.Generator) -> tuple[Integers, Flags]:
    """Return levels of ability (students,) and the skills held (students, skills)."""
    if not model.lists_profiles:
        families, profiles = CptCells(model.parents), np.zeros((students, len(model.parents)), dtype=bool)
        level, strides = random.choice(len(model.levels), students, p=model.levels), families.strides
        for skill in _prerequisites_first(model.parents):
            before = model.parents[skill]
            cell = families.offsets[skill] + profiles[:, before] @ strides[skill, before]
            profiles[:, skill] = random.random(students) < model.structure[1, level, cell]
        return level, profiles
    shares = model.structure_by_level.ravel()
    level, numbers = np.divmod(
        random.choice(len(shares), students, p=shares / shares.sum()), len(model.structure)
    )
    return level, (numbers[:, None] >> np.arange(len(model.qmatrix.skills)) & 1).astype(bool)


def draw_correlated_profiles(
    parents: Flags, mastery: Floats, correlation: float, students: int, random: np.random.Generator
) -> Flags:
    """Return (students, skills): profiles drawn by thresholding equally correlated normal abilities.

    The (skills,) `mastery` is the share above each threshold. A student then loses any skill whose
    prerequisite they lack.
    """
    general, own = random.normal(size=(students, 1)), random.normal(size=(students, len(parents)))
    profiles = ndtr(np.sqrt(correlation) * general + np.sqrt(1 - correlation) * own) < mastery
    for skill in _prerequisites_first(parents):
        profiles[:, skill] &= profiles[:, parents[skill]].all(axis=1)
    return profiles


def draw_answers(needs: Flags, success: Floats, profiles: Flags, random: np.random.Generator) -> Floats:
    """Return (students, questions) of 0 and 1, drawn with the (cells,) chances in `success`."""
    chances = success.astype(np.float32)[CptCells(needs).of(profiles).T]
    return (random.random(chances.shape, dtype=np.float32) < chances).astype(np.float32)


def _prerequisites_first(parents: Flags) -> list[int]:
    # Loaded only here, since networkx takes longer to load than most fits take.
    import networkx as nx

    graph = nx.DiGraph()
    for skill, row in enumerate(parents):
        # The order of insertion breaks ties, and so decides which students a seed draws.
        graph.add_node(skill)
        graph.add_edges_from((parent, skill) for parent in np.flatnonzero(row).tolist())
    return list(nx.topological_sort(graph))
