"""Taking the skills and arrows of another project."""

from cdm_desktop.domain.edits.skill_edits import with_skills_of
from cdm_desktop.gui.widgets.choosers import PROJECTS, Chooser
from cdm_desktop.jobs.changes import Verb
from cdm_desktop.jobs.files import open_project


def ask_for_skills(chooser: Chooser) -> Verb | None:
    """Ask for a project, and return the verb that gives a test its skills. Return None on a cancel."""
    if paths := chooser.existing("Take the skills and arrows of a project", PROJECTS):
        return lambda test, task: with_skills_of(test, open_project(paths[0], task))
    return None
