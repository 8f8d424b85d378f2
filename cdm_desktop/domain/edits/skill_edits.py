"""Edits of a test's skills, ticks and arrows. A skill's name and words hold for every test of the year."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.assessment import Assessment, QMatrixSource
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.pruning import without_unused_skills
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.keys import KeyArrow, SkillKey
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.skill import Skill, SkillWording


def skills_named(project: Project, names: Iterable[str]) -> list[Skill]:
    """Return the year's skill of each name, whatever its case and spaces, or else a new one."""
    known = {plain(skill.name): skill for skill in project.skills.values()}
    return [known.get(plain(name)) or Skill(name) for name in names]


def with_skills(test: AssessmentView, skills: Sequence[Skill]) -> AssessmentView:
    """Return the test with just these skills. One that the year has keeps its key and brings its arrows."""
    old, known = test.assessment, {skill.name: key for key, skill in test.project.skills.items()}
    new = [skill.name for skill in skills if skill.name not in known]
    project, issued = test.project.issuing(len(new))
    known |= dict(zip(new, map(SkillKey, issued), strict=True))
    by_key = {known[each.name]: replace(each, subject=each.subject or old.subject) for each in skills}
    project, keys = replace(project, skills={**project.skills, **by_key}), set(by_key)
    brought = (arrow for arrow in project.arrows if not set(arrow).issubset(old.skills))
    arrows = tuple(arrow for arrow in dict.fromkeys((*old.arrows, *brought)) if keys.issuperset(arrow))
    project.prerequisites(arrows)  # refuses a cycle
    items = {key: replace(item, skills=item.skills & keys) for key, item in old.items.items()}
    changed = replace(old, skills=tuple(by_key), arrows=arrows, arrow_notices=(), items=items)
    return test.within(without_unused_skills(project.with_assessments(changed)))


def with_prerequisites(test: AssessmentView, prerequisites: Prerequisites) -> AssessmentView:
    """Return the test with these arrows. The year's graph takes the same change, and other tests do not."""
    project, old = test.project, test.assessment.arrows
    ends = test.skill_keys([name for arrow in prerequisites.arrows for name in arrow])
    arrows = tuple(zip(ends[::2], ends[1::2], strict=True))
    added = [arrow for arrow in arrows if arrow not in old]
    dropped = set(old).difference(arrows).union((after, before) for before, after in added)
    project = with_year_arrows(project, [*(each for each in project.arrows if each not in dropped), *added])
    return test.within(project).changed(arrows=arrows, arrow_notices=prerequisites.notices)


def with_year_arrows(project: Project, arrows: Iterable[KeyArrow]) -> Project:
    arrows = tuple(dict.fromkeys(arrows))
    project.prerequisites(arrows)  # refuses a cycle
    return replace(project, arrows=arrows)


def with_skills_of(test: AssessmentView, other: AssessmentView) -> AssessmentView:
    """Return the test with another's skills, their words and positions, and its arrows."""
    if not other.skills:
        raise InputError("That project has no skills. Choose one that has.")
    return with_prerequisites(with_skills(test, other.skills), other.prerequisites)


def add_skills(
    test: AssessmentView, names: Sequence[str], position: tuple[float, float] | None = None
) -> AssessmentView:
    added = skills_named(test.project, _new_names(names, test.skill_names))
    return with_skills(
        test, [*test.skills, *(replace(each, position=position or each.position) for each in added)]
    )


def delete_skills(test: AssessmentView, names: Collection[str]) -> AssessmentView:
    test.skill_keys(names)
    return with_skills(test, [skill for skill in test.skills if skill.name not in names])


def change_skills(test: AssessmentView, changes: Mapping[str, Mapping[str, Any]]) -> AssessmentView:
    """Return the test with new values for its skills' fields, such as `position`, `subject` or `unit`."""
    skills = dict(test.project.skills)
    for key, values in zip(test.skill_keys(changes), changes.values(), strict=True):
        skills[key] = replace(skills[key], **values)
    return test.within(replace(test.project, skills=skills))


def rename_skill(test: AssessmentView, old: str, new: str) -> AssessmentView:
    """Results stay current. Given the name of a skill that only other tests have, the two become one."""
    (key,), project = test.skill_keys([old]), test.project
    beside = {other for each in project.assessments.values() if key in each.skills for other in each.skills}
    (new,) = _new_names([new], [project.skills[other].name for other in beside - {key}])
    into = next((other for other, each in project.skills.items() if plain(each.name) == plain(new)), key)
    if into == key:
        return change_skills(test, {old: {"name": new}})
    skills = {**project.skills, into: _with_words_of(project.skills[into], [project.skills[key]])}
    project = with_year_arrows(replace(project, skills=skills), _redirected(project.arrows, {key: into}))
    changed = (_rekeyed(each, {key: into}) for each in project.assessments.values())
    return test.within(without_unused_skills(project.with_assessments(*changed)))


def merge_skills(test: AssessmentView, names: Collection[str], into: str) -> AssessmentView:
    """In this test, `into` takes the others' questions and arrows, and their words where it has none."""
    others, project = [name for name in names if name != into], test.project
    kept, *merged = test.skill_keys([into, *others])
    if not others:
        raise InputError("Choose two or more skills to merge.")
    try:
        arrows = project.prerequisites(_redirected(test.assessment.arrows, dict.fromkeys(merged, kept)))
    except InputError as cycle:
        raise InputError(
            f"{quoted([into, *others])} cannot be merged while another skill lies between them. {cycle}"
        ) from None
    asked = [item.name for item in test.assessment.items.values() if not item.skills.isdisjoint(merged)]
    worded = _with_words_of(project.skills[kept], [project.skills[key] for key in merged])
    test = tick(test, asked, [into]) if asked else test
    skills = [worded if skill.name == into else skill for skill in test.skills if skill.name not in others]
    return with_prerequisites(with_skills(test, skills), arrows)


def describe_skill(
    test: AssessmentView, name: str, description: str, at_home: str, language: str = ""
) -> AssessmentView:
    """With no language, these are the school's own words. An emptied translation goes."""
    (key,) = test.skill_keys([name])
    skill = test.project.skills[key].worded(
        SkillWording(language.strip(), description.strip(), at_home.strip())
    )
    return change_skills(test, {name: vars(skill)})


def tick(
    test: AssessmentView, questions: Sequence[str], skills: Sequence[str], ticked: bool | Flags = True
) -> AssessmentView:
    """Set the cells where these rows and columns cross: all alike, or to an array (questions, skills)."""
    columns, items = test.skill_keys(skills), dict(test.assessment.items)
    rows = np.broadcast_to(ticked, (len(questions), len(skills)))
    for key, row in zip(test.question_keys(questions), rows, strict=True):
        needed = items[key].skills.difference(columns).union(columns[at] for at in np.flatnonzero(row))
        items[key] = replace(items[key], skills=needed)
    return test.changed(items=items, qmatrix_source=test.assessment.qmatrix_source or QMatrixSource())


def _new_names(names: Sequence[str], present: Sequence[str]) -> list[str]:
    taken, tidy = {plain(name): name for name in present}, [" ".join(name.split()) for name in names]
    for name in tidy:
        if not name:
            raise InputError("A skill needs a name. Type one in.")
        if plain(name) in taken:
            raise InputError(
                f'There is a skill "{taken[plain(name)]}" already. Use another name, or merge the two.'
            )
        taken[plain(name)] = name
    return tidy


def _with_words_of(skill: Skill, others: Iterable[Skill]) -> Skill:
    for theirs in [wording for other in others for wording in other.wordings]:
        own = skill.wording(theirs.language)
        skill = skill.worded(
            SkillWording(own.language, own.description or theirs.description, own.at_home or theirs.at_home)
        )
    return skill


def _redirected(arrows: Iterable[KeyArrow], new: Mapping[SkillKey, SkillKey]) -> tuple[KeyArrow, ...]:
    moved = ((new.get(before, before), new.get(after, after)) for before, after in arrows)
    return tuple(arrow for arrow in moved if arrow[0] != arrow[1])


def _rekeyed(assessment: Assessment, new: Mapping[SkillKey, SkillKey]) -> Assessment:
    def each_of(keys: Iterable[Any]) -> tuple[SkillKey, ...]:
        return tuple(new.get(key, key) for key in keys)

    return replace(
        assessment,
        skills=each_of(assessment.skills),
        arrows=_redirected(assessment.arrows, new),
        items={
            key: replace(item, skills=frozenset(each_of(item.skills)))
            for key, item in assessment.items.items()
        },
        adjustments={
            student: replace(
                own, judgements={new.get(key, key): each for key, each in own.judgements.items()}
            )
            for student, own in assessment.adjustments.items()
        },
        dismissed=tuple(replace(each, subject=each_of(each.subject)) for each in assessment.dismissed),
        fit=assessment.fit and replace(assessment.fit, skills=each_of(assessment.fit.skills)),
    )
