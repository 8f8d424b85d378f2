"""Finding and deleting the earlier copies of a project that still hold a removed student."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import Register, Students
from cdm_desktop.domain.students.matching import identical_rows, match_students
from cdm_desktop.domain.task import Task
from cdm_desktop.storage.backups import earlier_copies
from cdm_desktop.storage.claims import Claim, Claimed
from cdm_desktop.storage.project_file import read_project


def rows_of(project: Project, student: StudentKey) -> Students:
    """Return a row for each way in which the project records the student."""
    return Register.joining(each.among([student]) for each in _registers(project)).students


def copies_holding(projects: Iterable[Path], children: Sequence[Students], task: Task) -> dict[Path, bool]:
    """Return the projects' copies that hold one of the children, with False for those that cannot be read.

    A child is found by their details, since a copy of another format or run has other keys.
    """
    copies = list(dict.fromkeys(copy for project in projects for copy in earlier_copies(project)))
    rows = {child.take(np.array([row])) for child in children for row in range(len(child))}
    found = {}
    for done, copy in enumerate(copies):
        try:
            registers = _registers(read_project(copy, task.nth(done, len(copies))).project)
        except InputError:
            found[copy] = False
        else:
            if any(_is_among(row, each.students) for each in registers for row in rows):
                found[copy] = True
    return found


def delete_copies(copies: Iterable[Path]) -> None:
    """Delete all that can be, and then refuse with the names of the rest."""
    left = []
    for copy in copies:
        try:
            with Claim(copy):
                copy.unlink(missing_ok=True)
        except Claimed, OSError:
            left.append(str(copy))
    if left:
        raise InputError("\n".join(["These are open or read-only, so delete them yourself:", *left]))


def _registers(project: Project) -> list[Register]:
    further = (each for test in project.assessments.values() for each in (test.enrolment, test.departed))
    return [each for each in (*project.registers, *further) if len(each)]


def _is_among(child: Students, students: Students) -> bool:
    matches = match_students(child, students)
    return bool(matches.by_name_alone or max(matches.rows[0], identical_rows(child, students)[0]) != NOBODY)
