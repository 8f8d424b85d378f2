"""All that the tabs show of a diagnosis, worked out together off the main thread."""

from dataclasses import dataclass

from PySide6.QtGui import QImage

from cdm_desktop.analysis.cautions import assessment_cautions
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
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.students.enrolment import conflicts_of
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.prerequisites.layout import Places, positions
from cdm_desktop.gui.prerequisites.skill_marks import SkillMarks, skill_marks
from cdm_desktop.gui.widgets.directory import Directory
from cdm_desktop.gui.widgets.theme import LIGHT


@dataclass(frozen=True, eq=False)
class PreparedResults:
    test: AssessmentView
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
    """Each state has an array (students,) that marks who is in it for some skill."""
    directory: Directory
    marks: SkillMarks
    places: Places
    history: History | None
    unmatched: int
    """This many students have no history until the user matches them."""


def analyse(test: AssessmentView, ink: str, task: Task) -> PreparedResults:
    responses, judged = test.inputs()[0], verdicts(test)
    task.check()
    marks, steps = skill_marks(test, judged), readiness(test, judged)
    task.check()
    classes = class_results(responses, judged)
    plans, past = {each: class_plan(each, steps) for each in classes}, history(test)
    return PreparedResults(
        test=test,
        verdicts=judged,
        skills=marks.skills,
        questions=question_results(test, task),
        chart=QImage.fromData(_chart(test, marks.skills, ink)),
        cautions=assessment_cautions(test),
        sentences=list(overview_sentences(test, marks.skills)),
        profiles=commonest_profiles(test, judged),
        totals=totals(responses),
        readiness=steps,
        schools=school_results(responses, judged),
        classes=classes,
        plans=plans,
        moving_on={each: by_open_skill(past, steps, plan.moving_on) for each, plan in plans.items()},
        has_state=[(judged.states == state.value).any(axis=1) for state in State],
        directory=Directory(responses.students),
        marks=marks,
        places=positions(test, task),
        history=past,
        unmatched=len(conflicts_of(test)),
    )


def chart_on_paper(results: PreparedResults) -> bytes:
    return _chart(results.test, results.skills, LIGHT.text, LIGHT.surface)


def _chart(test: AssessmentView, skills: list[SkillResult], ink: str, paper: str = "none") -> bytes:
    # Loaded here, so that neither the window's start nor its thread waits for matplotlib.
    from cdm_desktop.pages.mastery_chart import mastery_chart

    return mastery_chart(skills, test.project.criteria, ink, paper)
