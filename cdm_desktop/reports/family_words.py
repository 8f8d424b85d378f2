"""A child's results put into sentences, in one language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cdm_desktop.analysis.evidence import Doubt, Evidence
from cdm_desktop.analysis.states import USUAL, Ground, State
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.skills.skill import Skill, SkillWording
from cdm_desktop.reports.language import Language
from cdm_desktop.reports.wording import language_named

_LONGEST_TITLE = 80


@dataclass(frozen=True)
class SkillWords:
    title: str
    """The name by which sentences call the skill."""
    description: str
    at_home: str


@dataclass(frozen=True, eq=False)
class Voice:
    """A language, with the school's own words for states and skills."""

    language: Language
    states: tuple[str, ...]
    skills: Mapping[str, SkillWords]

    def verdict(self, evidence: Evidence) -> str:
        say, word = self.language.say, self.states[evidence.state]
        if evidence.overridden:
            return say("by_teacher", state=word)
        if doubt := evidence.doubt:
            return say("with_reason", state=word, reason=say(f"reason_{doubt.name.lower()}"))
        return word

    def counts(self, evidence: Evidence) -> str:
        say = self.language.say
        if not evidence.answers:
            return say("no_questions")
        gaps = {"left_blank": evidence.blank, "left_unreached": evidence.not_reached}
        parts = [say(key, count) for key, count in gaps.items() if count]
        return say("between_counts").join([self.marks(evidence.earned, evidence.out_of), *parts])

    def marks(self, earned: float, out_of: float) -> str:
        return self.language.say("marks_of", out_of, earned=self.language.number(earned))

    def can_do(self, name: str, evidence: Sequence[Evidence]) -> str:
        say = self.language.say
        secure = [each for each in evidence if each.state is State.SECURE]
        scores = {answer.question: answer.score for each in evidence for answer in each.answers}
        right = sum(score >= 1 for score in scores.values())
        if len(secure) == len(evidence):
            return say("all_secure", name=name)
        if secure:
            return say("some_secure", len(secure), name=name, skills=self._list([s.skill for s in secure]))
        if right == len(scores):
            return say("all_right", name=name)
        if not any(scores.values()):
            return say("none_right", name=name)
        best = max((each for each in evidence if each.out_of), key=lambda each: _merit(each, right))
        return say(
            "some_right" if right else "partly_right", right, name=name, skill=self._list([best.skill])
        )

    def comes_next(self, evidence: Sequence[Evidence], steps: Sequence[str], moving_on: bool) -> str:
        say = self.language.say
        if any(each.skill in steps[:1] and _only_unreached(each) for each in evidence):
            return say("finish")
        if steps:
            begun = any(each.state is State.SECURE for each in evidence)
            return say("next_step" if begun else "first_step", skill=self._list(steps[:1]))
        if moving_on:
            return say("move_on")
        doubts = [each.skill for each in evidence if each.state is State.NOT_SURE]
        return say("find_out", skills=self._list(doubts)) if doubts else say("finish")

    def _list(self, skills: Sequence[str]) -> str:
        return self.language.skills([self.skills[skill].title for skill in skills])


def _merit(evidence: Evidence, right: int) -> tuple[bool, float, int]:
    """Return a key by which the best skill is highest: that of a lone right answer, else the best share."""
    scores = [answer.score for answer in evidence.answers]
    return right == 1 and max(scores) >= 1, evidence.earned / evidence.out_of, len(scores)


def _only_unreached(evidence: Evidence) -> bool:
    """Say whether nothing but the questions that were not reached leaves the skill in doubt."""
    lost = any(answer.reached and answer.score < 1 for answer in evidence.answers)
    return evidence.doubt is Doubt.NOT_REACHED and (evidence.ground is Ground.UNFINISHED or not lost)


def voice(test: AssessmentView, language: Language, known: Mapping[str, Language]) -> Voice:
    """Return the language with the school's words. Its words for states hold only in its own language."""
    at_school = language is language_named(test.project.letterhead.language, known)
    words = zip(test.project.criteria.words, USUAL.words, language.states, strict=True)
    states = tuple(own if at_school and own != usual else worded for own, usual, worded in words)
    translations = [translation(skill, language, known) for skill in test.skills]
    texts = [each.description or s.description for s, each in zip(test.skills, translations, strict=True)]
    uses, skills = Counter(texts), {}
    for skill, translated, text in zip(test.skills, translations, texts, strict=True):
        # A name in another language, or a code such as 5.NF.1, tells the family nothing.
        obscure = translated.description or any(map(str.isdigit, skill.name))
        stands_in = obscure and 0 < len(text) <= _LONGEST_TITLE and uses[text] == 1
        title, description = (text.rstrip(".。"), "") if stands_in else (skill.name, text)
        skills[skill.name] = SkillWords(title, description, translated.at_home or skill.at_home)
    return Voice(language, states, skills)


def translation(skill: Skill, language: Language, known: Mapping[str, Language]) -> SkillWording:
    """Return the skill's words in a language, under any name that it goes by, such as "es" or "Spanish"."""
    own = [each for each in skill.translations if language_named(each.language, known) is language]
    description = next((each.description for each in own if each.description), "")
    return SkillWording(language.code, description, next((each.at_home for each in own if each.at_home), ""))
