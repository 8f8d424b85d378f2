import errno
import io
import json
import pickle
import subprocess
import sys
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.results.method import METHODS, MODELS, Method
from cdm_desktop.domain.students.enrolment import family_languages
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.export import export_all
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.storage import project_file
from cdm_desktop.storage.claims import Claim
from tests.saved_projects import KEY, SAMPLES, SKILLS, contents, results, rich_project

TEST = "assessments", "1"
RESPONSES, DIAGNOSIS = (*TEST, "responses"), (*TEST, "fit", "diagnosis")


@pytest.fixture(scope="module")
def project():
    return rich_project()


@pytest.fixture
def saved(project, tmp_path):
    save_project(project, tmp_path / "year 5.cdm")
    return tmp_path / "year 5.cdm"


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def header(shape):
    description = {"descr": "<f4", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), description)
    return file.getvalue()


def unpack(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def alter(path, place, change):
    """Changes one value, or the array that it names, and leaves a sound zip."""
    members = unpack(path)
    holder = tree = json.loads(members["project.json"])
    for key in place[:-1]:
        holder = holder[key]
    value = holder[place[-1]]
    if isinstance(value, str) and value in members:
        new = change(np.load(io.BytesIO(members[value])))
        members[value] = new if isinstance(new, bytes) else npy(new)
    else:
        holder[place[-1]] = change(value)
    pack(path, members | {"project.json": json.dumps(tree)})


def refusal(path):
    with pytest.raises(InputError) as caught:
        open_project(path)
    assert path.name in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("version", range(1, project_file.FORMAT_VERSION + 1))
def test_a_project_of_every_version_opens_whole_with_the_same_results(version):
    opened = open_project(SAMPLES / f"version-{version}.cdm")
    assert results(opened) == json.loads((SAMPLES / f"version-{version}.json").read_text())
    assert opened.skills == SKILLS
    assert opened.prerequisites.arrows == (("Add", "Halve"), ("Halve", "Share"))
    assert (opened.assessment.title, str(opened.assessment.date)) == ("Año 5", "2026-03-04")
    assert opened.responses.keys[0].answers == tuple((letter,) for letter in KEY)
    assert family_languages(opened) == ("es",) * 25
    assert opened.responses.with_key("Q1", tuple("ABCD")).scores[:24, 0].all()


def test_a_project_opens_exactly_as_it_was_saved(project, tmp_path):
    for value in (new_project(), project):
        save_project(value, tmp_path / "a.cdm")
        opened = open_project(tmp_path / "a.cdm")
        assert contents(opened) == contents(value)
        assert not opened.stale


def test_the_other_byte_order_gives_the_same_results(project, saved):
    alter(saved, (*RESPONSES, "scores"), lambda scores: scores.astype(">f4"))
    assert results(open_project(saved)) == results(project)


@pytest.mark.parametrize(
    ("place", "change", "cause"),
    [
        (("last_worked_on",), lambda _: 2, "current test"),
        (("last_worked_on",), lambda _: "one", "last_worked_on"),
        (("skills",), lambda skills: dict(list(skills.items())[1:]), "an arrow joins"),
        (("skills",), lambda skills: {**skills, "3": skills["2"]}, "one name"),
        (("arrows",), lambda arrows: [*arrows, [4, 2]], "cycle"),
        ((*TEST, "arrows"), lambda arrows: [*arrows, [4, 2]], "cycle"),
        (("keys_issued",), lambda _: 20, "key"),
        (("class_lists", 0, "roster", "languages"), lambda each: each[1:], "differ in length"),
        (("class_lists", 0, "keys"), lambda keys: keys // 2, "have one key"),
        ((*TEST, "paper_keys"), lambda keys: keys[::-1], "answers are not those of its students"),
        ((*RESPONSES, "students", "names"), lambda names: names[1:], "differ in length"),
        ((*RESPONSES, "scores"), lambda scores: scores[1:], "scores are of the wrong size"),
        ((*RESPONSES, "scores"), lambda scores: scores > 0, "scores are of the wrong type"),
        ((*RESPONSES, "scores"), lambda scores: scores * 2, "scores are out of range"),
        ((*RESPONSES, "scores"), lambda _: header((10**6, 10**6)), "size that it claims"),
        ((*RESPONSES, "scores"), lambda _: np.array([{}]), "other than numbers"),
        ((*RESPONSES, "labels"), lambda labels: labels[:1], "answers are out of range"),
        ((*RESPONSES, "keys", 0, "answers"), lambda answers: answers[1:], "a key"),
        ((*DIAGNOSIS, "model", "qmatrix", "needs"), np.transpose, "ticks"),
        ((*TEST, "items", "5", "skills"), lambda _: [99], "a skill that is not there"),
        ((*DIAGNOSIS, "mastery"), lambda mastery: mastery[1:], "wrong size"),
        ((*DIAGNOSIS, "mastery"), lambda mastery: mastery[::-1], "not those of its students"),
        ((*DIAGNOSIS, "model", "success"), lambda cells: cells[1:], "model's questions"),
        ((*DIAGNOSIS, "model", "structure"), lambda cells: cells * np.nan, "model's skills"),
    ],
)
def test_parts_that_do_not_agree_are_refused_with_the_cause(saved, place, change, cause):
    alter(saved, place, change)
    assert cause in refusal(saved)


def test_opening_runs_no_code(saved, tmp_path):
    class Maker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    for payload in (np.array([Maker()]), pickle.dumps(Maker())):
        save_project(open_project(SAMPLES / "version-1.cdm"), saved)
        alter(saved, (*RESPONSES, "scores"), lambda _, payload=payload: payload)
        assert "damaged" in refusal(saved)
    assert not (tmp_path / "ran").exists()


def test_a_cut_foreign_newer_or_oversized_file_is_refused_with_the_cause(saved, monkeypatch):
    whole, members = saved.read_bytes(), unpack(saved)
    for data, cause in ((whole[:-900], "cut short"), (b"", "not a project"), (b"id,Q1\n", "not a project")):
        saved.write_bytes(data)
        assert cause in refusal(saved)
    monkeypatch.setattr(project_file, "MOST_BYTES", 30_000_000)
    for others, cause in (
        ({"xl/workbook.xml": "<workbook/>"}, "not a project"),
        (members | {"format.json": '{"version": 99}'}, "newer version"),
        (members | {"project.json": b" " * 21_000_000}, "200 times"),
        (members | {"arrays/0.npy": bytes(31_000_000)}, "past the limit of 30 MB"),
    ):
        pack(saved, others)
        assert cause in refusal(saved)


def test_changed_bytes_give_a_refusal_or_the_very_same_project(project, saved):
    random, whole, refused = np.random.default_rng(0), saved.read_bytes(), 0
    for _ in range(400):
        data = bytearray(whole)
        for at in random.integers(len(data), size=random.integers(1, 4)):
            data[at] = random.integers(256)
        saved.write_bytes(data)
        try:
            assert contents(open_project(saved)) == contents(project)
        except InputError:
            refused += 1
    assert refused > 300


@pytest.mark.parametrize("version", range(1, project_file.FORMAT_VERSION + 1))
def test_damage_inside_a_sound_zip_raises_nothing_but_a_refusal(saved, version):
    random, members, refused = np.random.default_rng(0), unpack(SAMPLES / f"version-{version}.cdm"), 0
    for _ in range(400):
        name = "project.json" if random.random() < 0.5 else random.choice(list(members))
        data = bytearray(members[name])
        reach = len(data) if name == "project.json" else min(len(data), 140)
        data[random.integers(reach)] = random.choice(list(b"019-,[]{}()'\"abf <\0"))
        pack(saved, members | {name: bytes(data)})
        try:
            results(open_project(saved))
        except InputError:
            refused += 1
    assert 100 < refused < 400


def test_a_failed_save_leaves_the_earlier_file_and_says_why(project, saved, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    with pytest.raises(InputError, match="could not be opened again"):
        save_project(project.within(replace(project.project, skills={})), saved)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match=r"year 5\.cdm.*No space left.*Make room"):
        save_project(new_project(), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_results_are_not_written_over_an_open_project_but_a_crash_frees_it(project, tmp_path):
    hold = "import sys, pathlib, cdm_desktop.storage.claims as c; k = c.Claim(pathlib.Path(sys.argv[1]))"
    command = [sys.executable, "-c", f"{hold}; print(flush=True); input()", tmp_path / "project.cdm"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match=r"project\.cdm is open in another window"):
            export_all(project, tmp_path)
        assert not (tmp_path / "mastery.csv").exists()
        holder.kill()
    export_all(project, tmp_path)
    assert not list(tmp_path.glob(".*"))


def test_a_claim_makes_no_folder(tmp_path):
    with Claim(tmp_path / "gone" / "a.cdm"):
        assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "method", [*map(Method, METHODS), *(Method("ml", model, strict_prerequisites=True) for model in MODELS)]
)
def test_the_fit_of_every_method_is_saved_even_with_a_question_nobody_answered(project, method, tmp_path):
    scores = project.assessment.responses.scores.copy()
    scores[:, 0], scores[:, 1] = np.nan, 1
    asked = project.changed(method=method, responses=replace(project.assessment.responses, scores=scores))
    with Workers(1) as workers:
        fitted = diagnose(asked, workers)
    save_project(fitted, tmp_path / "a.cdm")
    assert results(open_project(tmp_path / "a.cdm")) == results(fitted)
