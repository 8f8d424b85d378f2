"""Our figures beside those of the IRP paper's Tables 4 to 8 and 10."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations, product

import networkx as nx
import numpy as np
from threadpoolctl import threadpool_limits

import cdm_desktop
from benchmarks.bench import print_table, shared, tagged, thirty_questions
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells, all_profiles
from cdm_desktop.engine.estimation.em import accelerated_em
from cdm_desktop.engine.estimation.gradient import conjugate_gradients
from cdm_desktop.engine.estimation.methods import random_start
from cdm_desktop.engine.fitting import fit
from cdm_desktop.engine.measurement.standard_models import stated_success
from cdm_desktop.engine.simulation import draw_answers, draw_correlated_profiles, draw_students
from cdm_desktop.engine.structure.profile_distributions import permissible
from cdm_desktop.importing.frames import frame_qmatrix

METHODS = {
    "EM": (Method("irp-em"), partial(random_start, optimiser=accelerated_em)),
    "GD": (Method("irp-gd"), partial(random_start, optimiser=conjugate_gradients)),
    "IRP": (Method("irp"), None),
    "IRP-EM": (Method("irp-em"), None),
    "IRP-GD": (Method("irp-gd"), None),
    "G-DINA": (Method("ml", strict_prerequisites=True), None),
}
"""The paper's columns: our method, and the control that stands in for its estimator."""
NOISE = {"fixed": np.full(30, 0.2), "mixed": np.repeat([0.3, 0.2, 0.1], 10)}
ABILITIES = {"uniform": (np.full(5, 0.5), 0.0), "normal": (1 - np.arange(1, 6) / 6, 0.5)}
"""The share who hold each skill, and the correlation."""
DESIGNS = list(product(NOISE, ABILITIES, (1000, 500)))
NO_ARROWS = Prerequisites()

# The paper's figures in thousandths. Tables 4 to 7 have a row per design, and end with the last of METHODS.
TABLE_4 = [
    (196, 162, 320, 611, 627, 622),
    (138, 91, 348, 577, 598, 593),
    (64, 13, 374, 647, 654, 698),
    (112, 84, 344, 627, 641, 681),
    (76, 24, 197, 536, 574, 567),
    (2, 0, 190, 471, 536, 533),
    (36, 38, 263, 582, 644, 677),
    (6, 0, 184, 579, 590, 629),
]
TABLE_5 = [
    (741, 740, 816, 902, 908, 906),
    (350, 307, 829, 896, 898, 898),
    (736, 660, 831, 916, 921, 933),
    (358, 421, 831, 910, 916, 924),
    (740, 714, 757, 880, 887, 885),
    (412, 275, 763, 862, 872, 871),
    (738, 431, 782, 898, 916, 922),
    (371, 287, 696, 894, 898, 907),
]
TABLE_6 = [
    *[(25, 25, 19), (32, 24, 30), (14, 27, 19), (38, 36, 44)],
    *[(27, 21, 24), (61, 69, 37), (50, 32, 20), (30, 36, 50)],
]
TABLE_7 = [(6, 7, 5), (2, 8, 9), (6, 6, 5), (11, 9, 11), (8, 7, 7), (20, 23, 11), (25, 11, 26), (8, 60, 67)]
TABLE_8 = [(701, 658, 931, 919), (643, 618, 910, 901), (502, 670, 850, 908)]
TABLE_9 = ["1", "2", "3", "4", "37", "37", "125", "125", "34", "346", "12357", "3467", "12346", "1234567"]
TABLE_10 = [(960, 960, 920, 940, 880, 760, 880, 900, 500), (980, 980, 960, 940, 860, 820, 960, 930, 620)]

Cohort = tuple[Floats, Flags]
"""(students, questions) of answers, and (students, skills) of true profiles."""
Draw = Callable[[np.random.Generator], Cohort]


def from_gdina(
    qmatrix: QMatrix, noise: str, abilities: str, students: int, random: np.random.Generator
) -> Cohort:
    truth = draw_correlated_profiles(
        NO_ARROWS.parents(qmatrix.skills), *ABILITIES[abilities], students, random
    )
    success = stated_success(CptCells(qmatrix.needs), "gdina", NOISE[noise], NOISE[noise], random)
    return draw_answers(qmatrix.needs, success, truth, random), truth


def shares_right(
    draw: Draw, qmatrix: QMatrix, columns: Sequence[str], repeats: int, arrows: Prerequisites = NO_ARROWS
) -> Floats:
    """(repeats, columns, skills + 2): the share right of each skill, then AACR, then PCR."""
    shares = np.empty((repeats, len(columns), len(qmatrix.skills) + 2))
    for seed in range(repeats):
        answers, truth = draw(np.random.default_rng(seed))
        for place, (method, control) in enumerate(METHODS[column] for column in columns):
            found = fit(answers, qmatrix, arrows, replace(method, seed=seed), None, Task(), control)
            skills = ((found.mastery > 0.5) == truth).mean(axis=0)
            shares[seed, place] = *skills, skills.mean(), (found.profiles == truth).all(axis=1).mean()
    return shares


def print_beside(
    title: str, header: Sequence[str], labels: Sequence[str], ours: Floats, paper: Sequence[Sequence[float]]
) -> None:
    rows = [
        [label, *(f"{our:.3f} ({their / 1000:.3f})" for our, their in zip(*pair, strict=True))]
        for label, *pair in zip(labels, ours, paper, strict=True)
    ]
    print_table(title, header, rows)


def simulation_study(qmatrix: QMatrix, repeats: int) -> None:
    columns, labels = list(METHODS), [", ".join(map(str, design)) for design in DESIGNS]
    shares = np.array(
        [shares_right(partial(from_gdina, qmatrix, *design), qmatrix, columns, repeats) for design in DESIGNS]
    )
    means, spreads = shares.mean(axis=1), shares.std(axis=1, ddof=1)[:, -3:]
    for title, ours, paper in [
        ("Table 4: whole profiles right (PCR)", means[..., -1], TABLE_4),
        ("Table 5: single skills right (AACR)", means[..., -2], TABLE_5),
        ("Table 6: standard deviation of PCR", spreads[..., -1], TABLE_6),
        ("Table 7: standard deviation of AACR", spreads[..., -2], TABLE_7),
    ]:
        print_beside(
            title,
            ["Design", *columns[-ours.shape[1] :]],
            [*labels, "mean"],
            np.vstack([ours, ours.mean(axis=0)]),
            [*paper, np.mean(paper, axis=0)],
        )


def generation_study(qmatrix: QMatrix, repeats: int) -> None:
    gdina = partial(from_gdina, qmatrix, "fixed", "normal", 1000)
    answers, _ = gdina(np.random.default_rng(repeats))
    simulated = fit(answers, qmatrix, NO_ARROWS, Method("irp-em"), None, Task()).model
    folder = shared("data/fraction15")
    fraction = cdm_desktop.diagnose(folder / "responses.csv", folder / "qmatrix.csv", method="irp-em").model
    sources = {
        "G-DINA": (gdina, qmatrix),
        "Network fitted to G-DINA data": (partial(draw_students, simulated, 1000), simulated.qmatrix),
        "Network fitted to fraction data": (partial(draw_students, fraction, 1000), fraction.qmatrix),
    }
    means = [shares_right(*source, ["G-DINA", "IRP-GD"], repeats).mean(axis=0) for source in sources.values()]
    print_beside(
        "Table 8: 1,000 students from each source",
        ["Source", "PCR, G-DINA", "PCR, IRP-GD", "AACR, G-DINA", "AACR, IRP-GD"],
        list(sources),
        np.array([[*mean[:, -1], *mean[:, -2]] for mean in means]),
        TABLE_8,
    )


def implied_prerequisites(qmatrix: QMatrix) -> Prerequisites:
    """One skill comes before another that is never asked without it."""
    asked = dict(zip(qmatrix.skills, qmatrix.needs.T, strict=True))
    order = nx.DiGraph([(a, b) for a, b in permutations(asked, 2) if asked[a][asked[b]].all()])
    return Prerequisites(tuple(sorted(nx.transitive_reduction(order).edges)))


def buoyancy_study(repeats: int) -> None:
    qmatrix = frame_qmatrix(tagged((list(map(int, need)) for need in TABLE_9), 7))
    arrows, noise = implied_prerequisites(qmatrix), np.full(len(TABLE_9), 0.1)
    possible = all_profiles(7)[permissible(arrows.parents(qmatrix.skills))]

    def draw(random: np.random.Generator) -> Cohort:
        truth = random.choice(possible, 1036)
        success = stated_success(CptCells(qmatrix.needs), "gdina", noise, noise, random)
        return draw_answers(qmatrix.needs, success, truth, random), truth

    columns = ["G-DINA", "IRP-GD"]
    print_beside(
        "Table 10: buoyancy. Ours is simulated; the paper's is agreement with experts on real answers.\n"
        f"Prerequisites derived from the Q-matrix: {', '.join(map(' before '.join, arrows.arrows))}",
        ["Method", *qmatrix.skills, "AACR", "PCR"],
        columns,
        shares_right(draw, qmatrix, columns, repeats, arrows).mean(axis=0),
        TABLE_10,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=30, help="cohorts for each figure")
    repeats = parser.parse_args().repeats
    print(f"Ours over {repeats} cohorts, with the paper's figure in brackets.")
    qmatrix = frame_qmatrix(thirty_questions())
    with threadpool_limits(1):
        simulation_study(qmatrix, repeats)
        generation_study(qmatrix, repeats)
        buoyancy_study(repeats)


if __name__ == "__main__":
    main()
