"""What the workbooks, a class's page and a family's page say of a retest."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.progress import COMPARED, MEANING, Change, GroupChange, History, history
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.reports.cohort import NO_SCHOOL, Cohort
from cdm_desktop.reports.family_words import Voice
from cdm_desktop.reports.notices import sentence
from cdm_desktop.reports.sheets import Column, Kind, Sheet, Value
from cdm_desktop.reports.students import named_sheet, too_large

HEADING = "Progress since the earlier tests"
_PHRASES = {Change.GAINED: "gained", Change.KEPT: "kept", Change.NOT_YET: "not_yet", Change.LOST: "lost"}


@dataclass(frozen=True)
class ClassProgress:
    changes: tuple[GroupChange, ...]
    lists: tuple[tuple[str, tuple[str, ...]], ...]
    """Who gained or lost each skill, or keeps an earlier result in it."""
    notices: tuple[str, ...]


def class_progress(cohort: Cohort, result: ClassResult) -> ClassProgress | None:
    """Return a class's changes since the earlier tests, or None for a first test."""
    past = history(cohort.test)
    if past is None:
        return None
    labels, lists = cohort.labels(result.rows), defaultdict(list)
    took_part = cohort.in_name_order(result.rows[~cohort.responses.absent[result.rows]]).tolist()
    for change in (Change.GAINED, Change.LOST, Change.CARRIED):
        for at, skill in enumerate(cohort.test.skill_names):
            for row in took_part:
                if past.changes[row, at] == change:
                    lists[f"{skill}: {past.caption(row, at)}"].append(labels[row])
    named = tuple((heading, tuple(names)) for heading, names in lists.items())
    return ClassProgress(tuple(past.among(result.rows)), named, tuple(map(sentence, past.notices)))


def progress_sheets(cohort: Cohort, classes: Sequence[ClassResult]) -> list[Sheet]:
    """Return the sheets of progress for these classes and their schools. A first test has none."""
    past = history(cohort.test)
    if past is None:
        return []
    rows = np.concatenate([each.rows for each in classes])
    groups = [(each.school, cohort.class_name(each), each.rows) for each in classes]
    schools = {each.school for each in classes}
    if len(schools) > 1:
        groups[:0] = [(each.school or NO_SCHOOL, "All classes", each.rows) for each in cohort.schools]
    if len(classes) > 1:
        groups.insert(0, ("Whole district" if len(schools) > 1 else classes[0].school, "All classes", rows))
    sentences = [HEADING, MEANING, *map(sentence, past.notices)]
    if too_large(len(rows), len(cohort.test.skills)):
        return [_groups(past, groups, [*sentences, "Each student's progress is in the class reports."])]
    return [_groups(past, groups, sentences), _students(cohort, past, classes)]


def progress_sentence(past: History, own: Voice, row: int, name: str) -> str:
    """Return the sentence on a child's progress for their family. It is empty if no change is clear."""
    words, skills = own.language, list(own.skills.values())
    found, date = _clear_changes(past, row)
    parts = [words.say(key, skills=words.skills([skills[k].title for k in at])) for key, at in found.items()]
    if not parts:
        return ""
    changes = words.say("between_changes").join(parts)
    if date is None:
        return words.say("since_tests", name=name, changes=changes)
    return words.say("since_test", date=words.date(date), name=name, changes=changes)


def progress_told(past: History, row: int) -> tuple[object, ...]:
    """Return all that a family's page takes from earlier tests, as values for a checksum. It may be empty."""
    found, date = _clear_changes(past, row)
    carried = [
        (skill, past.before.item(row, skill), past.by_teacher.item(row, skill), past.earlier(row, skill).date)
        for skill in np.flatnonzero(past.changes[row] == Change.CARRIED.value).tolist()
    ]
    return (found, date, carried) if found or carried else ()


def _clear_changes(past: History, row: int) -> tuple[dict[str, list[int]], datetime.date | None]:
    """Return the skills under each phrase, and the date that they are compared with if there is just one."""
    found = {
        key: skills
        for change, key in _PHRASES.items()
        if (skills := np.flatnonzero(past.changes[row] == change.value).tolist())
    }
    dates = {past.earlier(row, skill).date for skills in found.values() for skill in skills}
    return found, dates.pop() if len(dates) == 1 else None


def _groups(past: History, groups: Sequence[tuple[str, str, Integers]], sentences: Sequence[str]) -> Sheet:
    secure = past.test.project.criteria.words[State.SECURE]
    columns = [
        *map(Column, ("School", "Class", "Skill", "As a whole")),
        *(Column(f"{secure} {when}", Kind.SHARE) for when in ("before", "now")),
        *(Column(change.word, Kind.NUMBER) for change in COMPARED),
    ]
    lines: list[list[Value]] = [
        [school, name, each.skill, each.trend, each.secure_before, each.secure_now, *each.counts]
        for school, name, rows in groups
        for each in past.among(rows)
    ]
    return Sheet("Progress", columns, lines, 3, sentences).without_empty("School")


def _students(cohort: Cohort, past: History, classes: Sequence[ClassResult]) -> Sheet:
    skills = cohort.test.skill_names
    lines = [
        (row, [past.caption(row, skill) for skill in range(len(skills))])
        for each in classes
        for row in cohort.in_name_order(each.rows).tolist()
    ]
    return named_sheet(cohort.test, "Progress by student", [*map(Column, skills)], lines)
