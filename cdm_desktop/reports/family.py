"""What one family is told, already worded, with nothing of how it is laid out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from cdm_desktop.analysis.evidence import student_evidence
from cdm_desktop.analysis.marks import counted_scores
from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.progress import Change, History, history
from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.analysis.teaching import left_open
from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.enrolment import family_languages, withheld
from cdm_desktop.reports.family_words import Voice, translation, voice
from cdm_desktop.reports.language import Language
from cdm_desktop.reports.progress import progress_sentence
from cdm_desktop.reports.wording import language_named, languages

_BETWEEN = "  ·  "


@dataclass(frozen=True)
class SkillLine:
    title: str
    description: str
    state: State
    verdict: str
    evidence: str


@dataclass(frozen=True)
class NextStep:
    title: str
    advice: str


@dataclass(frozen=True)
class Labels:
    columns: tuple[str, str, str]
    next_steps: str
    comment: str
    page: str
    """The page number's words, with {page} and {pages} still to be filled in."""


@dataclass(frozen=True)
class FamilyReport:
    row: int
    """The child's row of the scored answers."""
    language: str
    right_to_left: bool
    letterhead: Letterhead
    school: str
    title: str
    """The test and its date."""
    child: str
    """The name, or else the ID."""
    details: str
    """The class and the ID."""
    notes: tuple[str, ...]
    """Sentences that stand out at the top, such as that the paper was not finished."""
    opening: str
    skills: tuple[SkillLine, ...]
    steps: tuple[NextStep, ...]
    comment: str
    closing: tuple[str, ...]
    labels: Labels


def gets_page(test: AssessmentView) -> Flags:
    """Mark the students (students,) who are neither absent nor in a conflict that withholds their page."""
    return ~test.inputs()[0].absent & ~withheld(test)


def family_reports(
    test: AssessmentView, rows: Iterable[int] | None = None, language: str = ""
) -> Iterator[FamilyReport]:
    """Return the report of each of these rows that gets a page. A `language` overrules the class list's."""
    judged, known = verdicts(test), languages(test.project.letterhead.wording_folder)
    ready, responses, wanted = readiness(test, judged), test.inputs()[0], gets_page(test)
    default = _required(language or test.project.letterhead.language, known)
    spoken = () if language else family_languages(test)
    students, letterhead = responses.students, test.project.letterhead
    past = history(test)

    @cache
    def voice_for(entry: str) -> Voice:
        return voice(test, language_named(entry, known) or default, known)

    def report(row: int) -> FamilyReport:
        own = voice_for(spoken[row] if spoken else "")
        words, evidence = own.language, student_evidence(test, judged, row)
        steps = [test.skill_names[step] for step in ready.next_steps(row) or left_open(past, ready, row)]
        name = students.names[row] or words.say("your_child")
        lines = tuple(
            SkillLine(skill.title, skill.description, each.state, own.verdict(each), own.counts(each))
            for each, skill in zip(evidence, own.skills.values(), strict=True)
        )
        lines = _with_carried(lines, past, own, row) if past else lines
        return FamilyReport(
            row=row,
            language=words.code,
            right_to_left=words.right_to_left,
            letterhead=letterhead,
            school=letterhead.school or students.schools[row],
            title=_joined(
                words, words.say("report"), test.assessment.title, words.date(test.assessment.date)
            ),
            child=students.names[row] or words.say("id", id=students.ids[row]),
            details=_details(words, responses, row, letterhead),
            notes=_notes(words, responses, row, name),
            opening=words.sentences(
                own.can_do(name, evidence),
                progress_sentence(past, own, row, name) if past else "",
                own.comes_next(evidence, steps, bool(ready.moving_on[row])),
            ),
            skills=lines,
            steps=_steps(own, steps),
            comment=test.comments.get(row, ""),
            closing=_closing(own, lines, letterhead.contact),
            labels=_labels(words),
        )

    return (report(int(row)) for row in (range(len(wanted)) if rows is None else rows) if wanted[row])


def language_notices(test: AssessmentView) -> list[Notice]:
    """Return notices for the office on which pages will not be wholly in the family's language."""
    known = languages(test.project.letterhead.wording_folder)
    default = _required(test.project.letterhead.language, known)
    entries = family_languages(test)
    spoken = Counter(entry for entry, page in zip(entries, gets_page(test), strict=False) if entry and page)
    meant = {entry: language_named(entry, known) for entry in spoken}
    notices = []
    if unknown := [entry for entry, language in meant.items() if language is None]:
        pages = sum(spoken[entry] for entry in unknown)
        notices.append(
            Notice(NoticeKind.LANGUAGE_UNKNOWN, names=tuple(unknown), count=pages, values=(default.name,))
        )
    for language in known.values():
        if language is not default and language in meant.values():
            lacking = [s.name for s in test.skills if not translation(s, language, known).description]
            if lacking:
                notices.append(
                    Notice(NoticeKind.SKILLS_UNTRANSLATED, names=tuple(lacking), values=(language.name,))
                )
    return notices


def _required(name: str, known: Mapping[str, Language]) -> Language:
    if language := language_named(name, known):
        return language
    choices = listed((language.name for language in known.values()), "or")
    raise InputError(f'There is no wording for "{name}". Choose {choices}, or add a translation.')


def _joined(words: Language, *parts: str) -> str:
    return _BETWEEN.join(words.apart(part) for part in parts if part)


def _details(words: Language, responses: Responses, row: int, letterhead: Letterhead) -> str:
    students = responses.students
    school, group, own_id = students.schools[row], students.classes[row], students.ids[row]
    labelled = words.say("class", 0, **{"class": ""}).strip().casefold() in group.casefold().split()
    return _joined(
        words,
        school if letterhead.school not in ("", school) else "",
        group if labelled else group and words.say("class", 0, **{"class": group}),
        words.say("id", id=own_id) if students.names[row] not in ("", own_id) else "",
    )


def _notes(words: Language, responses: Responses, row: int, name: str) -> tuple[str, ...]:
    if responses.gaps is None or not responses.unfinished[row]:
        return ()
    given, answered = ~np.isnan(counted_scores(responses, row)), responses.gaps[row] == Gap.NONE
    return (words.say("unfinished", int(given.sum()), name=name, answered=np.count_nonzero(answered)),)


def _with_carried(lines: tuple[SkillLine, ...], past: History, own: Voice, row: int) -> tuple[SkillLine, ...]:
    def carried(skill: int) -> SkillLine:
        state, date = State(past.before.item(row, skill)), own.language.date(past.earlier(row, skill).date)
        evidence = own.language.say("carried", date=date)
        word = own.states[state]
        verdict = own.language.say("by_teacher", state=word) if past.by_teacher[row, skill] else word
        return replace(lines[skill], state=state, verdict=verdict, evidence=evidence)

    return tuple(
        carried(k) if past.changes[row, k] == Change.CARRIED else line for k, line in enumerate(lines)
    )


def _steps(own: Voice, names: list[str]) -> tuple[NextStep, ...]:
    say, skills = own.language.say, [own.skills[name] for name in names]
    steps = tuple(
        NextStep(s.title, say("at_home", text=s.at_home) if s.at_home else say("no_tip")) for s in skills
    )
    return steps or (NextStep("", say("keep_going")),)


def _closing(own: Voice, lines: tuple[SkillLine, ...], contact: str) -> tuple[str, ...]:
    say, unsure = own.language.say, own.states[State.NOT_SURE]
    meaning = (
        say("not_sure_means", state=unsure) if any(line.state is State.NOT_SURE for line in lines) else ""
    )
    whom = say("ask", contact=contact) if contact else say("ask_teacher")
    return own.language.sentences(say("one_day"), meaning), whom


def _labels(words: Language) -> Labels:
    say = words.say
    page = say("page", page="{page}", pages="{pages}")
    return Labels((say("skill"), say("result"), say("marks")), say("next_steps"), say("comment"), page)
