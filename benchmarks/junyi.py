"""Junyi Academy's 734 skills: trained on one log and scored on another, beside two baselines and the paper.

Usage: python -m benchmarks.junyi [--validate]
With --validate a tenth of the training log stands in for the test log. Settings are chosen that way only.
"""

import sys
import time
from collections.abc import Iterator
from unittest.mock import patch

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

import cdm_desktop
from benchmarks.bench import print_table, shared
from cdm_desktop.engine.estimation import em

HEADER = ["Method", "Accuracy", "F1", "AUC", "Seconds"]
PAPER = {
    "all": [("Paper, serial", 0.7516, 0.8289, "", 493), ("Paper, parallel", 0.7517, 0.8290, "", 320)],
    "cut": [("Paper, serial", 0.7503, 0.8303, "", 258), ("Paper, parallel", 0.7503, 0.8303, "", 158)],
}


def scored(chances: pd.DataFrame, log: pd.DataFrame) -> list[str]:
    chance = chances.to_numpy()[chances.index.get_indexer(log.student), chances.columns.get_indexer(log.item)]
    right, called = log.score.to_numpy() > 0.5, chance > 0.5
    f1 = 2 * (right & called).sum() / (right.sum() + called.sum())
    auc = (pd.Series(chance).rank()[right].mean() - (right.sum() + 1) / 2) / (~right).sum()
    return [f"{value:.4f}" for value in ((right == called).mean(), f1, auc)]


def question_means(responses: pd.DataFrame) -> pd.DataFrame:
    return responses.notna() * 0 + responses.mean().fillna(responses.mean(axis=None))


def general_ability(responses: pd.DataFrame, levels: int = 7) -> pd.DataFrame:
    """One ability and no skills: a chance for each question at each level, by EM."""
    right, wrong = (sparse.csr_array((responses == score).to_numpy(float)) for score in (1, 0))
    lead = (responses - responses.mean()).mean(axis=1).fillna(0).rank(pct=True).to_numpy()
    posterior = softmax(-((levels * lead[:, None] - 0.5 - np.arange(levels)) ** 2), axis=1)
    mean = question_means(responses).to_numpy()[:1].T
    for _ in range(20):
        chance = (right.T @ posterior + 4 * mean.clip(0.05, 0.95)) / ((right + wrong).T @ posterior + 4)
        logs = right @ np.log(chance) + wrong @ np.log(1 - chance) + np.log(posterior.mean(axis=0))
        posterior = softmax(logs, axis=1)
    return pd.DataFrame(posterior @ chance.T, responses.index, responses.columns)


def rows(
    responses: pd.DataFrame, qmatrix: pd.DataFrame, arrows: pd.DataFrame, test: pd.DataFrame
) -> Iterator[list]:
    def run(title: str, method: str, workers: int | None) -> list:
        started = time.perf_counter()
        result = cdm_desktop.diagnose(responses, qmatrix, arrows, method, workers=workers)
        seconds = time.perf_counter() - started
        return [title, *scored(result.predict(), test), f"{seconds:.3g}"]

    yield ["Each question's mean", *scored(question_means(responses), test), ""]
    yield ["One general ability", *scored(general_ability(responses), test), ""]
    yield run("recommended, default", "recommended", None)
    yield run("recommended, two workers", "recommended", 2)
    with patch.object(em, "SWEEPS", 0):
        yield run("bnmi-dina, full EM, serial", "bnmi-dina", 1)
    yield run("bnmi-dina, incremental, serial", "bnmi-dina", 1)
    yield run("bnmi-dina, incremental, two workers", "bnmi-dina", 2)


def connected_skills(arrows: pd.DataFrame, answers: pd.Series, count: int) -> list[str]:
    """Grown from the most answered skill, always by its most answered neighbour."""
    graph, chosen = nx.Graph(arrows.itertuples(index=False)), [answers.idxmax()]
    while len(chosen) < count:
        chosen.append(answers[sorted(nx.node_boundary(graph, chosen))].idxmax())
    return chosen


def main() -> None:
    folder = shared("data/junyi")
    train, test, tags, arrows = (
        pd.read_csv(folder / f"{name}.csv") for name in ("train", "test", "qmatrix", "prerequisites")
    )
    students = np.union1d(train.student, test.student)
    train = train.drop_duplicates(["student", "item"])
    if "--validate" in sys.argv:
        test = train.sample(frac=0.1, random_state=0)
        train = train.drop(test.index)
    qmatrix = pd.crosstab(tags.item, tags.skills)
    responses = train.pivot(index="student", columns="item", values="score").reindex(
        students, columns=qmatrix.index
    )
    print_table("Junyi", HEADER, [*rows(responses, qmatrix, arrows, test), *PAPER["all"]])

    skills = connected_skills(arrows, responses.count() @ qmatrix, 10)
    qmatrix = qmatrix.loc[qmatrix[skills].any(axis=1), skills]
    responses = responses[qmatrix.index].dropna(how="all").sample(2400, random_state=0)
    arrows = arrows[arrows.isin(skills).all(axis=1)]
    test = test[test.student.isin(responses.index) & test.item.isin(qmatrix.index)]
    print_table("2,400 students, 10 skills", HEADER, [*rows(responses, qmatrix, arrows, test), *PAPER["cut"]])


if __name__ == "__main__":
    main()
