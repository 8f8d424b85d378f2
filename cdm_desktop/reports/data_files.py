"""The results as CSV and JSON, for other programs."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from cdm_desktop.analysis.cautions import assessment_cautions
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.fit import UNSETTLED
from cdm_desktop.analysis.parameters import question_cells
from cdm_desktop.analysis.quality.questions import HEADINGS
from cdm_desktop.analysis.quality.section import Section
from cdm_desktop.analysis.questions import QuestionResult, cell_errors, has_errors
from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Task
from cdm_desktop.reports.csv_file import write_csv, write_texts
from cdm_desktop.reports.notices import sentences_of


def write_scores(test: AssessmentView, path: Path, task: Task) -> None:
    responses, _ = test.inputs()
    write_csv(path, _student_columns(test), responses.question_names, responses.scores, task)


def write_mastery(test: AssessmentView, path: Path, task: Task) -> None:
    mastery = test.current_diagnosis().mastery
    write_csv(path, _student_columns(test), test.skill_names, mastery, task)


def write_states(test: AssessmentView, path: Path, task: Task) -> None:
    states = verdicts(test).states
    write_csv(path, _student_columns(test), test.skill_names, states, task, lambda state: State(state).code)


def write_items(
    test: AssessmentView,
    results: Sequence[QuestionResult],
    sections: Sequence[Section],
    path: Path,
    task: Task,
) -> None:
    errors = ("guess_se", "slip_se") if has_errors(test.current_diagnosis()) else ()
    headings: tuple[str, ...] = ("guess", "slip", *errors, "share_right", "answered")
    numbers = np.array([[getattr(result, heading) for heading in headings] for result in results])
    for section in sections:
        if section.headings == HEADINGS:
            at = HEADINGS.index("Discrimination")
            numbers = np.column_stack([numbers, np.array([row[at] for row in section.rows], float)])
            headings += ("discrimination",)
    write_csv(path, {"item": [result.name for result in results]}, headings, numbers, task)


def write_chances(test: AssessmentView, path: Path, task: Task) -> None:
    """Write a row for each question and each set of its skills, as in the Python call's `success`."""
    diagnosis, (responses, qmatrix) = test.current_diagnosis(), test.inputs()
    errors = cell_errors(diagnosis, responses.scores, qmatrix.questions, task)
    cells = list(question_cells(diagnosis.model, qmatrix.questions, diagnosis.skills))
    labels = {
        "item": [qmatrix.questions[question] for question, _, _ in cells],
        "mastered": ["; ".join(test.skill_names[skill] for skill in held) for _, held, _ in cells],
    }
    numbers = np.column_stack([diagnosis.model.success, errors])[[cell for _, _, cell in cells]]
    write_csv(path, labels, ("success", "se"), numbers, task)


def write_arrows(test: AssessmentView, path: Path) -> None:
    arrows = test.prerequisites.arrows
    # A heading that is also a skill's name would be read back as that skill.
    taken = {name.casefold() for name in test.skill_names}
    headings = ("from", "to") if taken.isdisjoint(("from", "to")) else ("from skill", "to skill")
    write_texts(path, {heading: [arrow[end] for arrow in arrows] for end, heading in enumerate(headings)})


def write_index(test: AssessmentView, stems: Mapping[int, str], path: Path) -> None:
    """Write the students of these rows beside their files' names, for a mail merge."""
    known = {**_student_columns(test), "email": test.inputs()[0].students.emails}
    labels = {title: [texts[row] for row in stems] for title, texts in known.items()}
    labels |= {kind: [f"{stem}.{kind}" for stem in stems.values()] for kind in ("pdf", "xlsx")}
    write_texts(path, labels)


def write_summary(
    test: AssessmentView,
    figures: Mapping[str, float | list[float]],
    findings: Sequence[Finding],
    left_out: Sequence[str],
    path: Path,
    task: Task,
) -> None:
    task.check()
    diagnosis = test.current_diagnosis()
    responses, _ = test.inputs()
    method = diagnosis.method
    standard = method.name == "ml"
    summary: dict[str, object] = {
        "method": method.name,
        "model": method.rule if standard else None,
        "strict_prerequisites": method.strict_prerequisites if standard else None,
        "origin": diagnosis.origin and diagnosis.origin.sentence,
        "students": len(responses.students),
        "items": len(responses.questions),
        "skills": len(test.skills),
        "log_likelihood": float(diagnosis.log_likelihood),
        "parameters": diagnosis.parameters,
        "aic": diagnosis.aic,
        "bic": diagnosis.bic,
        "converged": bool(diagnosis.converged),
        "warning": None if diagnosis.converged else UNSETTLED,
        "seconds": float(diagnosis.seconds),
        "notices": [*sentences_of(test), *assessment_cautions(test)],
        "checks": {name: figure for name, figure in figures.items() if np.isfinite(figure).all()},
        "findings": [finding.record for finding in findings],
        "not_checked": list(left_out),
    }
    applying = {key: value for key, value in summary.items() if value is not None}
    path.write_text(json.dumps(applying, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def _student_columns(test: AssessmentView) -> dict[str, Sequence[str]]:
    who = test.inputs()[0].students
    return {"student": who.ids, "name": who.names, "school": who.schools, "class": who.classes}
