"""How often planted faults are found, and how often a sound test raises an alarm.

Usage: python -m benchmarks.findings [simulated] [one-ability] [keys] [tags]
"""

import sys
from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from benchmarks.bench import print_table, real_scores, scored
from benchmarks.designs import Design
from cdm_desktop.analysis.findings.keys import search_keys
from cdm_desktop.analysis.findings.search import find_faults
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.skill_edits import with_prerequisites
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task

KINDS = ("wrong_key", "retag_item", "doubtful_arrow")
ARROWS = ((0, 1), (1, 2), (0, 3))
SKILLS, QUESTIONS = tuple("ABCD"), tuple(f"Q{number}" for number in range(1, 29))
REPEATS = 12
REAL = ("ecpe", "fraction15", "fraction20", "timss07", "math1")
STRUCTURAL = ("retag_item", "suggested_arrow", "doubtful_arrow")


def trials(
    model: str, students: int, faulty: bool, repeats: int
) -> Iterator[tuple[AssessmentView, set[tuple[str, str]]]]:
    """Tests of 28 questions on 4 skills, each with the kinds and subjects of its faults."""
    random = np.random.default_rng(students)
    design = Design(model, 4, 28, alone=3, mastery=(0.65, 0.8), correlation=0.3, true_arrows=ARROWS)
    for _ in range(repeats):
        scores, needs, *_ = design.draw(students, random)
        arrows, planted = [(SKILLS[a], SKILLS[b]) for a, b in ARROWS], set()
        if faulty:
            tag, turned = random.integers(12), random.integers(len(arrows))
            key = random.choice([row for row in range(28) if row != tag])
            scores[:, key] = 1 - scores[:, key]
            needs[tag] = np.roll(needs[tag], random.integers(1, 4))
            arrows[turned] = arrows[turned][::-1]
            planted = set(
                zip(KINDS, (QUESTIONS[key], QUESTIONS[tag], " -> ".join(arrows[turned])), strict=True)
            )
        yield with_prerequisites(scored(scores, needs), Prerequisites(tuple(arrows))), planted


def rates(model: str, students: int, faulty: bool, repeats: int) -> tuple[list[float], float]:
    """The share of each kind of planted fault that is found, and the sound subjects accused per test."""
    found, alarms = np.zeros(len(KINDS)), 0
    for test, planted in trials(model, students, faulty, repeats):
        raised = {(each.kind, each.subject) for each in find_faults(test, Task()).search.findings}
        found += [any(kind == hit[0] for hit in raised & planted) for kind in KINDS]
        alarms += len({subject for _, subject in raised} - {subject for _, subject in planted})
    return list(found / repeats), alarms / repeats


def one_ability_test(students: int, options: int, random: np.random.Generator) -> AssessmentView:
    """A sound test of 24 questions in which only ability matters. Its four "skills" differ in difficulty."""
    needs = np.eye(4, dtype=bool)[np.arange(24) % 4]
    needs[16:] |= np.eye(4, dtype=bool)[random.integers(4, size=8)]
    ease = needs @ random.normal(0, 0.7, 4) + random.normal(0.3, 0.7, 24)
    knows = expit(ease + random.uniform(0.8, 2, 24) * random.normal(size=(students, 1)))
    chances = knows + (1 - knows) / options if options else knows
    return scored(random.random(chances.shape) < chances, needs)


def one_ability_false_alarms(tests: int = 10) -> tuple[int, int]:
    """Return how many sound tests of one ability get a retag or an arrow, and how many were tried."""
    random, raised = np.random.default_rng(0), 0
    for number in range(tests):
        test = one_ability_test((120, 300, 600, 1000, 3000)[number % 5], 4 * (number % 2), random)
        raised += any(each.kind in STRUCTURAL for each in find_faults(test, Task()).search.findings)
    return raised, tests


def key_rates(scores: Floats, needs: Flags, students: int, repeats: int) -> Floats:
    """In groups drawn from these answers: the shares of flipped and of miskeyed questions found, then alarms.

    A miskeyed question credits one of three wrong options. Alarms are counted on the answers as they were.
    """
    random, totals = np.random.default_rng(students), np.zeros(3)
    right_or_wrong = np.flatnonzero(~((scores > 0) & (scores < 1)).any(axis=0))

    def accused(answers: Floats) -> set[str]:
        findings = search_keys(scored(answers, needs), Task()).findings
        return {each.subject for each in findings if each.kind == "wrong_key"}

    for _ in range(repeats):
        group, at = random.permutation(scores)[:students], random.choice(right_or_wrong)
        totals[2] += len(accused(group))
        wrong = 1 - group[:, at]
        for fault, credited in enumerate((1, random.random(len(group)) < 1 / 3)):
            group[:, at] = wrong * credited
            totals[fault] += f"Q{at + 1}" in accused(group)
    return totals / repeats


def tag_rates(scores: Floats, needs: Flags, students: int, repeats: int) -> Floats:
    """In groups drawn from these answers: the share of moved ticks found, then other questions retagged."""
    random, totals = np.random.default_rng(students), np.zeros(2)
    for _ in range(repeats):
        at, ticks = random.choice(np.flatnonzero(~needs.all(axis=1))), needs.copy()
        ticks[at, [random.choice(np.flatnonzero(each)) for each in (needs[at], ~needs[at])]] = False, True
        findings = find_faults(scored(random.permutation(scores)[:students], ticks), Task()).search.findings
        accused = {each.subject for each in findings if each.kind == "retag_item"}
        totals += f"Q{at + 1}" in accused, len(accused - {f"Q{at + 1}"})
    return totals / repeats


def print_one_ability() -> None:
    print(
        "\nSound tests of one ability with a retag or an arrow: {} of {}".format(
            *one_ability_false_alarms(100)
        )
    )


def print_keys() -> None:
    rows = []
    for name in REAL:
        for students in (30, 120):
            flipped, miskeyed, alarms = key_rates(*real_scores(name), students, 100)
            rows.append([name, students, f"{flipped:.0%}", f"{miskeyed:.0%}", f"{alarms:.2f}"])
    header = ["Test", "Students", "Flipped key found", "Wrong option found", "Alarms per unchanged test"]
    print_table("Real answers, 100 groups a row", header, rows)


def print_tags() -> None:
    rows = []
    for name, students in (
        *(("ecpe", size) for size in (120, 600, 2922)),
        *((each, 536) for each in REAL[1:3]),
    ):
        found, others = tag_rates(*real_scores(name), students, 30)
        rows.append([name, students, f"{found:.0%}", f"{others:.2f}"])
    print_table(
        "Real answers, 30 moved ticks a row", ["Test", "Students", "Tag found", "Others retagged"], rows
    )


def print_simulated() -> None:
    rows = []
    for students in (600, 120, 30):
        faulty, sound = (
            [rates(model, students, planted, REPEATS) for model in ("dina", "acdm", "gdina")]
            for planted in (True, False)
        )
        shares = np.mean([found for found, _ in faulty], axis=0)
        alarms = [np.mean([others for _, others in each]) for each in (faulty, sound)]
        rows.append([students, *(f"{share:.0%}" for share in shares), *(f"{each:.2f}" for each in alarms)])
    header = [
        "Students",
        "Key found",
        "Tag found",
        "Arrow found",
        "False alarms per faulty test",
        "Per sound test",
    ]
    print_table(f"{3 * REPEATS} tests a row: DINA, A-CDM and G-DINA questions", header, rows)


def main() -> None:
    tables = {
        "simulated": print_simulated,
        "one-ability": print_one_ability,
        "keys": print_keys,
        "tags": print_tags,
    }
    for name in sys.argv[1:] or tables:
        tables[name]()


if __name__ == "__main__":
    main()
