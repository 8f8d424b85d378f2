"""The verbs on a project's tests as a whole: finding one by its title, and adding the next."""

import datetime
from pathlib import Path

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import add_assessment
from cdm_desktop.domain.edits.skill_edits import with_prerequisites, with_year_arrows
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites

_MOST_NAMED = 50


def titled(test: AssessmentView, title: str | None) -> AssessmentView:
    """Return the project's test with this title, or this one for None. A date tells namesakes apart."""
    if title is None:
        return test
    project = test.project
    found = [each for each in project.by_date if plain(title) in (plain(each.title), plain(each.caption))]
    if len(found) == 1:
        return test.at(found[0].key)
    if found:
        captions = quoted((each.caption for each in found), _MOST_NAMED)
        raise InputError(f'Several tests are called "{title}". Give one of {captions}.')
    raise InputError(f'The project has no test "{title}". Its tests are {titles(project)}.')


def titles(project: Project) -> str:
    return quoted((each.title or each.caption for each in project.by_date), _MOST_NAMED)


def add_test(project: Project, title: str, date: datetime.date, subject: str = "") -> AssessmentView:
    """Return a new, empty test, whose title no other test has."""
    if not title.strip():
        raise InputError("A further test needs a title. Give it one.")
    for each in project.assessments.values():
        if plain(each.title) == plain(title):
            raise InputError(f"The project has the test {each.caption} already. Give this one another title.")
    return add_assessment(project, title, date, subject)


def add_prerequisites(test: AssessmentView, path: Path) -> AssessmentView:
    """Add a file's arrows, between any of the year's skills, to the year and to this test."""
    project, keys = test.project, {skill.name: key for key, skill in test.project.skills.items()}
    read = read_prerequisites(path, tuple(keys))
    try:
        project = with_year_arrows(project, [*project.arrows, *((keys[a], keys[b]) for a, b in read.arrows)])
    except InputError as cycle:
        raise InputError(f"{path.name} does not agree with the project's arrows. {cycle}") from None
    own = (*test.prerequisites.arrows, *read.among(test.skill_names).arrows)
    return with_prerequisites(test.within(project), Prerequisites(own, read.notices))
