"""Adding and removing sittings, and saying which of a retest's questions were asked before."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from cdm_desktop.domain.assessments.assessment import Recurrence, Sitting
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.model import FittedModel


def add_retest(
    project: Project, title: str = "Retest", date: datetime.date | None = None, *, same_qmatrix: bool = False
) -> Project:
    """It begins with the skills, arrows and method of the sitting in hand, and is then in hand itself."""
    was = project.sitting
    date = date or max(datetime.date.today(), *(each.date for each in project.sittings))
    new = Sitting(title, date, qmatrix=was.qmatrix if same_qmatrix else None, method=was.method)
    new = replace(new, shelf=project.shelf)
    return replace(project, sittings=(*project.sittings, new)).at(len(project.sittings))


def begin_test(project: Project) -> Project:
    """Another test takes the place of the one in hand, whose results and changes by hand go with it."""
    was, sittings = project.sitting, list(project.sittings)
    sittings[project.current] = Sitting(was.title, was.date, method=was.method)
    return replace(project, sittings=tuple(sittings))


def remove_sitting(project: Project) -> Project:
    """Without the sitting in hand, and whatever the others say of it."""
    gone = project.current
    if len(project.sittings) == 1:
        raise InputError("This is the project's only sitting. Start a new project instead.")
    project = project.at(gone - 1 if gone else 1)

    def renumbered(sitting: Sitting) -> Sitting:
        recurring = (replace(r, sitting=after(r.sitting)) for r in sitting.recurring if r.sitting != gone)
        matches = (replace(m, sitting=after(m.sitting)) for m in sitting.matches if m.sitting != gone)
        return replace(sitting, recurring=tuple(recurring), matches=tuple(matches))

    def after(number: int) -> int:
        return number - (number > gone)

    kept = tuple(renumbered(each) for number, each in enumerate(project.sittings) if number != gone)
    return replace(project, sittings=kept, current=after(project.current))


def could_recur(project: Project) -> dict[str, list[Recurrence]]:
    """For each question, the earlier ones that need just the same skills; those of its own name first."""
    qmatrix, asked = project.qmatrix, dict[frozenset[str], list[tuple[int, str]]]()
    for number in reversed(project.earlier):
        # Only a sitting that was added before, so that no two can ever depend on each other.
        if number < project.current and (diagnosis := project.sittings[number].diagnosis):
            old = diagnosis.model.qmatrix
            for row, name in enumerate(old.questions):
                asked.setdefault(frozenset(old.skills_of(row)), []).append((number, name))
    if qmatrix is None:
        return {}
    return {
        name: sorted(
            (Recurrence(name, *each) for each in asked.get(frozenset(qmatrix.skills_of(row)), ())),
            key=lambda each: each.earlier != each.question,
        )
        for row, name in enumerate(qmatrix.questions)
    }


def with_recurring(project: Project, recurring: Sequence[Recurrence]) -> Project:
    project.require_questions_named([each.question for each in recurring])
    return project.with_sitting(recurring=tuple(recurring))


def recurring_models(project: Project) -> dict[str, tuple[FittedModel, str]]:
    """From each recurring question to the model that it keeps to, and its name there."""
    views = {number: project.at(number) for number in {each.sitting for each in project.recurring}}
    models = {}
    for each in project.recurring:
        view = views[each.sitting]
        diagnosis = view.sitting.diagnosis
        if diagnosis is None or view.stale or each.earlier not in diagnosis.model.qmatrix.questions:
            raise InputError(
                f'"{each.question}" recurs from {view.sitting.caption}, which has no current results for it. '
                'Diagnose that sitting again, or untick the question under "Recurring questions".'
            )
        models[each.question] = diagnosis.model, each.earlier
    return models
