"""The sample as a scanner would give it: letters under a key of all A."""

import pandas as pd

from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.edits.skill_edits import change_skills
from cdm_desktop.domain.resources import resource
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose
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


def diagnosed(folder, edit=lambda test: test):
    test = load.load_responses(new_project(), [write(folder / "first.csv", letters())])
    test = load.load_qmatrix(test, resource("sample", "qmatrix.csv"))
    test = load.load_prerequisites(test, resource("sample", "prerequisites.csv"))
    test = change_skills(test, {test.skill_names[0]: {"description": "Sees that 1/2 is 2/4"}})
    return diagnose(edit(test), Workers(1))
