import re

import numpy as np
import pytest

from cdm_desktop import InputError
from cdm_desktop.analysis.reasons import reasons
from cdm_desktop.analysis.states import Ground, State, verdicts
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.edits.skill_edits import with_prerequisites
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.estimation.methods import ESTIMATORS
from cdm_desktop.engine.fitting import score
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.report import save_pages
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.pages.why import why_document
from cdm_desktop.reports.why import why
from tests.districts import IDS, district, pages, write_rows

pytestmark = pytest.mark.usefixtures("qapp")


def fitted(test):
    return diagnose(test, Workers(1))


def printed(test, row, skill, folder, language=""):
    save_pages(why_document(why(test, row, skill, Task(), language)), folder / "why.pdf")
    (page,) = pages(folder / "why.pdf")
    return page


@pytest.fixture(scope="module")
def assessed(tmp_path_factory):
    test = district(tmp_path_factory.mktemp("district"))
    return fitted(with_prerequisites(test, Prerequisites((("Add", "Halve"),))))


@pytest.mark.parametrize("method", ESTIMATORS)
def test_under_every_method_answers_point_the_right_way_and_the_reason_fits_the_verdict(assessed, method):
    assessed = fitted(assessed.changed(method=Method(method)))
    judged, agreeing = verdicts(assessed), []
    for row in range(12):
        found = reasons(assessed, judged, row, "Halve", Task())
        answers = zip(found.evidence.answers, found.pulls, strict=True)
        agreeing += [(pull > 0) == (answer.score == 1) for answer, pull in answers if pull]
        states = {Ground.SECURE: State.SECURE, Ground.PRACTICE: State.NEEDS_PRACTICE}
        assert states.get(found.evidence.ground, State.NOT_SURE) == found.evidence.state
    assert len(agreeing) > 24
    assert all(agreeing)


def test_a_pull_is_what_scoring_without_the_answer_changes(assessed):
    responses, diagnosis = assessed.responses, assessed.current_diagnosis()
    for row in range(8):
        rows = np.repeat(responses.scores[row : row + 1], 5, axis=0)
        rows[range(1, 5), range(4, 8)] = np.nan
        chance = score(diagnosis, rows, responses.question_names, None, Task()).mastery[:, 1].astype(float)
        ratio = (odds := chance / (1 - chance))[0] / odds[1:]
        expected = [sum(int(r >= cut) - int(r <= 1 / cut) for cut in (1.1, 2, 5)) for r in ratio]
        assert list(reasons(assessed, verdicts(assessed), row, "Halve", Task()).pulls) == expected


def test_the_page_is_in_the_familys_language_with_every_question_and_no_statistics(assessed, tmp_path):
    english = printed(assessed, 10, "Halve", tmp_path)
    assert re.findall(r"Q\d+", english) == ["Q5", "Q6", "Q7", "Q8"]
    assert "Add: Secure" in english
    assert not re.search(r"%|0\.\d|probab|model", english)
    assert "Por qué" in printed(assessed, 1, "Halve", tmp_path)
    assert "先修技能" in printed(assessed, 1, "Halve", tmp_path, "zh")
    with pytest.raises(InputError, match="no page"):
        why(assessed, len(IDS) - 1, "Halve", Task())


def test_many_skills_and_a_skill_of_one_or_of_sixty_questions_each_take_one_page(tmp_path):
    random, skills = np.random.default_rng(0), [0] * 60 + [1] + [*range(2, 40)] * 2
    right = random.random((60, len(skills))) < np.where(random.random((60, 40)) < 0.5, 0.85, 0.2)[:, skills]
    names = [f"Q{n}" for n in range(len(skills))]
    answers = [["Student ID", *names], *([f"S{n}", *row] for n, row in enumerate(right.astype(int)))]
    ticks = [["Question", "Skills"], *([q, f"Topic {k}"] for q, k in zip(names, skills, strict=True))]
    test = load.load_responses(new_project(), [write_rows(tmp_path / "a.csv", answers)])
    test = fitted(load.load_qmatrix(test, write_rows(tmp_path / "q.csv", ticks)))
    assert set(re.findall(r"Q\d+", printed(test, 0, "Topic 0", tmp_path))) == set(names[:60])
    assert re.search("Q60.*towards.*too few to be sure", printed(test, 0, "Topic 1", tmp_path))
