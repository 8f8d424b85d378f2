import re
from dataclasses import replace

import numpy as np
import pytest

from cdm_desktop import InputError
from cdm_desktop.analysis.reasons import Ground, reasons
from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.estimation.methods import ESTIMATORS
from cdm_desktop.engine.fitting import score
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose_project
from cdm_desktop.jobs.report import save_pages
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.pages.why import why_document
from cdm_desktop.reports.why import why
from tests.districts import IDS, district, pages, write_rows

pytestmark = pytest.mark.usefixtures("qapp")


def fitted(project):
    return project.with_sitting(diagnosis=diagnose_project(project, Workers(1)))


def printed(project, row, skill, folder, language=""):
    save_pages(why_document(why(project, row, skill, Task(), language)), folder / "why.pdf")
    (page,) = pages(folder / "why.pdf")
    return page


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = district(tmp_path_factory.mktemp("district"))
    return fitted(replace(project, prerequisites=Prerequisites((("Add", "Halve"),))))


@pytest.mark.parametrize("method", ESTIMATORS)
def test_under_every_method_answers_point_the_right_way_and_the_reason_fits_the_verdict(project, method):
    project = fitted(project.with_sitting(method=Method(method)))
    judged, agreeing = verdicts(project), []
    for row in range(12):
        found = reasons(project, judged, row, "Halve", Task())
        answers = zip(found.evidence.answers, found.pulls, strict=True)
        agreeing += [(pull > 0) == (answer.score == 1) for answer, pull in answers if pull]
        states = {Ground.SECURE: State.SECURE, Ground.PRACTICE: State.NEEDS_PRACTICE}
        assert states.get(found.ground, State.NOT_SURE) == found.evidence.state
    assert len(agreeing) > 24
    assert all(agreeing)


def test_a_pull_is_what_scoring_without_the_answer_changes(project):
    responses, diagnosis = project.responses, project.sitting.diagnosis
    for row in range(8):
        rows = np.repeat(responses.scores[row : row + 1], 5, axis=0)
        rows[range(1, 5), range(4, 8)] = np.nan
        chance = score(diagnosis, rows, responses.question_names, None, Task()).mastery[:, 1].astype(float)
        ratio = (odds := chance / (1 - chance))[0] / odds[1:]
        expected = [sum(int(r >= cut) - int(r <= 1 / cut) for cut in (1.1, 2, 5)) for r in ratio]
        assert list(reasons(project, verdicts(project), row, "Halve", Task()).pulls) == expected


def test_the_page_is_in_the_familys_language_with_every_question_and_no_statistics(project, tmp_path):
    english = printed(project, 10, "Halve", tmp_path)
    assert re.findall(r"Q\d+", english) == ["Q5", "Q6", "Q7", "Q8"]
    assert "Add: Secure" in english
    assert not re.search(r"%|0\.\d|probab|model", english)
    assert "Por qué" in printed(project, 1, "Halve", tmp_path)
    assert "先修技能" in printed(project, 1, "Halve", tmp_path, "zh")
    with pytest.raises(InputError, match="no page"):
        why(project, len(IDS) - 1, "Halve", Task())


def test_many_skills_and_a_skill_of_one_or_of_sixty_questions_each_take_one_page(tmp_path):
    random, skills = np.random.default_rng(0), [0] * 60 + [1] + [*range(2, 40)] * 2
    right = random.random((60, len(skills))) < np.where(random.random((60, 40)) < 0.5, 0.85, 0.2)[:, skills]
    names = [f"Q{n}" for n in range(len(skills))]
    answers = [["Student ID", *names], *([f"S{n}", *row] for n, row in enumerate(right.astype(int)))]
    ticks = [["Question", "Skills"], *([q, f"Topic {k}"] for q, k in zip(names, skills, strict=True))]
    project = load.load_responses(Project(), [write_rows(tmp_path / "a.csv", answers)])
    project = fitted(load.load_qmatrix(project, write_rows(tmp_path / "q.csv", ticks)))
    assert set(re.findall(r"Q\d+", printed(project, 0, "Topic 0", tmp_path))) == set(names[:60])
    assert re.search("Q60.*towards.*too few questions", printed(project, 0, "Topic 1", tmp_path))
