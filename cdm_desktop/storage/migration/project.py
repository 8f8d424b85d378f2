"""The migration of a project from format 1. Nothing is fitted again, so no result moves."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import msgspec
import numpy as np

from cdm_desktop.domain.assessments.adjustments import Absence, Adjustments, Correction, Judgement, Status
from cdm_desktop.domain.assessments.assessment import Anchor, Assessment, Dismissal, Fit, Item, QMatrixSource
from cdm_desktop.domain.assessments.marking import QuestionMarking
from cdm_desktop.domain.assessments.outdated_blanks import outdated_rule
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.sent import FIRST_RULE, Export, SentPage
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.identity_edits import match_afresh
from cdm_desktop.domain.edits.pruning import without_unused_skills, without_unused_students
from cdm_desktop.domain.edits.skill_edits import with_year_arrows
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import NOBODY, AssessmentKey, StudentKey
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.details import NO_STUDENTS, Register, Students
from cdm_desktop.domain.students.roster import Amendment, ClassList, Moment, Roster
from cdm_desktop.storage.consistency import Unsound, require_qmatrix, require_responses, require_roster
from cdm_desktop.storage.formats.model import marking_of
from cdm_desktop.storage.formats.project_1 import Identity, SittingResponses, SittingsProject, Tag
from cdm_desktop.storage.formats.records import Loader, Texts, as_value
from cdm_desktop.storage.migration.matching import Lookup
from cdm_desktop.storage.migration.staleness import marking_by_ids, was_current
from cdm_desktop.storage.migration.students import LIST, Children, Seating

# Format 1 stored its notices as sentences. These say what is now a field, or is worked out when asked for.
_NUMBERED = "there is no column of IDs or names, so the students are numbered in order."
_SCORES_SKIPS = ('it was read in the layout "Canvas".', 'it was read in the layout "Gradescope".')
_OF_GAPS = (
    "had no score at all and counted as absent.",
    'counted as "not given", not as wrong.',
    "counted as not reached, not as wrong.",
    "counted as wrong.",
)


def migrate(contents: bytes, load: Loader) -> AssessmentView:
    """Return the current test of the project that this JSON of format 1 holds."""
    return _Migration(msgspec.json.decode(contents, type=SittingsProject), load).result()


class _Migration:
    def __init__(self, old: SittingsProject, load: Loader) -> None:
        if not 0 <= old.current < len(old.sittings):
            raise Unsound("its current test is not there")
        self.old, self.load = old, load
        self.by_date = sorted(range(len(old.sittings)), key=lambda number: old.sittings[number].date)
        roster = old.roster and self._with_sentences(old.roster, Roster, old.roster.notices)
        if roster:
            require_roster(roster)
        listed = Lookup(roster.students if roster else NO_STUDENTS.students)
        self.seatings = {
            number: Seating(old.sittings[number], self._responses(read), listed)
            for number in self.by_date
            if (read := old.sittings[number].responses)
        }
        self.children = Children(self.seatings, len(listed.names), len(old.sittings) + 1)
        self.roster, self.listed = roster, Register(self.children.keys[LIST], listed.students)
        self.issue: Iterator[Any] = count(self.children.next_key)
        # In order of date, so that the class list of the first test reaches them all.
        self.tests = {number: AssessmentKey(key) for key, number in enumerate(self.by_date, 1)}
        # A name that no test has any more still gets a key, which then finds nothing.
        self.skills: dict[str, Any] = defaultdict(self.issue.__next__)
        self.questions: list[dict[str, Any]] = [defaultdict(self.issue.__next__) for _ in old.sittings]
        self.amendments: dict[StudentKey, Amendment] = {}

    def result(self) -> AssessmentView:
        old, first = self.old, self.by_date[0]
        since = Moment(old.sittings[first].date, self.tests[first])
        # In order of date, so that the last correction of a child's details holds.
        tests = {number: self._assessment(number) for number in self.by_date}
        # What the current sitting said of a skill held for all of them.
        shelves = (*(each.shelf for each in old.sittings if each.shelf), old)
        project = Project(
            {
                self.skills[each.name]: as_value(each, Skill, self.load)
                for shelf in shelves
                for each in shelf.skills
            },
            (),
            {self.tests[number]: tests[number] for number in sorted(tests)},
            (ClassList(since, self.roster, self.listed.keys),) if self.roster else (),
            self.amendments,
            as_value(old.criteria, Criteria, self.load),
            as_value(old.letterhead, Letterhead, self.load),
            next(self.issue) - 1,
        )
        project = _with_fingerprints(
            without_unused_students(without_unused_skills(_with_year_arrows(project))), old
        )
        for number, seating in self.seatings.items():
            if keys := self.children.keys[number][seating.misbubbled].tolist():
                project = match_afresh(AssessmentView(project, self.tests[number]), keys).project
        return AssessmentView(project, self.tests[old.current])

    def _responses(self, old: SittingResponses) -> Responses:
        read = self._with_sentences(
            old, Responses, tuple(text for text in old.notices if not text.endswith(_OF_GAPS))
        )
        require_responses(read)
        numbered = any(text.endswith(_NUMBERED) for text in old.notices)
        still_holds = read.from_log or any(text.endswith(_SCORES_SKIPS) for text in old.notices)
        return replace(read, numbered=numbered, blanks=None if still_holds else outdated_rule(read))

    def _with_sentences(self, record: Any, kind: Any, sentences: Texts) -> Any:
        value = as_value(msgspec.structs.replace(record, notices=()), kind, self.load)
        return replace(value, notices=_notices(sentences))

    def _assessment(self, number: int) -> Assessment:
        sitting, questions = self.old.sittings[number], self.questions[number]
        shelf, qmatrix = sitting.shelf or self.old, sitting.qmatrix
        names = {skill.name for skill in shelf.skills}
        if not names.issuperset(name for arrow in shelf.prerequisites.arrows for name in arrow):
            raise Unsound("an arrow joins a skill that is not there")
        fit = source = None
        if qmatrix:
            source = QMatrixSource(
                qmatrix.source, _notices(qmatrix.notices), _notices(sitting.pairing_notices)
            )
        if sitting.diagnosis:
            diagnosis = as_value(sitting.diagnosis, Diagnosis, self.load)
            skills = tuple(self.skills[name] for name in diagnosis.skills)
            fit = Fit(
                diagnosis, skills, tuple(questions[name] for name in diagnosis.model.qmatrix.questions), ""
            )
        assessment = Assessment(
            self.tests[number],
            sitting.title,
            sitting.date,
            items={questions[item.name]: item for item in self._items(number, names)},
            qmatrix_source=source,
            skills=tuple(self.skills[skill.name] for skill in shelf.skills),
            arrows=tuple((self.skills[a], self.skills[b]) for a, b in shelf.prerequisites.arrows),
            arrow_notices=_notices(shelf.prerequisites.notices),
            method=as_value(sitting.method, Method, self.load),
            fit=fit,
            dismissed=tuple(
                Dismissal(each.kind, self._subject(each.kind, each.subject, number, names), each.form)
                for each in sitting.dismissed
            ),
            exports=as_value(sitting.exports, tuple[Export, ...], self.load),
            frozen=sitting.frozen,
        )
        return self._with_students(assessment, number) if number in self.seatings else assessment

    def _subject(self, kind: str, subject: str, number: int, skills: set[str]) -> tuple[int, ...]:
        if not kind.endswith("_arrow"):
            return ((self.skills if kind == "weak_skill" else self.questions[number])[subject],)
        # A skill's own name may hold an arrow.
        splits = [(subject[: at.start()], subject[at.end() :]) for at in re.finditer(" -> ", subject)]
        return tuple(self.skills[name] for name in max(splits, key=skills.issuperset, default=()))

    def _items(self, number: int, skills: set[str]) -> Iterator[Item]:
        sitting, seating = self.old.sittings[number], self.seatings.get(number)
        ticked = {}
        if sitting.qmatrix:
            require_qmatrix(qmatrix := self._with_sentences(sitting.qmatrix, QMatrix, ()))
            for row, name in enumerate(qmatrix.questions):
                needed = frozenset(self.skills[skill] for skill in qmatrix.skills_of(row) if skill in skills)
                text, label = (each[row] if each else "" for each in (qmatrix.texts, qmatrix.labels))
                ticked[name] = Item(name, needed, text, label)
        marking = self._marking(number)
        anchors = {
            each.question: Anchor(self.tests[each.sitting], self.questions[each.sitting][each.earlier])
            for each in sitting.recurring
        }
        for name in seating.read.question_names if seating else ticked:
            item = ticked.get(name, Item(name))
            yield replace(item, marking=marking.get(name, QuestionMarking()), anchor=anchors.get(name))

    def _marking(self, number: int) -> dict[str, QuestionMarking]:
        """Format 1 listed the flips that fit the file's IDs, but scored those that fit the class list's."""
        stored, seating = self.old.sittings[number].marking, self.seatings.get(number)
        if not (seating and stored.flips):
            return dict(marking_of(stored, {}).questions)
        papers = Register(self.children.keys[number][: seating.papers], seating.read.students)
        listed, scored = (
            marking_by_ids(stored, each.ids, papers) for each in (papers.students, seating.shown.students)
        )
        one, other = (set(each.fitting(seating.read, papers).flipped) for each in (listed, scored))
        return dict(listed.questions) | {name: each for name, each in scored.questions if name in one ^ other}

    def _with_students(self, assessment: Assessment, number: int) -> Assessment:
        seating, keys, questions = self.seatings[number], self.children.keys[number], self.questions[number]
        sitting, shown, papers = seating.sitting, seating.shown, keys[: seating.papers]
        # A paper that is matched with a listed child's other papers takes the place of that child's absence.
        enrolment = Register(keys, shown.students).distinct()
        if missing := self.listed.without(keys):
            enrolment = Register.joining([enrolment, missing])
        departed: dict[Identity, StudentKey] = {}

        def key_of(tag: Tag, row: int | None) -> StudentKey:
            if row is not None and (row < seating.papers or keys[row] not in papers):
                return StudentKey(keys.item(row))
            if tag.who not in departed:
                departed[tag.who] = self.children.key_elsewhere(tag, number) or next(self.issue)
            return departed[tag.who]

        def student(tag: Tag) -> StudentKey:
            return key_of(tag, seating.row(tag))

        noted: dict[StudentKey, dict[str, Any]] = defaultdict(lambda: {"corrections": {}, "judgements": {}})
        for each in sitting.amendments:
            changes, row = dict[str, str](each.changes), seating.amended_rows.get(each)
            key = key_of(each.student, row)
            if key not in enrolment:  # other tags know the child by the corrected details
                who = map(changes.get, ("ids", "names", "schools", "classes"), each.student.who, strict=True)
                departed[Identity(*who)] = key
            else:  # the class list may have overruled it
                changes = {c: text for c, text in changes.items() if getattr(shown.students, c)[row] == text}
            if "classes" in changes:
                noted[key]["group"] = changes.pop("classes")
            if changes:
                was = self.amendments.get(key, Amendment())
                self.amendments[key] = Amendment(changes.get("ids", was.id), changes.get("names", was.name))
        for comment in sitting.comments:
            noted[student(comment.student)]["comment"] = comment.text
        for status in sitting.statuses:
            noted[student(status.student)]["status"] = Status(
                Absence(status.kind), status.note, status.until_sat
            )
        for cell in sitting.corrections:
            noted[student(cell.student)]["corrections"][questions[cell.question]] = Correction(
                cell.answer, cell.score, cell.was
            )
        for override in sitting.overrides:
            noted[student(override.student)]["judgements"][self.skills[override.skill]] = Judgement(
                override.state, override.reason
            )
        sent = tuple(
            SentPage(
                student(page.student),
                page.export,
                page.verdicts,
                page.details,
                page.advice,
                page.corrected,
                FIRST_RULE,
            )
            for page in sitting.sent
        )
        # What today's rules would question counts as settled, so that the same files ask nothing new.
        on_list = self.listed.rows(papers)
        matched = np.maximum(on_list, seating.list_rows[: seating.papers]) != NOBODY
        questioned = np.flatnonzero(matched & (on_list != seating.list_rows_today))
        return replace(
            assessment,
            responses=seating.read,
            paper_keys=papers,
            enrolment=enrolment,
            departed=_register(departed),
            conflicts=self.children.conflicts(number),
            settled=frozenset(keys[[*seating.settled, *questioned]].tolist()),
            class_source="list" if self.roster else None,
            adjustments={key: Adjustments(**own) for key, own in noted.items()},
            sent=sent,
        )


def _register(keys: dict[Identity, StudentKey]) -> Register:
    if not keys:
        return NO_STUDENTS
    columns = zip(*((*who, "", "") for who in keys), strict=True)
    return Register(np.array(list(keys.values())), Students(*columns)).distinct()


def _with_year_arrows(project: Project) -> Project:
    """Each sitting had its own arrows. Of two skills, the latest sitting that has both decides."""
    decided: list[set[int]] = []
    for assessment in reversed(project.by_date):
        for arrow in assessment.arrows:
            if not any(skills.issuperset(arrow) for skills in decided):
                with suppress(InputError):  # a cycle with the arrows of later tests
                    project = with_year_arrows(project, [*project.arrows, arrow])
        decided.append(set(assessment.skills))
    return project


def _with_fingerprints(project: Project, old: SittingsProject) -> Project:
    tests = [AssessmentView(project, key) for key in project.assessments]
    return project.with_assessments(
        *(
            replace(test.assessment, fit=replace(test.assessment.fit, fingerprint=test.fingerprint))
            for sitting, test in zip(old.sittings, tests, strict=True)
            if test.assessment.fit and was_current(sitting, test, tests)
        )
    )


def _notices(sentences: Texts) -> tuple[Notice, ...]:
    return tuple(Notice(NoticeKind.STORED_SENTENCE, values=(text,)) for text in sentences)
