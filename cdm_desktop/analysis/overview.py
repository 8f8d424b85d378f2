"""The whole test at a glance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.participation import absence_sentence
from cdm_desktop.analysis.skills import SkillResult
from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted, quoted

MOST_PROFILES = 8


@dataclass(frozen=True)
class Profile:
    secure: tuple[str, ...]
    """Its students are secure in these skills and no others."""
    students: int
    share: float
    """Its share of the students who took part."""


def commonest_profiles(test: AssessmentView, judged: Verdicts) -> list[Profile]:
    names, present = test.skill_names, ~test.inputs()[0].absent
    packed = np.packbits(judged.states == State.SECURE.value, axis=1)[present]
    profiles = []
    for bits, students in Counter(map(bytes, packed)).most_common(MOST_PROFILES):
        secure = np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
        profiles.append(Profile(tuple(names[skill] for skill in secure), students, students / len(packed)))
    return profiles


def overview_sentences(test: AssessmentView, skills: Sequence[SkillResult]) -> Iterator[str]:
    return sentences_among(test, skills, np.arange(len(test.inputs()[0].students)))


def sentences_among(test: AssessmentView, skills: Sequence[SkillResult], rows: Integers) -> Iterator[str]:
    """Yield the sentences that sum up the test for the students in these rows."""
    responses, _ = test.inputs()
    yield (
        f"{counted(int((~responses.absent[rows]).sum()), 'student')} took a test of "
        f"{counted(len(responses.questions), 'question')} on {counted(len(skills), 'skill')}."
        f" {absence_sentence(test, rows)}"
    ).rstrip()
    for state, lead in (
        (State.SECURE, "Students did best in"),
        (State.NEEDS_PRACTICE, "Help is most needed in"),
    ):
        if most := max((skill.share(state) for skill in skills if skill.students[state]), default=0):
            names = quoted(skill.name for skill in skills if skill.share(state) == most)
            word = test.project.criteria.words[state]
            yield f'{lead} {names}, where {most:.0%} of those assessed are at "{word}".'
