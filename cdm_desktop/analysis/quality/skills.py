"""How accurately and how consistently each skill is classified, and what a weak one needs."""

import numpy as np
from scipy.special import binom

from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.quality.halves import Halves, compare_halves, consistency
from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, section
from cdm_desktop.domain.arrays import Floats, blocks
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.fitting import places, profile_posteriors

FEWEST_STUDENTS = 20
WEAK_BELOW, AIM = 0.8, 0.85
TOO_SHORT_BELOW = 0.45
"""Under this reliability, most of the difference between students is chance."""
MOST_MORE = 30
MOST_FINDINGS = 10
MOST_CELLS = 1 << 26
"""The limit on students times profiles."""
HEADINGS = ("Skill", "Questions", "Accuracy", "Consistency", "More questions needed")


def check_skills(sample: Sample, task: Task) -> CheckOutcome:
    sample.require_students(FEWEST_STUDENTS)
    diagnosis, model = sample.diagnosis, sample.diagnosis.model
    needs = model.qmatrix.needs[:, places(diagnosis.skills, model.qmatrix.skills)]
    assessed = ~np.isnan(sample.scores) @ needs.astype(np.float32) > 0
    mastery, called = diagnosis.mastery[sample.rows], diagnosis.profiles[sample.rows]
    guess, slip = float(np.median(model.guess)), float(np.median(model.slip))
    halves = compare_halves(sample.test, task)
    overconfidence = halves.overconfidence if halves else 1
    rows: list[tuple[object, ...]] = []
    accuracies, judged, weak = [], [], []
    for at, name in enumerate(diagnosis.skills):
        task.check()
        who = assessed[:, at] | ~assessed[:, at].any()
        chance, questions = mastery[who, at].astype(float), int(needs[:, at].sum())
        right = np.where(called[who, at], chance, 1 - chance)
        accuracy, more = _corrected(float(right.mean()), overconfidence), None
        # Maximum likelihood keeps the textbook figure for scripts, as other programs give it.
        accuracies.append(float(right.mean()) if diagnosis.method.name == "ml" else accuracy)
        if sample.test.earlier and not assessed[:, at].any():  # a retest need not ask every skill
            rows.append((name, questions, None, None, None))
            continue
        error = overconfidence * right.std() / np.sqrt(len(right))
        if len(right) >= FEWEST_STUDENTS and accuracy + 2 * error < WEAK_BELOW:
            more = _more_questions(chance, guess, slip, 1 - (1 - AIM) / overconfidence)
            weak.append((accuracy, _finding(name, questions, accuracy, more)))
        judged.append(accuracy)
        rows.append((name, questions, accuracy, _corrected(consistency(chance), overconfidence), more))
    findings = [finding for _, finding in sorted(weak, key=lambda each: each[0])]

    figures: dict[str, float | list[float]] = {"skill_accuracy": accuracies}
    sentence = (
        f"A skill is judged rightly for about {min(np.mean(judged), 0.99):.0%} of students, on average."
    )
    if findings:
        sentence += f" More questions are needed on {quoted(each.subject for each in findings)}."
    short = _short_test(halves, len(sample.questions))
    sentence = " ".join([*(each.text for each in short), sentence])
    left_out, whole = [], None
    if model.lists_profiles:
        by_model = _profile_accuracy(sample, task)
        whole = by_model**overconfidence  # it is about the product of the skills' accuracies
        figures["profile_accuracy"] = by_model if diagnosis.method.name == "ml" else whole
    else:
        left_out.append(
            "The accuracy of whole profiles was left out: there are too many skills to list them."
        )
    if len(findings) > MOST_FINDINGS:
        left_out.append(f"Of {len(findings):,} weak skills, the findings name the {MOST_FINDINGS} weakest.")
    statistics = {"Accuracy of the whole profile": whole, "Halves agree": halves and halves.agreement}
    shown = section("Skills", sentence, statistics, HEADINGS, rows)
    return CheckOutcome(shown, figures, (*short, *findings[:MOST_FINDINGS]), tuple(left_out))


def _corrected(share_right: float, overconfidence: float) -> float:
    """Return the share right with its errors multiplied, though never past those of a coin."""
    return max(1 - overconfidence * (1 - share_right), min(share_right, 0.5))


def _short_test(halves: Halves | None, questions: int) -> list[Finding]:
    if halves is None:
        evidence = "No student answered enough questions on a skill to compare two halves of the test."
    elif halves.reliability is not None and halves.reliability < TOO_SHORT_BELOW:
        evidence = (
            f"Two halves of its {counted(questions, 'question')} hardly agree on which students are ahead: "
            f"the reliability of its skills is {halves.reliability:.2f}."
        )
    else:
        return []
    text = "This test is too short to judge a child's skills on its own. Read it together with other tests."
    return [Finding("short_test", "The test", text, evidence)]


def _profile_accuracy(sample: Sample, task: Task) -> float:
    model = sample.diagnosis.model
    scores = sample.scores[:: 1 + len(sample.rows) * len(model.structure) // MOST_CELLS]
    total = 0.0
    for rows in blocks(len(scores), len(model.structure)):
        task.check()
        total += float(profile_posteriors(model, scores[rows], tempered=True).max(axis=1).sum())
    return total / len(scores)


def _more_questions(mastery: Floats, guess: float, slip: float, aim: float) -> int | None:
    """Return how many more questions on the skill alone, of this guess and slip, would reach `aim`."""
    chance, students = np.unique(mastery.round(2), return_counts=True)
    for more in range(1, MOST_MORE + 1):
        right = np.arange(more + 1)[:, None]
        held, lacked = (binom(more, right) * p**right * (1 - p) ** (more - right) for p in (1 - slip, guess))
        if np.maximum(held * chance, lacked * (1 - chance)).sum(axis=0) @ students >= aim * len(mastery):
            return more
    return None


def _finding(name: str, questions: int, accuracy: float, more: int | None) -> Finding:
    remedy = (
        f"About {counted(more, 'more question')} on it alone would bring its accuracy to {AIM:.0%}."
        if more
        else "It needs sharper questions than this test's, not only more of them."
    )
    return Finding(
        "weak_skill",
        name,
        f'The test says too little about "{name}". {remedy}',
        f"With {counted(questions, 'question')}, it is judged rightly for about {accuracy:.0%} of students.",
        skills=(name,),
    )
