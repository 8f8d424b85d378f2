"""One test of a project, with its keys turned into the names and rows that analyses and screens use."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cdm_desktop.domain.assessments.adjustments import Judgement
from cdm_desktop.domain.assessments.assessment import Anchor, Assessment
from cdm_desktop.domain.assessments.fingerprint import fingerprint
from cdm_desktop.domain.assessments.formats import QuestionFormats
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.scoring import ScoredAnswers, question_formats, scored_answers
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.keys import AssessmentKey, QuestionKey, SkillKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill


@dataclass(frozen=True, eq=False)
class AssessmentView:
    """It stores nothing of its own. An edit takes a view, and returns one of the changed project."""

    project: Project
    key: AssessmentKey

    @property
    def assessment(self) -> Assessment:
        return self.project.assessments[self.key]

    def at(self, key: AssessmentKey) -> AssessmentView:
        """Return another test of the same project."""
        return self if key == self.key else AssessmentView(self.project, key)

    def within(self, project: Project) -> AssessmentView:
        """Return the same test in another state of the project."""
        return self if project is self.project else AssessmentView(project, self.key)

    def changed(self, **changes: Any) -> AssessmentView:
        """Return the test with these fields of its `Assessment` replaced."""
        return self.within(self.project.with_assessments(replace(self.assessment, **changes)))

    @property
    def earlier(self) -> list[Assessment]:
        """The tests before this one, the oldest first."""
        return [each for each in self.project.by_date if each.moment < self.assessment.moment]

    @cached_property
    def skills(self) -> tuple[Skill, ...]:
        return tuple(self.project.skills[key] for key in self.assessment.skills)

    @cached_property
    def skill_names(self) -> tuple[str, ...]:
        return tuple(skill.name for skill in self.skills)

    @cached_property
    def prerequisites(self) -> Prerequisites:
        return self.project.prerequisites(self.assessment.arrows)

    @cached_property
    def question_names(self) -> tuple[str, ...]:
        """Every question, those that are left out included."""
        return tuple(self.assessment.question_keys)

    @cached_property
    def question_texts(self) -> dict[str, str]:
        """The wording of each question for which the responses or the Q-matrix gave any."""
        responses = self.assessment.responses
        texts = [(item.name, item.text) for item in self.assessment.items.values()]
        texts += [(each.name, each.text) for each in responses.questions] if responses else []
        return {name: text for name, text in texts if text}

    def skill_keys(self, names: Collection[str]) -> list[SkillKey]:
        known = dict(zip(self.skill_names, self.assessment.skills, strict=True))
        if unknown := set(names).difference(known):
            raise InputError(f"The project has no skill {quoted(sorted(unknown))}. Add it first.")
        return [known[name] for name in names]

    def question_keys(self, names: Collection[str]) -> list[QuestionKey]:
        known = self.assessment.question_keys
        if unknown := set(names).difference(known):
            raise InputError(
                f"The test has no question {quoted(sorted(unknown))}. Use the names in the responses."
            )
        return [known[name] for name in names]

    @cached_property
    def ticks(self) -> QMatrix:
        """Every question by every skill, as the editor shows them."""
        items, source = self.assessment.items.values(), self.assessment.qmatrix_source
        column = {key: at for at, key in enumerate(self.assessment.skills)}
        needs = np.zeros((len(items), len(column)), bool)
        for row, item in enumerate(items):
            needs[row, [column[key] for key in item.skills]] = True
        texts, labels = tuple(item.text for item in items), tuple(item.label for item in items)
        file, notices = (source.file, source.notices) if source else ("", ())
        return QMatrix(
            self.question_names,
            self.skill_names,
            needs,
            file,
            texts * any(texts),
            labels * all(labels),
            notices,
        )

    @cached_property
    def qmatrix(self) -> QMatrix | None:
        """The questions that count by the skills, or None if there is no Q-matrix yet."""
        left_out = {item.name for item in self.assessment.items.values() if item.marking.left_out}
        return self.ticks.without(left_out) if self.assessment.qmatrix_source else None

    @property
    def anchors(self) -> dict[str, Anchor]:
        """The recurring questions that count, by name."""
        items = self.assessment.items.values()
        return {item.name: item.anchor for item in items if item.anchor and not item.marking.left_out}

    @property
    def scored(self) -> ScoredAnswers:
        return scored_answers(self.assessment)

    @property
    def responses(self) -> Responses | None:
        """The scored answers, or None if there are no answers yet."""
        return self.assessment.responses and self.scored.responses

    @cached_property
    def formats(self) -> QuestionFormats:
        """The marks and options of the questions that count."""
        return question_formats(self.assessment)

    def inputs(self) -> tuple[Responses, QMatrix]:
        """Return what a fit needs, or refuse and say what is missing."""
        responses = self.scored.responses
        if self.qmatrix is None:
            raise InputError("The questions have no skills yet. Tick them, or open a Q-matrix first.")
        self.qmatrix.require_skills()
        return responses, self.qmatrix

    @cached_property
    def comments(self) -> dict[int, str]:
        """The teachers' comments, by row."""
        enrolment, noted = self.assessment.enrolment, self.assessment.adjustments.items()
        return {enrolment.row(key): own.comment for key, own in noted if own.comment and key in enrolment}

    @cached_property
    def judgements(self) -> dict[tuple[int, int], Judgement]:
        """The teachers' judgements of students who took part, by row and by the skill's place."""
        enrolment, skills = self.assessment.enrolment, self.assessment.skills
        return {
            (enrolment.row(student), skills.index(skill)): judgement
            for student, own in self.assessment.adjustments.items()
            for skill, judgement in own.judgements.items()
            if skill in skills and student in enrolment
            if not self.scored.responses.absent[enrolment.row(student)]
        }

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.project, self.assessment, self.qmatrix)

    @cached_property
    def stale(self) -> bool:
        """Whether there is a diagnosis whose inputs have changed since."""
        fit = self.assessment.fit
        if fit is None:
            return False
        if self.qmatrix is None or fit.fingerprint != self.fingerprint:
            return True
        asked = set(self.question_keys(self.qmatrix.questions))
        return fit.skills != self.assessment.skills or set(fit.questions) != asked

    @property
    def diagnosed(self) -> bool:
        """Whether there is a diagnosis that is not stale."""
        return self.assessment.fit is not None and not self.stale

    def current_diagnosis(self) -> Diagnosis:
        """Return the diagnosis, with today's names and a row for everyone. A stale one is refused."""
        if self.assessment.fit is None:
            raise InputError("There are no results yet. Diagnose the test first.")
        if self.stale:
            raise InputError(
                "The answers, skills or method have changed since these results. Diagnose again."
            )
        return self._diagnosis

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        fit, items = self.assessment.fit, self.assessment.items
        assert fit
        named = fit.diagnosis.renamed(self.skill_names, tuple(items[key].name for key in fit.questions))
        return named.resized(len(self.assessment.enrolment))
