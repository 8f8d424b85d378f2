"""The reasons for one child's verdict on one skill, worded in the family's language."""

from dataclasses import dataclass

from cdm_desktop.analysis.evidence import Answer
from cdm_desktop.analysis.reasons import Reasons, reasons
from cdm_desktop.analysis.states import Ground, verdicts
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.reports.family import FamilyReport, SkillLine, family_reports
from cdm_desktop.reports.family_words import Voice, voice
from cdm_desktop.reports.language import Language
from cdm_desktop.reports.wording import languages

_MOST, _FEW = 0.65, 0.35
_MOST_PREREQUISITES = 6


@dataclass(frozen=True)
class Line:
    title: str
    detail: str
    answer: str
    pull: int | None = None
    pointing: str = ""
    """The pull in words."""


@dataclass(frozen=True)
class Why:
    family: FamilyReport
    """The child's family report, whose heading and last lines this page shares."""
    words: Language
    skill: SkillLine
    questions: tuple[Line, ...]
    elsewhere: tuple[Line, ...]
    conclusion: str


def why(test: AssessmentView, row: int, skill: str, task: Task, language: str = "") -> Why:
    family = next(family_reports(test, [row], language), None)
    if family is None:
        raise InputError("This student gets no page, so there is no result to explain. Choose another.")
    known, judged = languages(test.project.letterhead.wording_folder), verdicts(test)
    own, found = voice(test, known[family.language], known), reasons(test, judged, row, skill, task)
    words, at = own.language, test.skill_names.index(skill)
    name = test.inputs()[0].students.names[row] or words.say("your_child")
    ground = found.evidence.ground
    counts = "" if ground is Ground.NO_QUESTIONS else own.counts(found.evidence)
    line = family.skills[at]
    conclusion = words.sentences(
        counts and words.say("why_marks", counts=counts),
        words.say(f"why_{ground.name.lower()}", name=name),
        line.evidence if line.state != found.evidence.state else "",  # carried from an earlier test
        words.say("why_teacher") if found.evidence.overridden else "",
    )
    pulls = iter(found.pulls)
    questions = tuple(
        _question(test, own, row, skill, answer, next(pulls) if answer.reached else None)
        for answer in found.evidence.answers
    )
    return Why(family, words, line, questions, _elsewhere(own, found), conclusion)


def _question(
    test: AssessmentView, own: Voice, row: int, skill: str, answer: Answer, pull: int | None
) -> Line:
    responses, qmatrix = test.inputs()
    words, at = own.language, responses.question_names.index(answer.question)
    if answer.blank or not answer.reached:
        mark = words.say("why_blank" if answer.reached else "why_not_reached")
    elif answer.marks != 1 or 0 < answer.score < 1:
        mark = own.marks(round(answer.score * answer.marks, 2), round(answer.marks, 2))
    else:
        mark = words.say("why_right" if answer.score else "why_wrong")
    if responses.chosen is not None and (chosen := responses.chosen[row, at]) >= 0:
        mark = words.say("why_chose", mark=mark, answer=responses.labels[chosen])
    titles = [own.skills[other].title for other in qmatrix.skills_of(at) if other != skill]
    text = test.question_texts.get(answer.question, "")
    detail = words.sentences(
        "" if text == answer.question else text,
        words.say("why_also", skills=words.skills(titles)) if titles else "",
    )
    return Line(answer.question, detail, mark, pull, "" if pull is None else _pointing(words, pull))


def _elsewhere(own: Voice, found: Reasons) -> tuple[Line, ...]:
    words, say = own.language, own.language.say
    before = [
        say("why_chose", mark=own.skills[each.skill].title, answer=own.verdict(each))
        for each in found.prerequisites[:_MOST_PREREQUISITES]
    ]
    if more := len(found.prerequisites) - len(before):
        before.append(say("other_skills", more))
    usual = "most" if found.usual >= _MOST else "few" if found.usual <= _FEW else "some"
    by_before, by_rest = found.from_prerequisites, found.from_rest
    return (
        Line(say("why_before"), "\n".join(before), "", by_before, _pointing(words, by_before))
        if before
        else Line(say("why_before"), say("why_before_none"), ""),
        Line(say("why_rest"), say("why_rest_means"), "", by_rest, _pointing(words, by_rest)),
        Line(say("why_start"), say(f"why_start_{usual}"), ""),
    )


def _pointing(words: Language, pull: int | None) -> str:
    if pull is None:
        return words.say("why_no_others")
    return words.say(f"why_{'for' if pull > 0 else 'against'}_{abs(pull)}" if pull else "why_neither")
