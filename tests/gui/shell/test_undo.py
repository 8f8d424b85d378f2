"""Any run of edits is undone and redone exactly, and survives saving and opening."""

import random
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from cdm_desktop.domain.edits import question_edits, skill_edits
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.method import Method
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.load import load_prerequisites, load_qmatrix, load_responses, load_roster

EDITS = 45


def contents(value):
    """A copy to compare by, which a later change to an array in place cannot reach."""
    if is_dataclass(value):
        return {field.name: contents(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: contents(each) for key, each in value.items()}
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    return [contents(each) for each in value] if isinstance(value, tuple) else value


def write_files(folder, chance):
    def answers(count):
        rows = [f"{n},{','.join(chance.choices('AAB', k=5))},{chance.choice('01')}" for n in range(1, count)]
        return "\n".join(["ID,Q1,Q2,Q3,Q4,Q5,Q6", "KEY,A,A,A,B,A,", *rows])

    texts = {
        "few": answers(12),
        "more": answers(25),
        "q": "Item,Skills\nQ1,A\nQ2,B\nQ3,C\nQ4,A;B\nQ5,B;C\nQ6,A",
        "arrows": "from,to\nA,B\nB,C",
        "list": "ID,Name\n1,Ana Roy\n2,Bo Li\n99,Cy Fox",
    }
    for name, text in texts.items():
        (folder / f"{name}.csv").write_text(text)


def choices(test, folder, chance, workers):
    """By name, each kind of edit, with its details drawn at random."""
    p, name = test, f"Skill {chance.randrange(30)}"
    skill, other = chance.choices(p.skill_names or ["A"], k=2)
    question, letter = f"Q{chance.randint(1, 6)}", chance.choice("ABC")
    place = chance.random(), 9.5

    def arrow():
        return skill_edits.with_prerequisites(p, p.prerequisites.adding((skill, other)))

    return {
        "responses": lambda: load_responses(p, [folder / chance.choice(["few.csv", "more.csv"])]),
        "qmatrix": lambda: load_qmatrix(p, folder / "q.csv"),
        "arrows": lambda: load_prerequisites(p, folder / "arrows.csv"),
        "roster": lambda: load_roster(p, folder / "list.csv"),
        "tick": lambda: skill_edits.tick(p, [question], [skill], chance.random() < 0.8),
        "add": lambda: skill_edits.add_skills(p, [name]),
        "rename": lambda: skill_edits.rename_skill(p, skill, name),
        "merge": lambda: skill_edits.merge_skills(p, [skill], other),
        "delete": lambda: skill_edits.delete_skills(p, [skill]),
        "describe": lambda: skill_edits.describe_skill(p, skill, name, "¡Juega!", chance.choice(["", "es"])),
        "arrow": arrow,
        "move": lambda: skill_edits.change_skills(p, {skill: {"position": place}}),
        "leave out": lambda: question_edits.leave_out(p, [question]),
        "put back": lambda: question_edits.put_back(p, [question]),
        "key": lambda: question_edits.change_key(p, question, [letter]),
        "flip": lambda: question_edits.flip(p, "Q6"),
        "method": lambda: p.changed(method=Method("irp-em", seed=chance.randrange(9))),
        "diagnose": lambda: diagnose(p, workers, consent=True),
    }


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_is_undone_redone_saved_and_opened_exactly(user, tmp_path, seed):
    chance, document = random.Random(seed), user.window.document
    write_files(tmp_path, chance)
    user.press("New project")
    user.visit("Skills")
    kinds = list(choices(new_project(), tmp_path, chance, None))
    opening = ["responses", "qmatrix", "diagnose"]
    states, made = [contents(user.test)], []
    for kind in opening + chance.sample(kinds * 3, EDITS):
        before = user.test
        try:
            document.edit(kind, choices(before, tmp_path, chance, user.window.services.workers)[kind]())
        except InputError:
            continue
        made.append(kind)
        states.append(contents(user.test))
        if kind in ("rename", "describe", "move", "roster"):
            assert user.test.stale == before.stale
        save_project(user.test, tmp_path / "saved.cdm")
        opened = open_project(tmp_path / "saved.cdm")
        assert contents(opened) == states[-1]
        assert (opened.stale, contents(opened.responses)) == (
            user.test.stale,
            contents(user.test.responses),
        )
    assert made[:3] == opening
    assert len(set(made)) > 12

    for kind, state in zip(reversed(made), reversed(states[:-1]), strict=True):
        assert document.history.undoText() == kind
        document.history.undo()
        assert contents(user.test) == state
    assert not document.modified
    for state in states[1:]:
        document.history.redo()
        assert contents(user.test) == state
