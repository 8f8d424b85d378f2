"""All that the tabs show of a diagnosis, worked out together off the main thread."""

from dataclasses import dataclass

from PySide6.QtGui import QImage

from cdm_desktop.analysis.cautions import project_cautions
from cdm_desktop.analysis.classes import ClassResult, class_results, school_results
from cdm_desktop.analysis.next_steps import Readiness, readiness
from cdm_desktop.analysis.overview import Profile, commonest_profiles, overview_sentences
from cdm_desktop.analysis.progress import History, history
from cdm_desktop.analysis.questions import QuestionResult, question_results
from cdm_desktop.analysis.skills import SkillResult
from cdm_desktop.analysis.states import State, Verdicts, verdicts
from cdm_desktop.analysis.teaching import Group, TeachingPlan, by_open_skill, class_plan
from cdm_desktop.analysis.totals import Totals, totals
from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.prerequisites.layout import Places, positions
from cdm_desktop.gui.prerequisites.skill_marks import SkillMarks, standing_of
from cdm_desktop.gui.results.directory import Directory
from cdm_desktop.gui.widgets.theme import LIGHT


@dataclass(frozen=True, eq=False)
class PreparedResults:
    project: Project
    verdicts: Verdicts
    skills: list[SkillResult]
    questions: list[QuestionResult]
    chart: QImage
    cautions: list[str]
    sentences: list[str]
    profiles: list[Profile]
    totals: Totals
    readiness: Readiness
    schools: list[ClassResult]
    classes: list[ClassResult]
    plans: dict[ClassResult, TeachingPlan]
    moving_on: dict[ClassResult, list[Group]]
    has_state: list[Flags]
    """For each state, (students,): is in it for some skill."""
    directory: Directory
    standing: SkillMarks
    places: Places
    history: History | None


def analyse(project: Project, ink: str, task: Task) -> PreparedResults:
    responses, judged = project.inputs()[0], verdicts(project)
    task.check()
    standing, steps = standing_of(project, judged), readiness(project, judged)
    task.check()
    classes = class_results(responses, judged)
    plans, past = {each: class_plan(each, steps) for each in classes}, history(project)
    return PreparedResults(
        project=project,
        verdicts=judged,
        skills=standing.skills,
        questions=question_results(project, task),
        chart=QImage.fromData(_chart(project, standing.skills, ink)),
        cautions=project_cautions(project),
        sentences=list(overview_sentences(project, standing.skills)),
        profiles=commonest_profiles(project, judged),
        totals=totals(responses),
        readiness=steps,
        schools=school_results(responses, judged),
        classes=classes,
        plans=plans,
        moving_on={each: by_open_skill(past, steps, plan.moving_on) for each, plan in plans.items()},
        has_state=[(judged.states == state.value).any(axis=1) for state in State],
        directory=Directory(responses.students),
        standing=standing,
        places=positions(project, task),
        history=past,
    )


def chart_on_paper(outcome: PreparedResults) -> bytes:
    return _chart(outcome.project, outcome.skills, LIGHT.text, LIGHT.surface)


def _chart(project: Project, skills: list[SkillResult], ink: str, paper: str = "none") -> bytes:
    # Loaded here, so that neither the window's start nor its thread waits for matplotlib.
    from cdm_desktop.pages.mastery_chart import mastery_chart

    return mastery_chart(skills, project.criteria, ink, paper)
