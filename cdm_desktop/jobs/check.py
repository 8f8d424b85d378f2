"""The verbs that say whether a diagnosed test can be trusted. Each refuses a stale or missing diagnosis."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from cdm_desktop.analysis.findings.arrows import ArrowEvidence
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.findings.search import find_faults
from cdm_desktop.analysis.quality import alternatives
from cdm_desktop.analysis.quality.fairness import check_fairness
from cdm_desktop.analysis.quality.overall_fit import check_overall_fit
from cdm_desktop.analysis.quality.pairs import check_pairs
from cdm_desktop.analysis.quality.papers import check_papers
from cdm_desktop.analysis.quality.questions import check_questions
from cdm_desktop.analysis.quality.reliability import check_reliability
from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import Section, Unsupported
from cdm_desktop.analysis.quality.skills import check_skills
from cdm_desktop.analysis.quality.wrong_answers import check_wrong_answers
from cdm_desktop.analysis.states import verdicts
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import with_diagnosis
from cdm_desktop.domain.edits.question_edits import leave_out
from cdm_desktop.domain.edits.skill_edits import with_prerequisites
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.method import METHODS, MODELS, Method
from cdm_desktop.domain.skills.prerequisites import Arrow
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.estimation.methods import MANY_SKILL_METHODS
from cdm_desktop.engine.estimation.problem import FEW_SKILLS
from cdm_desktop.engine.estimation.recommended import recommended
from cdm_desktop.jobs.diagnose import diagnose_scores, fit_model, predict_scores
from cdm_desktop.jobs.workers import Workers

CHECKS = {
    "the questions": check_questions,
    "the wrong answers": check_wrong_answers,
    "the reliability of total scores": check_reliability,
    "the skills' accuracy": check_skills,
    "overall fit": check_overall_fit,
    "pairs of questions": check_pairs,
    "unusual papers": check_papers,
    "fairness": check_fairness,
}
HIDDEN_SHARE, FEWEST_HIDDEN = 0.1, 20
PRIORS = {"Assuming less (weaker priors)": 1 / 4, "Assuming more (stronger priors)": 4}


@dataclass(frozen=True)
class Checks:
    findings: tuple[Finding, ...]
    arrows: Mapping[Arrow, ArrowEvidence]
    """The evidence on each pair of skills that could be tested, whether or not an arrow joins them."""
    figures: Mapping[str, float | list[float]]
    """The `checks` of summary.json. `skill_accuracy` is in the test's order of skills."""
    left_out: tuple[str, ...]
    """Sentences on what could not be checked, and why."""
    sections: tuple[Section, ...]


def check_assessment(test: AssessmentView, workers: Workers, task: Task | None = None) -> Checks:
    """Run all the default checks."""
    test.current_diagnosis()
    # They need no pool, only the limit on the threads of the matrix products.
    return workers.run(lambda _: _checks(test, task or Task()), size=0)


def compare_methods(test: AssessmentView, workers: Workers, task: Task | None = None) -> Section:
    """Return a table with a row for each method. Each is fitted afresh, so call it only on request."""
    task, states = task or Task(), verdicts(test).states
    responses, qmatrix = test.inputs()
    drawn = np.random.default_rng(0).random(responses.scores.shape, np.float32)
    hidden = (drawn < HIDDEN_SHARE) & ~np.isnan(responses.scores)
    if hidden.sum() < FEWEST_HIDDEN:
        return Section("Methods compared", "There are too few answers to compare methods on.")
    shown, own = np.where(hidden, np.nan, responses.scores), test.assessment.method
    few = len(qmatrix.skills) <= FEW_SKILLS
    others = [
        Method(name, seed=own.seed) for name in (METHODS if few else MANY_SKILL_METHODS) if name != "ml"
    ]
    others += [Method("ml", model, seed=own.seed) for model in MODELS if few]
    methods, trials = [own, *(each for each in others if each.title != own.title)], []
    for done, method in enumerate(methods):
        part = task.nth(done, len(methods))
        other = test
        if method is not own:
            other = _refitted(test.changed(method=method), workers, part.part(0, 0.5))
        blind = diagnose_scores(
            shown, qmatrix, test.prerequisites, method, workers, part.part(0.5, 1), formats=test.formats
        )
        chances = predict_scores(blind.model, shown, qmatrix.questions, workers)
        trials.append(alternatives.trial(states, other, responses.scores[hidden], chances[hidden]))
    note = "" if few else f" The methods that list every profile are left out above {FEW_SKILLS} skills."
    return alternatives.comparison(trials, states, int(hidden.sum()), note)


def sensitivity(
    test: AssessmentView,
    workers: Workers,
    task: Task | None = None,
    *,
    question: str | None = None,
    arrow: Arrow | None = None,
) -> Section:
    """Return the verdicts that change without this question or arrow or, given neither, with other priors."""
    method = test.current_diagnosis().method
    if question is None and arrow is None:
        if method.name != "recommended":
            return Section("Sensitivity", "Only the Recommended method can be made to assume less or more.")
        return alternatives.changes(test, _other_priors(test, workers, task or Task()))
    variant, without = test, []
    if question is not None:
        variant = leave_out(variant, [question])
        without.append(question)
    if arrow is not None:
        without.append(f"the arrow {' → '.join(arrow)}")
        if arrow not in test.prerequisites.arrows:
            raise InputError(f"The project does not have {without[-1]}. Choose one that is drawn.")
        variant = with_prerequisites(variant, test.prerequisites.without([arrow]))
    variant = _refitted(variant, workers, task)
    return alternatives.changes(test, [(f"Without {' and '.join(without)}", variant)])


def _refitted(variant: AssessmentView, workers: Workers, task: Task | None) -> AssessmentView:
    """Return the variant diagnosed afresh. It is only compared and never kept, so it needs no consent."""
    return with_diagnosis(variant, fit_model(variant, workers, task))


def _checks(test: AssessmentView, task: Task) -> Checks:
    faults, sample = find_faults(test, task.part(0, 0.5)), Sample(test)
    findings, left_out, sections = faults.search.findings, faults.search.left_out, []
    figures: dict[str, float | list[float]] = {}
    for done, (subject, check) in enumerate(CHECKS.items()):
        task.report(f"Checking {subject}", 0.5 + done / len(CHECKS) / 2)
        try:
            outcome = check(sample, task)
        except Unsupported as reason:
            left_out += (f"The check of {subject} was left out: {reason}.",)
            continue
        sections.append(outcome.section)
        figures |= outcome.figures
        findings, left_out = findings + outcome.findings, left_out + outcome.left_out
    if len(sample.rows) < (~test.inputs()[0].absent).sum():
        left_out += (
            f"Reliability, accuracy, fit and fairness go by a random {len(sample.rows):,} students.",
        )
    task.report("Done", 1)
    return Checks(findings, faults.arrows, figures, left_out, tuple(sections))


def _other_priors(test: AssessmentView, workers: Workers, task: Task) -> Iterator[tuple[str, AssessmentView]]:
    for done, (title, strength) in enumerate(PRIORS.items()):
        part = task.nth(done, len(PRIORS))
        diagnosis = fit_model(test, workers, part, partial(recommended, strength=strength))
        yield title, with_diagnosis(test, diagnosis)
