"""The sample as a scanner would give it: letters under a key of all A."""

from dataclasses import replace

import pandas as pd

from cdm_desktop.domain.project import Project
from cdm_desktop.domain.resources import resource
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose_project
from cdm_desktop.jobs.workers import Workers

QUESTIONS = [f"Q{number}" for number in range(1, 31)]


def letters():
    """Eighty students who answered everything, of whom the last is then made absent."""
    table = pd.read_csv(resource("sample", "responses.csv"), dtype=str).dropna().head(80)
    table[QUESTIONS] = table[QUESTIONS].replace({"1": "A", "0": "B"})
    table.loc[table.index[-1], QUESTIONS] = ""
    return table.reset_index(drop=True)


def twins(count):
    """New students with the answers of the first ones."""
    late = letters().head(count)
    return late.assign(**{"Student ID": "L" + late["Student ID"], "Name": "Late " + late["Name"]})


def write(path, table, *, keyed=True, **other_keys):
    key = {"Student ID": "KEY", **dict.fromkeys(QUESTIONS, "A"), **other_keys}
    rows = [pd.DataFrame([key]), table] if keyed else [table]
    pd.concat(rows)[table.columns].to_csv(path, index=False)
    return path


def diagnosed(folder, edit=lambda project: project):
    project = load.load_responses(Project(), [write(folder / "first.csv", letters())])
    project = load.load_qmatrix(project, resource("sample", "qmatrix.csv"))
    project = load.load_prerequisites(project, resource("sample", "prerequisites.csv"))
    skills = (replace(project.skills[0], description="Sees that 1/2 is 2/4"), *project.skills[1:])
    project = edit(replace(project, skills=skills))
    return project.with_sitting(diagnosis=diagnose_project(project, Workers(1)))
