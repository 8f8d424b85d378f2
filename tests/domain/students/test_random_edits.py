"""Whatever staff do, in whatever order, no answer, comment or judgement changes child.

Each child's answers spell their number in binary, and each comment and judgement names them, so the project
can be checked against the truth without trusting any of its keys.
"""

import csv
import datetime
import random
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
import pytest

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits import assessment_edits, class_list_edits, identity_edits, skill_edits
from cdm_desktop.domain.edits.removal import remove_student
from cdm_desktop.domain.edits.student_edits import set_judgement, with_comments
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.students.enrolment import conflicts_of, withheld
from cdm_desktop.jobs import load
from cdm_desktop.jobs.files import open_project, save_project

NAMES = [
    *("Maria Garcia", "Maria Garcia Lopez", "Li Na", "Na Li", "Ann Lee", "Ann Lee", "Amy Lee", "Zoë Torres"),
    *("Ben Okafor", "Dev Patel", "Eva Novak", "Finn Brown", "Ida Berg", "Jon Smith"),
]
CHILDREN, BITS = range(len(NAMES)), 4
QUESTIONS = [f"Q{bit + 1}" for bit in range(BITS)]


@dataclass
class Truth:
    classes: list = field(default_factory=lambda: [f"5{'AB'[child % 2]}" for child in CHILDREN])
    ids: dict = field(default_factory=lambda: {f"{child + 101}": child for child in CHILDREN})
    """Every ID that a child has had, without its leading zeros."""
    notes: set = field(default_factory=set)
    """The test, the child and the kind of each note that must still be there."""


class Office:
    def __init__(self, seed, folder):
        self.random, self.folder, self.truth, self.past = random.Random(seed), folder, Truth(), []
        self.test = assessment_edits.new_project()
        self.prepare()

    def file(self, rows):
        with (path := self.folder / "file.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path

    def some_children(self):
        return self.random.sample(CHILDREN, self.random.randint(len(NAMES) - 3, len(NAMES)))

    def a_paper(self):
        row = self.random.randrange(len(self.test.assessment.papers))
        return row, self.test.assessment.enrolment.key(row), child_of(self.test, row)

    def prepare(self):
        ticks = [
            ["Question", "Skill"],
            *([name, "AB"[at % 2] + "-skill"] for at, name in enumerate(QUESTIONS)),
        ]
        self.test = load.load_qmatrix(self.test, self.file(ticks))
        self.read_again()

    def read_again(self):
        """With the rows and columns in another order, and the details as another export gives them."""
        pick, children = self.random.choice, self.some_children()
        zeros, named, with_class = pick(["", "00"]), pick([True, True, False]), pick([True, False])
        bubbled = {child: child for child in children}
        if named and with_class and (away := set(CHILDREN) - set(children)) and self.test.project.class_lists:
            child, other = pick(children), pick(sorted(away))
            # Nothing could tell a wrong ID from a change of class, unless the child is known.
            if (NAMES[child], self.truth.classes[child]) != (NAMES[other], self.truth.classes[other]):
                bubbled[child] = other if {child, other} <= self.listed() else child
        bits = self.random.sample(range(BITS), BITS)
        rows = [["Student ID", *["Name"] * named, *["Class"] * with_class, *(QUESTIONS[bit] for bit in bits)]]
        for child in children:
            details = [*[NAMES[child]] * named, *[self.truth.classes[child]] * with_class]
            rows.append([f"{zeros}{bubbled[child] + 101}", *details, *(child >> bit & 1 for bit in bits)])
        self.test = load.load_responses(self.test, [self.file(rows)])

    def listed(self):
        """The children whom the list in force has under their first ID, name and present class."""
        in_force = self.test.project.class_list_at(self.test.assessment.moment)
        if in_force is None:
            return set()
        who, amended = in_force.roster.students, self.test.project.amendments
        seats = zip(map(self.truth.ids.get, who.ids), who.classes, in_force.keys, strict=True)
        return {
            child for child, group, key in seats if group == self.truth.classes[child] and key not in amended
        }

    def misbubbled(self):
        """Both children of each wrong ID that is unsettled. Only a list that has them can show it up."""
        pairs = (
            {child_of(test, row), self.truth.ids[own.lstrip("0")]}
            for test in views(self.test.project)
            for row, own in enumerate(test.responses.students.ids[: len(test.assessment.papers)])
        )
        return sorted({child for pair in pairs if len(pair) > 1 for child in pair})

    def new_list(self):
        self.truth.classes[self.random.choice(CHILDREN[6:])] = self.random.choice(["5A", "5B", "5C"])
        children = dict.fromkeys([*self.some_children(), *self.misbubbled()])
        rows = [[child + 101, NAMES[child], self.truth.classes[child]] for child in children]
        earlier = self.test.earlier
        self.test = load.load_roster(self.test, self.file([["Student ID", "Name", "Class"], *rows]))
        assert [each.enrolment for each in self.test.earlier] == [each.enrolment for each in earlier]

    def remove_list(self):
        if not self.misbubbled():
            self.test = class_list_edits.without_class_list(self.test)

    def add_test(self):
        if len(self.test.project.assessments) < 4:
            self.test = assessment_edits.add_assessment(self.test.project, date=self.a_date())
            self.prepare()

    def a_date(self):
        return datetime.date(2026, 9, 1) + datetime.timedelta(self.random.randrange(4) * 30)

    def reorder_tests(self):
        self.test = self.test.within(
            class_list_edits.redated(self.test.project, {self.test.key: self.a_date()})
        )

    def go_to_another_test(self):
        self.test = self.test.at(self.random.choice(list(self.test.project.assessments)))

    def comment(self):
        row, key, child = self.a_paper()
        if not withheld(self.test)[row]:
            self.test = with_comments(self.test, {key: f"{child}"})
            self.truth.notes.add((self.test.key, child, "comment"))

    def judge(self):
        (row, key, child), skill = self.a_paper(), self.random.choice(self.test.skill_names)
        if not withheld(self.test)[row]:
            self.test = set_judgement(self.test, key, skill, 0, f"{child}{skill[0]}")
            self.truth.notes.add((self.test.key, child, skill[0]))

    def rename_skill(self):
        old = self.random.choice(self.test.skill_names)
        self.test = skill_edits.rename_skill(self.test, old, f"{old[0]}{self.random.randrange(10**6)}")

    def reorder_skills(self):
        self.test = skill_edits.with_skills(self.test, self.test.skills[::-1])

    def rename_student(self):
        (row, key, child), who = self.a_paper(), self.test.assessment.enrolment.students
        if who.names[row] and key not in conflicts_of(self.test):
            own_id = self.random.choice([who.ids[row], f"X{self.random.randrange(10**6)}"])
            name = self.random.choice([who.names[row], f"Renamed N{self.random.randrange(10**6)}"])
            if own_id != who.ids[row] and not self.test.assessment.papers.students.names[row]:
                name = who.names[row]  # with both changed, a paper that has no name is another child's
            self.truth.ids[own_id.lstrip("0")] = child
            self.test = identity_edits.correct_details(self.test, key, own_id, name, who.classes[row])

    def settle(self):
        """As someone who knows the truth would."""
        free, papers = identity_edits.possible_matches(self.test), self.test.assessment.papers
        owners = dict(owners_of_keys(self.test.project))
        for key in [key for key in conflicts_of(self.test) if key in papers][:1]:
            doubted = {other for test in views(self.test.project) for other in test.assessment.conflicts}
            for row, own in enumerate(free.students.ids):
                other = free.key(row)
                if other not in doubted and owners.get(other, self.truth.ids[own.lstrip("0")]) == owners[key]:
                    with suppress(InputError):  # another test has a paper under each of the two
                        self.test = identity_edits.settle_students(self.test, {key: other})
                    return

    def remove_student(self):
        _, key, child = self.a_paper()
        if child not in self.misbubbled() and all(len(each.papers) > 3 for each in self.test.project.by_date):
            self.test = self.test.within(remove_student(self.test.project, key))
            self.truth.notes = {note for note in self.truth.notes if note[1] != child}
            assert all(key not in each.enrolment for each in self.test.project.assessments.values())

    def undo(self):
        if self.past:
            self.test, self.truth = self.past.pop(self.random.randrange(len(self.past)))

    def save_and_open(self):
        save_project(self.test, self.folder / "year.cdm")
        self.test = open_project(self.folder / "year.cdm")

    def step(self):
        edits = [self.read_again, self.new_list, self.comment, self.judge] * 2 + [
            *(
                self.remove_list,
                self.add_test,
                self.reorder_tests,
                self.go_to_another_test,
                self.rename_skill,
            ),
            *(self.reorder_skills, self.rename_student, self.settle, self.remove_student, self.undo),
            self.save_and_open,
        ]
        before = self.test, deepcopy(self.truth)
        edit = self.random.choice(edits)
        edit()
        self.past.append(before)
        return edit.__name__


def child_of(test, row):
    scores = test.responses.with_questions(tuple(QUESTIONS)).scores[row]
    return None if np.isnan(scores).all() else int(scores @ (1 << np.arange(BITS)))


def views(project):
    return [AssessmentView(project, key) for key in project.assessments]


def owners_of_keys(project):
    return {
        (t.assessment.papers.key(r), child_of(t, r))
        for t in views(project)
        for r in range(len(t.assessment.papers))
    }


def check(project, truth):
    """Return how many notes were seen in their place."""
    owners = owners_of_keys(project)
    assert len(owners) == len(dict(owners)), "one key holds two children's answers"
    seen = 0
    for test in views(project):
        who, held, rows = test.responses.students, withheld(test), {}
        for row in np.flatnonzero(~held).tolist():
            child = truth.ids[who.ids[row].lstrip("0")]
            assert child_of(test, row) in (None, child), "a page would go out under another child's ID"
            assert who.names[row] in ("", NAMES[child]) or who.names[row].startswith("Renamed")
            rows[row] = child
        found = {(row, text, "comment") for row, text in test.comments.items()}
        for (row, skill), judgement in test.judgements.items():
            assert judgement.reason[-1] == test.skill_names[skill][0], "a judgement changed skill"
            found.add((row, judgement.reason[:-1], judgement.reason[-1]))
        assert all(rows.get(row, int(child)) == int(child) for row, child, _ in found), "a note changed child"
        seen += len({(test.key, int(child), kind) for _, child, kind in found} & truth.notes)
    return seen


@pytest.mark.parametrize("seed", range(30))
def test_no_answer_comment_or_judgement_ever_changes_child(seed, tmp_path):
    office, seen = Office(seed, tmp_path), 0
    for _ in range(60):
        before, edit = seen, office.step()
        seen = check(office.test.project, office.truth)
        if edit in ("rename_skill", "reorder_skills", "rename_student", "save_and_open"):
            assert seen == before, f"{edit} lost a note"
    assert any(truth.notes for _, truth in office.past)
