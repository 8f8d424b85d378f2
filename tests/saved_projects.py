"""A small project with something in every part. `python -m tests.saved_projects` saves it as a sample."""

import datetime
import json
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cdm_desktop.analysis.states import verdicts
from cdm_desktop.domain.edits.assessment_edits import new_project, with_diagnosis
from cdm_desktop.domain.edits.skill_edits import with_prerequisites, with_skills
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.skill import Skill, SkillWording
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import fit_model
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.storage.project_file import FORMAT_VERSION

SAMPLES = Path(__file__).parent / "storage" / "samples"
KEY = "ABCDABCDA"
NAMES = ["Zoë Muñoz", "李明", *(f"Pupil {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUV")]
SKILLS = (
    Skill("Add", "Sums to 100", (0.0, 0.0), "Count coins", (SkillWording("es", "Sumas hasta 100"),)),
    Skill("Halve", position=(220.0, -40.5)),
    Skill("Share", position=(440.0, 0.0)),
)


def rich_project():
    random = np.random.default_rng(0)
    answers = ["Student ID,Name," + ",".join(f"Q{n}" for n in range(1, 10)), "KEY,," + ",".join(KEY)]
    for row, name in enumerate(NAMES):
        right = random.random(9) < np.where(np.arange(9) // 3 < row % 4, 0.9, 0.2)
        letters = [key if ok else "BCDA"["ABCD".index(key)] for key, ok in zip(KEY, right, strict=True)]
        letters[4] = "" if row == 5 else letters[4]
        answers.append(f"{row + 1:04},{name}," + ",".join(letters))
    roster = [f"{row + 1:04},{name},5{'AB'[row % 2]},es" for row, name in enumerate([*NAMES, "Ann Away"])]
    files = {
        "answers.csv": answers,
        "skills.csv": ["Question,Skills", *(f"Q{n + 1},{SKILLS[n // 3].name}" for n in range(9))],
        "roster.csv": ["Student ID,Name,Class,Language", *roster],
    }
    with TemporaryDirectory() as folder:
        for name, lines in files.items():
            Path(folder, name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        test = with_prerequisites(
            with_skills(new_project(), SKILLS), Prerequisites((("Add", "Halve"), ("Halve", "Share")))
        )
        test = load.load_responses(test, [Path(folder, "answers.csv")])
        test = load.load_qmatrix(test, Path(folder, "skills.csv"))
        test = load.load_roster(test.changed(date=datetime.date(2026, 3, 4)), Path(folder, "roster.csv"))
    with Workers(1) as workers:
        return with_diagnosis(test.changed(title="Año 5"), replace(fit_model(test, workers), seconds=0.0))


def contents(value):
    """In a form that `==` compares to the last bit."""
    if is_dataclass(value):
        return {field.name: contents(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return [(key, contents(each)) for key, each in value.items()]
    return tuple(map(contents, value)) if isinstance(value, tuple) else value


def results(project):
    """Each student's line, as text."""
    responses, mastery = project.responses, project.current_diagnosis().mastery
    students, states = responses.students, verdicts(project).states
    return [
        " ".join([students.ids[row], students.names[row], students.classes[row]])
        + "".join(f" {value:.6g}" for value in (*responses.scores[row], *mastery[row], *states[row]))
        for row in range(len(students))
    ]


def save_sample():
    project, path = rich_project(), SAMPLES / f"version-{FORMAT_VERSION}.cdm"
    SAMPLES.mkdir(exist_ok=True)
    save_project(project, path)
    assert contents(open_project(path)) == contents(project)
    path.with_suffix(".json").write_text(json.dumps(results(project), indent=1) + "\n")


if __name__ == "__main__":
    save_sample()
