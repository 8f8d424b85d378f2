"""All that the tabs show of a diagnosis, worked out together off the main thread."""

from dataclasses import dataclass

from PySide6.QtGui import QImage

from cdm_desktop.analysis.cautions import project_cautions
from cdm_desktop.analysis.questions import QuestionResult, question_results
from cdm_desktop.analysis.skills import SkillResult, skill_results
from cdm_desktop.analysis.states import Verdicts, verdicts
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project


@dataclass(frozen=True, eq=False)
class Outcome:
    project: Project
    verdicts: Verdicts
    skills: list[SkillResult]
    questions: list[QuestionResult]
    chart: QImage
    cautions: list[str]


def analyse(project: Project, ink: str, task: Task) -> Outcome:
    # Loaded here, so that neither the window's start nor its thread waits for matplotlib.
    from cdm_desktop.pages.mastery_chart import mastery_chart

    judged = verdicts(project)
    skills = skill_results(project, judged)
    task.check()
    chart = QImage.fromData(mastery_chart(skills, ink))
    return Outcome(project, judged, skills, question_results(project, task), chart, project_cautions(project))
