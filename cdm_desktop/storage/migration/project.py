"""The migration of a project from format 1. Nothing is fitted again, so no result moves."""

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
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.sent import Export, SentPage
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.identity_edits import match_afresh
from cdm_desktop.domain.edits.pruning import without_unused_skills, without_unused_students
from cdm_desktop.domain.edits.skill_edits import with_year_arrows
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import AssessmentKey, StudentKey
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
from cdm_desktop.storage.formats.model_1 import marking_of
from cdm_desktop.storage.formats.project_1 import Sitting, SittingResponses, SittingsProject
from cdm_desktop.storage.formats.records import Loader, Texts, as_value
from cdm_desktop.storage.migration.staleness import was_current
from cdm_desktop.storage.migration.students import Seating, link

# Format 1 stored its notices as sentences. These say what is now a field, or is worked out when asked for.
_NUMBERED = "there is no column of IDs or names, so the students are numbered in order."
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
        self.old, self.load = old, load
        self.issue: Iterator[Any] = count(1)
        self.tests: list[AssessmentKey] = [next(self.issue) for _ in old.sittings]
        # A name that no test has any more still gets a key, which then finds nothing.
        self.skills: dict[str, Any] = defaultdict(self.issue.__next__)
        self.questions: list[dict[str, Any]] = [defaultdict(self.issue.__next__) for _ in old.sittings]
        self.amendments: dict[StudentKey, Amendment] = {}

    def result(self) -> AssessmentView:
        old = self.old
        if not 0 <= old.current < len(old.sittings):
            raise Unsound("its current test is not there")
        order = sorted(range(len(old.sittings)), key=lambda number: old.sittings[number].date)
        lists = self._class_lists(Moment(old.sittings[order[0]].date, self.tests[order[0]]))
        seatings = {
            number: Seating(
                old.sittings[number],
                self._responses(read),
                lists[0].register if lists else NO_STUDENTS,
                self.issue,
            )
            for number in order
            if (read := old.sittings[number].responses)
        }
        link(seatings)
        tests = {number: self._assessment(number, seatings.get(number)) for number in order}
        # What the current sitting said of a skill held for all of them.
        shelves = (*(each.shelf for each in old.sittings if each.shelf), old)
        project = Project(
            {
                self.skills[each.name]: as_value(each, Skill, self.load)
                for shelf in shelves
                for each in shelf.skills
            },
            (),
            {key: tests[number] for number, key in enumerate(self.tests)},
            lists,
            self.amendments,
            as_value(old.criteria, Criteria, self.load),
            as_value(old.letterhead, Letterhead, self.load),
            next(self.issue) - 1,
        )
        project = _with_fingerprints(
            without_unused_students(without_unused_skills(_with_year_arrows(project))), old
        )
        for number, seating in seatings.items():
            if keys := seating.keys[seating.misbubbled].tolist():
                project = match_afresh(AssessmentView(project, self.tests[number]), keys).project
        return AssessmentView(project, self.tests[old.current])

    def _class_lists(self, since: Moment) -> tuple[ClassList, ...]:
        """Format 1 had one list, for all its tests."""
        if (old := self.old.roster) is None:
            return ()
        roster = self._with_sentences(old, Roster, old.notices)
        require_roster(roster)
        return (ClassList(since, roster, np.fromiter(self.issue, np.int64, len(roster.students))),)

    def _responses(self, old: SittingResponses) -> Responses:
        read = self._with_sentences(
            old, Responses, tuple(text for text in old.notices if not text.endswith(_OF_GAPS))
        )
        require_responses(read)
        return replace(read, numbered=any(text.endswith(_NUMBERED) for text in old.notices))

    def _with_sentences(self, record: Any, kind: Any, sentences: Texts) -> Any:
        value = as_value(msgspec.structs.replace(record, notices=()), kind, self.load)
        return replace(value, notices=_notices(sentences))

    def _assessment(self, number: int, seating: Seating | None) -> Assessment:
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
            items={questions[item.name]: item for item in self._items(sitting, seating, names)},
            qmatrix_source=source,
            skills=tuple(self.skills[skill.name] for skill in shelf.skills),
            arrows=tuple((self.skills[a], self.skills[b]) for a, b in shelf.prerequisites.arrows),
            arrow_notices=_notices(shelf.prerequisites.notices),
            method=as_value(sitting.method, Method, self.load),
            fit=fit,
            dismissed=tuple(
                Dismissal(each.kind, self._subject(each.kind, each.subject, questions), each.form)
                for each in sitting.dismissed
            ),
            exports=as_value(sitting.exports, tuple[Export, ...], self.load),
            frozen=sitting.frozen,
        )
        return self._with_students(assessment, seating, questions) if seating else assessment

    def _subject(self, kind: str, subject: str, questions: dict[str, Any]) -> tuple[int, ...]:
        if kind.endswith("_arrow"):
            return tuple(self.skills[name] for name in subject.split(" -> ", 1))
        return ((self.skills if kind == "weak_skill" else questions)[subject],)

    def _items(self, sitting: Sitting, seating: Seating | None, skills: set[str]) -> Iterator[Item]:
        ticked = {}
        if sitting.qmatrix:
            require_qmatrix(qmatrix := self._with_sentences(sitting.qmatrix, QMatrix, ()))
            for row, name in enumerate(qmatrix.questions):
                needed = frozenset(self.skills[skill] for skill in qmatrix.skills_of(row) if skill in skills)
                text, label = (each[row] if each else "" for each in (qmatrix.texts, qmatrix.labels))
                ticked[name] = Item(name, needed, text, label)
        seen = (
            seating
            and sitting.marking.flips
            and zip(seating.read.students.ids, seating.keys.tolist(), strict=False)
        )
        marking = dict(marking_of(sitting.marking, dict(seen or ())).questions)
        anchors = {
            each.question: Anchor(self.tests[each.sitting], self.questions[each.sitting][each.earlier])
            for each in sitting.recurring
        }
        for name in seating.read.question_names if seating else ticked:
            item = ticked.get(name, Item(name))
            yield replace(item, marking=marking.get(name, QuestionMarking()), anchor=anchors.get(name))

    def _with_students(
        self, assessment: Assessment, seating: Seating, questions: dict[str, Any]
    ) -> Assessment:
        sitting, keys = seating.sitting, seating.keys
        noted: dict[StudentKey, dict[str, Any]] = defaultdict(lambda: {"corrections": {}, "judgements": {}})
        used = {each: row for row, each in seating.amendments}
        for each in sitting.amendments:
            changes, who = dict[str, str](each.changes), each.student.who
            if each in used:  # the class list may have overruled it
                key, row = StudentKey(keys.item(used[each])), used[each]
                changes = {
                    name: text for name, text in changes.items() if getattr(seating.shown, name)[row] == text
                }
            else:  # other tags know the child by the corrected details
                key = seating.departed.setdefault(who, next(self.issue))
                seating.departed[
                    type(who)(*map(changes.get, ("ids", "names", "schools", "classes"), who))
                ] = key
            if "classes" in changes:
                noted[key]["group"] = changes.pop("classes")
            if changes:
                was = self.amendments.get(key, Amendment())
                self.amendments[key] = Amendment(changes.get("ids", was.id), changes.get("names", was.name))
        for comment in sitting.comments:
            noted[seating.key(comment.student)]["comment"] = comment.text
        for status in sitting.statuses:
            noted[seating.key(status.student)]["status"] = Status(
                Absence(status.kind), status.note, status.until_sat
            )
        for cell in sitting.corrections:
            noted[seating.key(cell.student)]["corrections"][questions[cell.question]] = Correction(
                cell.answer, cell.score, cell.was
            )
        for override in sitting.overrides:
            noted[seating.key(override.student)]["judgements"][self.skills[override.skill]] = Judgement(
                override.state, override.reason
            )
        sent = tuple(
            SentPage(seating.key(page.student), *msgspec.structs.astuple(page)[1:]) for page in sitting.sent
        )
        departed = NO_STUDENTS
        if seating.departed:
            blank = ("",) * len(seating.departed)
            ids, names, schools, classes = zip(*seating.departed, strict=True)
            students = Students(ids, names, schools, classes, blank, blank)
            departed = Register(np.array(list(seating.departed.values())), students).distinct()
        return replace(
            assessment,
            responses=seating.read,
            paper_keys=keys[: seating.papers],
            # A paper that the user matched with a listed child takes the place of that child's absence.
            enrolment=Register(keys, seating.shown).distinct(),
            departed=departed,
            conflicts={
                StudentKey(keys.item(row)): each
                for row, each in seating.conflicts.items()
                if keys[row] not in seating.listed
            },
            settled=frozenset(keys[list(seating.settled)].tolist()),
            class_source="list" if len(seating.listed) else None,
            adjustments={key: Adjustments(**own) for key, own in noted.items()},
            sent=sent,
        )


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
