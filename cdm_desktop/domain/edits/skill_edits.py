"""Edits of skills and ticks. Each keeps the arrows in step, or refuses. Only names reach other sittings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.assessment import Shelf, Sitting
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill, SkillWording


def add_skills(
    project: Project, names: Sequence[str], position: tuple[float, float] | None = None
) -> Project:
    added = tuple(Skill(name, position=position) for name in _new_names(names, project.skill_names))
    return _with_skills(project, project.skills + added)


def rename_skill(project: Project, old: str, new: str) -> Project:
    """A name is no input of a fit, so a diagnosis takes the new name and stays current."""
    project.require_skills_named([old])
    (new,) = _new_names([new], [name for name in project.skill_names if name != old])
    # A swap, since an earlier Q-matrix or diagnosis may still hold a skill that had the new name.
    names = {new: old, old: new}
    return replace(
        project,
        skills=tuple(replace(skill, name=new) if skill.name == old else skill for skill in project.skills),
        prerequisites=_redirected(project.prerequisites, names),
        sittings=tuple(_renamed(each, names) if _has(each, old) else each for each in project.sittings),
    )


def merge_skills(project: Project, names: Collection[str], into: str) -> Project:
    """`into` takes the others' questions and arrows, and their words where it has none."""
    project.require_skills_named([*names, into])
    others = [name for name in names if name != into]
    if not others:
        raise InputError("Choose two or more skills to merge.")
    try:
        arrows = _redirected(project.prerequisites, dict.fromkeys(others, into))
    except InputError as cycle:
        raise InputError(
            f"{quoted([into, *others])} cannot be merged while another skill lies between them. {cycle}"
        ) from None

    def merged(qmatrix: QMatrix) -> QMatrix:
        qmatrix = qmatrix.with_skills(project.skill_names)
        needs = qmatrix.needs.copy()
        needs[:, qmatrix.skills.index(into)] |= qmatrix.select(qmatrix.questions, others).needs.any(axis=1)
        return replace(qmatrix, needs=needs)

    for wording in [each for name in others for each in project.skill(name).wordings]:
        own = project.skill(into).wording(wording.language)
        project = describe_skill(
            project,
            into,
            own.description or wording.description,
            own.at_home or wording.at_home,
            own.language,
        )
    project = project.with_sitting(qmatrix=project.sitting.qmatrix and merged(project.sitting.qmatrix))
    return delete_skills(replace(project, prerequisites=arrows), others)


def delete_skills(project: Project, names: Collection[str]) -> Project:
    project.require_skills_named(names)
    return _with_skills(project, tuple(skill for skill in project.skills if skill.name not in names))


def describe_skill(
    project: Project, name: str, description: str, at_home: str, language: str = ""
) -> Project:
    """With no language, these are the school's own words. An emptied translation goes."""
    skill, new = project.skill(name), SkillWording(language.strip(), description.strip(), at_home.strip())
    own, *others = ({each.language: each for each in skill.wordings} | {new.language: new}).values()
    translations = tuple(each for each in others if each.description or each.at_home)
    skill = replace(skill, description=own.description, at_home=own.at_home, translations=translations)
    return replace(project, skills=tuple(skill if each.name == name else each for each in project.skills))


def tick(
    project: Project, questions: Sequence[str], skills: Sequence[str], ticked: bool | Flags = True
) -> Project:
    """Sets the cells where these rows and columns cross: all alike, or to an array (questions, skills)."""
    project.require_skills_named(skills)
    project.require_questions_named(questions)
    qmatrix = (project.sitting.qmatrix or project.ticks).with_skills(project.skill_names)
    if qmatrix.questions != project.question_names:
        qmatrix = project.ticks
    needs = qmatrix.needs.copy()
    row, column = (
        {name: at for at, name in enumerate(names)} for names in (qmatrix.questions, qmatrix.skills)
    )
    needs[np.ix_([row[name] for name in questions], [column[name] for name in skills])] = ticked
    return project.with_sitting(qmatrix=replace(qmatrix, needs=needs))


def with_skills_of(project: Project, other: Project) -> Project:
    """With another's skills, their words and positions, and its arrows. No student comes along."""
    if not other.skills:
        raise InputError("That project has no skills. Choose one that has.")
    return replace(
        _with_skills(project, other.skills), prerequisites=Prerequisites(other.prerequisites.arrows)
    )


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


def _with_skills(project: Project, skills: tuple[Skill, ...]) -> Project:
    names = [skill.name for skill in skills]
    project = project.with_sitting(
        qmatrix=project.sitting.qmatrix and project.sitting.qmatrix.with_skills(names)
    )
    return replace(project, skills=skills, prerequisites=project.prerequisites.among(names))


def _redirected(prerequisites: Prerequisites, names: Mapping[str, str]) -> Prerequisites:
    arrows = ((names.get(before, before), names.get(after, after)) for before, after in prerequisites.arrows)
    return replace(prerequisites, arrows=tuple(arrow for arrow in arrows if arrow[0] != arrow[1]))


def _has(sitting: Sitting, skill: str) -> bool:
    return sitting.shelf is None or any(each.name == skill for each in sitting.shelf.skills)


def _renamed(sitting: Sitting, names: Mapping[str, str]) -> Sitting:
    def renamed(qmatrix: QMatrix) -> QMatrix:
        return replace(qmatrix, skills=tuple(names.get(name, name) for name in qmatrix.skills))

    if shelf := sitting.shelf:
        skills = tuple(replace(each, name=names.get(each.name, each.name)) for each in shelf.skills)
        sitting = replace(sitting, shelf=Shelf(skills, _redirected(shelf.prerequisites, names)))
    overrides = tuple(replace(each, skill=names.get(each.skill, each.skill)) for each in sitting.overrides)
    sitting = replace(sitting, overrides=overrides)
    if diagnosis := sitting.diagnosis:
        diagnosis = replace(
            diagnosis,
            skills=tuple(names.get(name, name) for name in diagnosis.skills),
            model=replace(diagnosis.model, qmatrix=renamed(diagnosis.model.qmatrix)),
        )
    return replace(sitting, qmatrix=sitting.qmatrix and renamed(sitting.qmatrix), diagnosis=diagnosis)
