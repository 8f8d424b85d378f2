"""Files of format 1, beside what the release that saved them showed. See samples/README.md."""

import json
import shutil
from dataclasses import asdict
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cdm_desktop.analysis.first_rule import first_verdicts
from cdm_desktop.analysis.progress import history_by
from cdm_desktop.analysis.states import verdicts
from cdm_desktop.cli import cdm
from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.edits.assessment_edits import with_answers
from cdm_desktop.domain.edits.class_list_edits import with_class_list
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.students.enrolment import conflicts_of, list_columns
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.reports.family import gets_page
from cdm_desktop.reports.notices import sentences_of
from cdm_desktop.reports.sent import Ledger
from tests.saved_projects import SAMPLES, contents

NAMES = ["first", "year", "no-list", "unfinished", "forms", "borrowed", "many-skills"]


def sample(name):
    return SAMPLES / ("version-1.cdm" if name == "first" else f"version-1-{name}.cdm")


def released(name):
    return json.loads((SAMPLES / f"version-1-{name}.json").read_text(encoding="utf-8"))


def plain(value):
    """As it would come back from JSON, with null for NaN."""
    return json.loads(json.dumps(value, default=lambda each: each.tolist()).replace("NaN", "null"))


def described(test):
    assessment, project = test.assessment, test.project
    marking = test.scored.marking if assessment.responses else wanted_marking(assessment)
    names = {key: each.name for key, each in (project.skills | assessment.items).items()}
    origin = assessment.fit and assessment.fit.diagnosis.origin
    return {
        "title": assessment.title,
        "date": assessment.date.isoformat(),
        "skills": [{k: v for k, v in asdict(s).items() if k not in ("subject", "unit")} for s in test.skills],
        "arrows": test.prerequisites.arrows,
        "method": asdict(assessment.method),
        "diagnosed": assessment.fit is not None,
        "stale": test.stale,
        "frozen": assessment.frozen,
        "origin": origin and origin.sentence,
        "questions": test.question_names,
        "ticks": [test.ticks.skills_of(row) for row in range(len(test.question_names))]
        if test.qmatrix
        else None,
        "left_out": marking.left_out,
        "changed_keys": [{"question": q, **asdict(c)} for q, c in marking.key_changes],
        "flipped": marking.flipped,
        "recurring": [
            (name, project.assessments[at].title, project.assessments[at].items[question].name)
            for name, (at, question) in test.anchors.items()
        ],
        "dismissed": [
            {
                "kind": each.kind,
                "subject": " -> ".join(names.get(key, "?") for key in each.subject),
                "form": each.form,
            }
            for each in assessment.dismissed
        ],
        "exports": [
            {"readers": e.readers, "printed": e.printed, "skills": e.skills} for e in assessment.exports
        ],
        "lost": Ledger(test, verdicts(test)).lost if test.diagnosed else None,
    }


def described_students(test):
    responses, enrolment = test.responses, test.assessment.enrolment
    who, columns, places = responses.students, list_columns(test), list(test.project.assessments)
    languages = columns.pop("Language", [""] * len(who))
    if test.diagnosed:
        judged, past = first_verdicts(test), history_by(first_verdicts, test)
        ledger = Ledger(test, verdicts(test))
    for row in range(len(who)):
        status, key = test.scored.statuses.get(row), enrolment.key(row)
        pages = [page for page in test.assessment.sent if page.student == key]
        then = {places.index(t.key): t.enrolment.rows([key])[0] for t in test.earlier if t.responses}
        student = {
            **dict(
                zip(
                    ("id", "name", "school", "class", "form", "email"),
                    (c[row] for c in who.columns),
                    strict=True,
                )
            ),
            "language": languages[row],
            "further": {heading: values[row] for heading, values in columns.items()},
            "scores": responses.scores[row],
            "status": status and status.kind.value,
            "overrides": {
                test.skill_names[at]: asdict(j) for (own, at), j in test.judgements.items() if own == row
            },
            "comment": test.comments.get(row, ""),
            "links": {number: None if at == NOBODY else at for number, at in then.items()},
            "pages_sent": len(pages),
            "corrections_sent": sum(page.corrected for page in pages),
        }
        if status:
            student["note"] = status.note
        if responses.chosen is not None:
            student["answers"] = [responses.answer(row, name) for name in responses.question_names]
        if test.diagnosed:
            student |= {
                "mastery": test.current_diagnosis().mastery[row],
                "states": judged.states[row],
                "gets_page": gets_page(test)[row],
                "progress": past and [past.caption(row, skill) for skill in range(len(test.skills))],
                "changed": row in ledger.changed,
                "waiting": row in ledger.waiting,
            }
        yield student


def views(opened):
    return [opened.at(key) for key in opened.project.assessments]


def run(*words):
    return CliRunner().invoke(cdm, list(map(str, words)))


@pytest.mark.parametrize("name", NAMES)
def test_a_released_project_opens_whole_and_is_saved_whole(name, tmp_path):
    opened, was = open_project(sample(name)), released(name)
    project = opened.project
    assert list(project.assessments).index(opened.key) == was["current"]
    assert plain(asdict(project.criteria)) == was["criteria"]
    assert asdict(project.letterhead) | {"logo": len(project.letterhead.logo)} == was["letterhead"]
    for test, sitting in zip(views(opened), was["sittings"], strict=True):
        assert (now := plain(described(test))) == {part: sitting[part] for part in now}
        if test.responses is None:
            continue
        rows = zip(plain(list(described_students(test))), sitting["students"], strict=True)
        for row, (now, student) in enumerate(rows):
            if test.responses.numbered:  # the release took row 5 for the child whose ID is 5
                assert (now.pop("links"), set(now.pop("progress"))) == ({"0": None}, {"No earlier result"})
            elif student["in_doubt"]:
                assert test.assessment.enrolment.key(row) in conflicts_of(test)
            student["changed"] = bool(student["changed"])
            assert now == {part: student[part] for part in now}
        assert len(sentences_of(test)) >= len(sitting["notices"])
    save_project(opened, tmp_path / "again.cdm")
    assert contents(open_project(tmp_path / "again.cdm")) == contents(opened)


@pytest.mark.parametrize("name", ["letters", "many-skills"])
def test_a_released_model_scores_as_before_and_is_written_as_it_was(name, tmp_path):
    model, was = SAMPLES / f"version-1-model-{name}.cdmmodel", released(f"model-{name}")
    assert run("score", model, model.with_suffix(".csv"), "--out", tmp_path).exit_code == 0
    mastery = pd.read_csv(tmp_path / "mastery.csv", dtype={"student": str})
    assert mastery["student"].tolist() == [each["id"] for each in was["students"]]
    expected = pd.DataFrame([each["mastery"] or [] for each in was["students"]], dtype=float)
    np.testing.assert_allclose(mastery[was["skills"]], expected, atol=1e-6)
    assert run("export-model", tmp_path / "project.cdm", "--out", tmp_path / "m.cdmmodel").exit_code == 0
    written = json.loads(model.read_bytes()) | {"version": 2}
    written["model"]["fitted"] |= {"ability": None, "weights": None}
    scored = open_project(tmp_path / "project.cdm")
    options = zip(scored.inputs()[1].questions, scored.formats.options.tolist(), strict=True)
    written["model"]["options"] = [*map(list, options)]
    assert json.loads((tmp_path / "m.cdmmodel").read_bytes()) == written


def test_saving_over_a_released_project_keeps_one_copy_of_it(tmp_path):
    path = shutil.copy(sample("year"), tmp_path / "Year 5.cdm")
    for _ in range(2):
        save_project(open_project(path), path)
    assert sorted(each.name for each in tmp_path.glob("*.cdm")) == ["Year 5 (format 1).cdm", "Year 5.cdm"]
    assert (tmp_path / "Year 5 (format 1).cdm").read_bytes() == sample("year").read_bytes()


def opened_with_list_changed(name, change, folder):
    with ZipFile(sample(name)) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    tree = json.loads(members["project.json"])
    change(tree["roster"])
    with ZipFile(folder / "p.cdm", "w") as archive:
        for member, data in (members | {"project.json": json.dumps(tree)}).items():
            archive.writestr(member, data)
    return open_project(folder / "p.cdm")


def test_a_paper_that_the_release_gave_to_the_wrong_child_becomes_a_conflict(tmp_path):
    """The sample's "Pupil A" is renamed on the list, and the absent child takes that name."""

    def rename(roster):
        names = roster["students"]["names"]
        names[2], names[-1] = "Pupil A Lopez", "Pupil A"

    opened, before = opened_with_list_changed("first", rename, tmp_path), open_project(sample("first"))
    assert np.flatnonzero(~gets_page(opened)).tolist() == [2, 24, 25]
    assert (opened.current_diagnosis().mastery[:24] == before.current_diagnosis().mastery[:24]).all()


@pytest.fixture
def months():
    return views(open_project(sample("matches")))


def key_of(test, name):
    enrolment = test.assessment.enrolment
    return enrolment.key(enrolment.students.names.index(name))


def test_matches_that_disagree_move_no_result_and_change_no_page(months):
    for test, sitting in zip(months, released("matches")["sittings"], strict=True):
        assert (now := plain(described(test))) == {part: sitting[part] for part in now}
        papers = plain(list(described_students(test)))[: len(test.assessment.papers)]
        for now, was in zip(papers, sitting["students"], strict=False):
            for part in ("id", "name", "class", "mastery", "status", "gets_page"):
                assert now[part] == was[part]
            assert now["changed"] == bool(was["changed"])


def test_a_paper_matched_by_hand_takes_the_place_of_an_absence_but_not_its_status(months):
    january, february, _ = months
    assert key_of(february, "Rosa Quill-Hart") == key_of(january, "Rosa Quill")
    assert "Rosa Quill" not in february.assessment.enrolment.students.names
    assert not february.scored.statuses
    assert any('The status for "Rosa Quill"' in each for each in sentences_of(february))


def test_a_listed_child_whom_the_user_gave_no_history_has_none(months):
    *earlier, march = months
    assert not any(key_of(march, "Hanna Stroud") in each.assessment.papers for each in earlier)


def test_a_doubt_about_a_listed_child_is_still_asked(months):
    january, february, _ = months
    doubt = conflicts_of(february)[key_of(february, "Ivy Calder")]
    assert doubt.candidates == (key_of(january, "Ivy Calder"),) and not doubt.withholds_page


def test_a_paper_with_no_name_does_not_make_one_child_of_two(months):
    _, february, march = months
    assert key_of(february, "Gus Tilery") in conflicts_of(march)[key_of(march, "Una Birch")].candidates


def test_the_same_class_list_again_leaves_the_matches_of_the_release(months):
    january, february, _ = months
    again = with_class_list(january, january.project.class_lists[0].roster).at(february.key)
    assert key_of(again, "Omar Tennet") == key_of(january, "Omar Tennet")
    assert key_of(again, "Omar Tennet") not in conflicts_of(again)


def test_a_comment_returns_with_the_child_whom_a_new_reading_had_dropped(months):
    january, february, _ = months
    again = with_answers(february, january.assessment.responses)
    assert again.comments == {again.responses.students.names.index("Noor Fenwick"): "Welcome to the class."}


def test_a_flip_that_the_release_scored_but_did_not_list_keeps_its_scores():
    test, (sitting,) = open_project(sample("flip")), released("flip")["sittings"]
    assert test.diagnosed and test.scored.marking.flipped == ("Q6",)
    assert test.responses.scores.tolist() == [each["scores"] for each in sitting["students"]]


def test_a_flip_opens_beside_a_listed_child_who_sat_no_paper(tmp_path):
    def add_a_child(roster):
        for column, values in roster["students"].items():
            values.append({"ids": "0813", "names": "Ada Wren"}.get(column, ""))
        roster["languages"].append("")

    test = opened_with_list_changed("flip", add_a_child, tmp_path)
    assert test.responses.students.names[-1] == "Ada Wren" and test.scored.marking.flipped == ("Q6",)
