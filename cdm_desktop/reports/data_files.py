"""The results as CSV and JSON, for other programs."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cdm_desktop.analysis.cautions import project_cautions
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.fit import UNSETTLED
from cdm_desktop.analysis.quality.questions import HEADINGS
from cdm_desktop.analysis.quality.section import Section
from cdm_desktop.analysis.questions import QuestionResult, has_errors
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project

_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_BLOCK_CELLS = 200_000


def write_scores(project: Project, path: Path, task: Task) -> None:
    responses, _ = project.inputs()
    _write_csv(path, _student_columns(project), responses.question_names, responses.scores, task)


def write_mastery(project: Project, path: Path, task: Task) -> None:
    mastery = project.current_diagnosis().mastery
    _write_csv(path, _student_columns(project), project.skill_names, mastery, task)


def write_items(
    project: Project, results: Sequence[QuestionResult], sections: Sequence[Section], path: Path, task: Task
) -> None:
    errors = ("guess_se", "slip_se") if has_errors(project.current_diagnosis()) else ()
    headings: tuple[str, ...] = ("guess", "slip", *errors, "share_right", "answered")
    numbers = np.array([[getattr(result, heading) for heading in headings] for result in results])
    for section in sections:
        if section.headings == HEADINGS:
            at = HEADINGS.index("Discrimination")
            numbers = np.column_stack([numbers, np.array([row[at] for row in section.rows], float)])
            headings += ("discrimination",)
    _write_csv(path, {"item": [result.name for result in results]}, headings, numbers, task)


def write_arrows(project: Project, path: Path) -> None:
    arrows = project.prerequisites.arrows
    # A heading that is also a skill's name would be read back as that skill.
    taken = {name.casefold() for name in project.skill_names}
    headings = ("from", "to") if taken.isdisjoint(("from", "to")) else ("from skill", "to skill")
    ends = {heading: [arrow[end] for arrow in arrows] for end, heading in enumerate(headings)}
    _write_csv(path, dict(ends), (), np.empty((len(arrows), 0)), Task())


def write_index(project: Project, stems: Mapping[int, str], path: Path) -> None:
    """Pairs each of these rows' students with their files, for a mail merge."""
    known = {**_student_columns(project), "email": project.inputs()[0].students.emails}
    labels: dict[str, Sequence[str]] = {
        title: [texts[row] for row in stems] for title, texts in known.items()
    }
    labels |= {kind: [f"{stem}.{kind}" for stem in stems.values()] for kind in ("pdf", "xlsx")}
    _write_csv(path, labels, (), np.empty((len(stems), 0)), Task())


def write_summary(
    project: Project,
    figures: Mapping[str, float | list[float]],
    findings: Sequence[Finding],
    left_out: Sequence[str],
    path: Path,
    task: Task,
) -> None:
    task.check()
    diagnosis = project.current_diagnosis()
    responses, _ = project.inputs()
    method = diagnosis.method
    standard = method.name == "ml"
    summary: dict[str, object] = {
        "method": method.name,
        "model": method.rule if standard else None,
        "strict_prerequisites": method.strict_prerequisites if standard else None,
        "origin": diagnosis.origin and diagnosis.origin.sentence,
        "students": len(responses.students),
        "items": len(responses.questions),
        "skills": len(project.skills),
        "log_likelihood": float(diagnosis.log_likelihood),
        "parameters": diagnosis.parameters,
        "aic": diagnosis.aic,
        "bic": diagnosis.bic,
        "converged": bool(diagnosis.converged),
        "warning": None if diagnosis.converged else UNSETTLED,
        "seconds": float(diagnosis.seconds),
        "notices": [*responses.notices, *project_cautions(project)],
        "checks": {name: figure for name, figure in figures.items() if np.isfinite(figure).all()},
        "findings": [finding.record for finding in findings],
        "not_checked": list(left_out),
    }
    applying = {key: value for key, value in summary.items() if value is not None}
    path.write_text(json.dumps(applying, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def _student_columns(project: Project) -> dict[str, Sequence[str]]:
    who = project.inputs()[0].students
    return {"student": who.ids, "name": who.names, "school": who.schools, "class": who.classes}


def _write_csv(
    path: Path, labels: dict[str, Sequence[str]], headings: Sequence[str], numbers: Floats, task: Task
) -> None:
    """Columns of text, then `numbers` (rows, headings). Each distinct value in a block is spelled once."""
    # Excel needs a byte-order mark to show accents; scripts are better off without one.
    accents = not all("".join(texts).isascii() for texts in (headings, *labels.values()))
    with path.open("w", encoding="utf-8-sig" if accents else "utf-8", newline="") as file:
        file.write(",".join(map(_field, [*labels, *headings])) + "\n")
        step = max(1, _BLOCK_CELLS // max(1, len(headings)))
        for start in range(0, len(numbers), step):
            task.report("Writing the tables", start / len(numbers))
            block = numbers[start : start + step]
            cells = np.empty((len(block), len(labels) + len(headings)), object)
            for column, texts in enumerate(labels.values()):
                codes, distinct = pd.factorize(np.array(texts[start : start + step], object))
                cells[:, column] = np.array([_field(text) for text in distinct], object)[codes]
            codes, values = pd.factorize(block.ravel())
            # NaN has the code -1, which picks the empty text at the end.
            spelled = np.array([*(f"{value:.7g}" for value in values.tolist()), ""], object)
            cells[:, len(labels) :] = spelled[codes].reshape(block.shape)
            file.write("\n".join(map(",".join, cells.tolist())) + "\n")


def _field(text: str) -> str:
    """Text that a spreadsheet will neither run nor split, whichever separator it expects."""
    if text.startswith(_FORMULA_START):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
