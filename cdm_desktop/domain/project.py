"""An office's skills and prerequisites, and the sittings that assess them."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from cdm_desktop.domain.assessments import adjustments
from cdm_desktop.domain.assessments.adjustments import Amendment, Correction, Override, Status
from cdm_desktop.domain.assessments.assessment import Recurrence, Shelf, Sitting
from cdm_desktop.domain.assessments.gaps import gap_notices
from cdm_desktop.domain.assessments.marking import Marking, in_force, marked
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.comments import comment
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.notices import stored_sentences
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.enrolment import Enrolment, enrol
from cdm_desktop.domain.students.roster import Roster, identity
from cdm_desktop.domain.tags import Tag, placed

_Held = TypeVar("_Held", Status, Correction, Override)


@dataclass(frozen=True, eq=False)
class Project:
    skills: tuple[Skill, ...] = ()
    prerequisites: Prerequisites = field(default_factory=Prerequisites)
    sittings: tuple[Sitting, ...] = field(default_factory=lambda: (Sitting(),))
    current: int = 0
    """The sitting that is being worked on."""
    roster: Roster | None = None
    criteria: Criteria = field(default_factory=Criteria)
    letterhead: Letterhead = field(default_factory=Letterhead)

    @property
    def sitting(self) -> Sitting:
        return self.sittings[self.current]

    @property
    def shelf(self) -> Shelf:
        return Shelf(self.skills, self.prerequisites)

    def at(self, number: int) -> "Project":
        """With that sitting in hand. What the school says of a skill holds for every sitting."""
        if number == self.current:
            return self
        shelf, known = self.sittings[number].shelf or self.shelf, {skill.name: skill for skill in self.skills}
        skills = tuple(known.get(skill.name, skill) for skill in shelf.skills)
        left = self.with_sitting(shelf=self.shelf)
        entered = replace(left, current=number, skills=skills, prerequisites=shelf.prerequisites)
        return entered.with_sitting(shelf=None)

    @property
    def by_date(self) -> list[int]:
        """The sittings' numbers."""
        return sorted(range(len(self.sittings)), key=lambda number: self.sittings[number].date)

    @property
    def earlier(self) -> list[int]:
        """The numbers of the sittings before the one in hand, the oldest first."""
        return self.by_date[: self.by_date.index(self.current)]

    @cached_property
    def recurring(self) -> tuple[Recurrence, ...]:
        """Those of the sitting's recurring questions that count."""
        asked = set(self.qmatrix.questions if self.qmatrix else ())
        return tuple(each for each in self.sitting.recurring if each.question in asked)

    @cached_property
    def skill_names(self) -> tuple[str, ...]:
        return tuple(skill.name for skill in self.skills)

    @cached_property
    def question_names(self) -> tuple[str, ...]:
        """Of the current sitting, those that are left out included."""
        qmatrix, responses = self.sitting.qmatrix, self.sitting.responses
        return responses.question_names if responses else qmatrix.questions if qmatrix else ()

    @cached_property
    def question_texts(self) -> dict[str, str]:
        """The wording of each question for which the responses or the Q-matrix gave any."""
        qmatrix, responses = self.sitting.qmatrix, self.sitting.responses
        texts = [*zip(qmatrix.questions, qmatrix.texts, strict=False)] if qmatrix else []
        texts += [(each.name, each.text) for each in responses.questions] if responses else []
        return {name: text for name, text in texts if text}

    def skill(self, name: str) -> Skill:
        self.require_skills_named([name])
        return self.skills[self.skill_names.index(name)]

    def require_skills_named(self, names: Collection[str]) -> None:
        if unknown := set(names).difference(self.skill_names):
            raise InputError(f"The project has no skill {quoted(sorted(unknown))}. Add it first.")

    def require_questions_named(self, names: Collection[str]) -> None:
        if unknown := set(names).difference(self.question_names):
            raise InputError(
                f"The test has no question {quoted(sorted(unknown))}. Use the names in the responses."
            )

    def with_sitting(self, **changes: Any) -> "Project":
        """The project with these fields of its current sitting changed."""
        sittings = list(self.sittings)
        sittings[self.current] = replace(self.sitting, **changes)
        return replace(self, sittings=tuple(sittings))

    @cached_property
    def ticks(self) -> QMatrix:
        """Every question by every skill, as the editor shows them."""
        qmatrix = self.sitting.qmatrix or QMatrix((), (), np.zeros((0, 0), bool))
        return qmatrix.select(self.question_names, self.skill_names)

    @cached_property
    def marking(self) -> Marking:
        """The part of the sitting's marking that holds for its present answers."""
        marking, responses = self.sitting.marking, self.sitting.responses
        return in_force(marking, responses) if responses and marking != Marking() else marking

    @cached_property
    def marked(self) -> Responses | None:
        """The answers to every question, scored by the keys as they now stand."""
        return self.read and self._corrected(marked(self.read, self.sitting.marking, keep_all=True))

    @cached_property
    def qmatrix(self) -> QMatrix | None:
        """The questions that count, in the responses' order, by the project's skills."""
        return self.sitting.qmatrix and self.ticks.without(set(self.sitting.marking.left_out))

    @cached_property
    def enrolment(self) -> Enrolment | None:
        """Who is who on the roster, with languages and further columns. Its students are `responses`'s."""
        if self.roster is None or self.read is None:
            return None
        return enrol(self.read, self.roster, self.sitting.pairs)

    def amendments(self, *, over_roster: bool) -> dict[int, Amendment]:
        """Those that found their student, by row."""
        read, amendments = self.sitting.responses, self.sitting.amendments
        if not (read and amendments):
            return {}
        beneath = self.beneath(over_roster=over_roster)
        return adjustments.amendments_by_row(beneath, amendments, over_roster, read.digest)

    def beneath(self, *, over_roster: bool) -> Responses:
        """What amendments of this kind are made to."""
        assert self.sitting.responses
        if not over_roster:
            return self.sitting.responses
        return self.enrolment.responses if self.enrolment else self._amended(over_roster=False)

    def _amended(self, *, over_roster: bool) -> Responses:
        beneath, found = self.beneath(over_roster=over_roster), self.amendments(over_roster=over_roster)
        return adjustments.amended(beneath, tuple(found.items())) if found else beneath

    @cached_property
    def read(self) -> Responses | None:
        """As read, with the corrected IDs, names and classes by which the roster is matched."""
        return self.sitting.responses and self._amended(over_roster=False)

    @cached_property
    def enrolled(self) -> Responses | None:
        """The students of `responses`, with their answers as read."""
        return self.sitting.responses and self._amended(over_roster=True)

    def _placed(self, held: Sequence[_Held]) -> list[tuple[int, _Held]]:
        rows = self.rows_of([each.student for each in held])
        return [(row, each) for row, each in zip(rows, held, strict=True) if row is not None]

    @cached_property
    def statuses(self) -> dict[int, Status]:
        """By row of `responses`."""
        return {
            row: each
            for row, each in self._placed(self.sitting.statuses)
            if self.enrolled and (self.enrolled.absent[row] or not each.until_sat)
        }

    @cached_property
    def corrections(self) -> tuple[tuple[int, Correction], ...]:
        """Those that fit the answers as read, each with its row."""
        return tuple(
            (row, each)
            for row, each in self._placed(self.sitting.corrections)
            if self.enrolled and each.question in self.question_names and not self.enrolled.absent[row]
            if adjustments.cell_in(self.enrolled, row, each.question) == each.was
        )

    @cached_property
    def overrides(self) -> dict[tuple[int, int], Override]:
        """By row and place of the skill, for the students who took part."""
        return {
            (row, self.skill_names.index(each.skill)): each
            for row, each in self._placed(self.sitting.overrides)
            if each.skill in self.skill_names and self.responses and not self.responses.absent[row]
        }

    @cached_property
    def _set_aside(self) -> tuple[int, ...]:
        return tuple(row for row in sorted(self.statuses) if self.enrolled and not self.enrolled.absent[row])

    def _corrected(self, responses: Responses) -> Responses:
        return adjustments.corrected(responses, self.corrections) if self.corrections else responses

    @property
    def _adjustment_notices(self) -> tuple[str, ...]:
        sitting = self.sitting
        used = {each for _, each in (*self.corrections, *self._placed(sitting.statuses))}
        used |= {each for _, each in self._placed(sitting.overrides) if each.skill in self.skill_names}
        amending = [each for over in (False, True) for each in self.amendments(over_roster=over).values()]
        return sitting.adjustment_notices({*used, *amending}, len(self.corrections))

    @cached_property
    def responses(self) -> Responses | None:
        """As they count: marked, with the roster's names and absent students, and every notice."""
        responses = self.enrolled and self._corrected(marked(self.enrolled, self.sitting.marking))
        if responses and self._set_aside:
            responses = adjustments.set_aside(responses, self._set_aside)
        further = self.sitting.qmatrix.notices + self.sitting.pairing_notices if self.sitting.qmatrix else ()
        further += self.prerequisites.notices + stored_sentences(self._adjustment_notices)
        if responses is None or (read := self.sitting.responses) is None:
            return None
        notices = read.notices + gap_notices(read) + responses.notices[len(read.notices) :] + further
        return responses if notices == responses.notices else replace(responses, notices=notices)

    def tag(self, row: int) -> Tag:
        """For a row of `responses`."""
        assert self.enrolled and self.sitting.responses
        return Tag(identity(self.enrolled.students, row), self.sitting.responses.digest, row)

    def rows_of(self, tags: Sequence[Tag]) -> list[int | None]:
        """Each one's row of `responses`, if the student is still there."""
        if not (tags and self.enrolled and self.sitting.responses):
            return [None] * len(tags)
        return placed(tags, self.enrolled.students, self.sitting.responses.digest)

    @cached_property
    def comments(self) -> dict[int, str]:
        """The teacher's comment by row of `responses`, for the students who have one."""
        comments = self.sitting.comments
        rows = self.rows_of([each.student for each in comments])
        return {row: each.text for row, each in zip(rows, comments, strict=True) if row is not None}

    def with_comments(self, texts: Mapping[int, str]) -> "Project":
        """With these comments for these rows of `responses`. An empty one takes the comment away."""
        old = self.sitting.comments
        rows = self.rows_of([each.student for each in old])
        kept = (each for each, row in zip(old, rows, strict=True) if row not in texts)
        new = (comment(self.tag(row), text) for row, text in texts.items() if text.strip())
        return self.with_sitting(comments=(*kept, *new))

    def inputs(self) -> tuple[Responses, QMatrix]:
        """What a fit needs, or a refusal that says what is missing."""
        if self.responses is None:
            raise InputError("There are no answers yet. Open a file of responses first.")
        if self.qmatrix is None:
            raise InputError("The questions have no skills yet. Tick them, or open a Q-matrix first.")
        self.qmatrix.require_skills()
        return self.responses, self.qmatrix

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a fit depends on. Names, descriptions and positions are no part of it."""
        if self.sitting.responses is None or self.qmatrix is None:
            return ""
        place = {name: number for number, name in enumerate(self.skill_names)}
        arrows = sorted((place[before], place[after]) for before, after in self.prerequisites.arrows)
        method = sorted(vars(self.sitting.method).items())
        settings = repr((self.sitting.responses.digest, self.qmatrix.needs.shape, arrows, method))
        settings += "" if self.marking == Marking() else repr(self.marking)
        if self.corrections or self._set_aside:
            cells = sorted((row, each.question, each.answer, each.score) for row, each in self.corrections)
            settings += repr((cells, self._set_aside))
        for each in self.recurring:
            first = self.sittings[each.sitting].diagnosis
            settings += repr((each.question, each.earlier, first and first.model.chances_of(each.earlier)))
        return hashlib.sha256(settings.encode() + self.qmatrix.needs.tobytes()).hexdigest()

    @property
    def stale(self) -> bool:
        """Whether there is a diagnosis whose inputs have changed since."""
        diagnosis = self.sitting.diagnosis
        if diagnosis is None:
            return False
        if diagnosis.fingerprint != self.fingerprint or self.qmatrix is None:
            return True
        # The model knows its skills and questions by name, so others in their places are not the same.
        asked = set(diagnosis.model.qmatrix.questions)
        return diagnosis.skills != self.skill_names or asked != set(self.qmatrix.questions)

    @property
    def settled(self) -> bool:
        """Whether a new fit needs the user's consent: pages have gone home, or others were scored since."""
        diagnosis = self.sitting.diagnosis
        return diagnosis is not None and (self.sitting.frozen or diagnosis.origin is not None)

    def current_diagnosis(self) -> Diagnosis:
        """The diagnosis to report. A stale one is refused."""
        if self.sitting.diagnosis is None:
            raise InputError("There are no results yet. Diagnose the test first.")
        if self.stale:
            raise InputError(
                "The answers, skills or method have changed since these results. Diagnose again."
            )
        diagnosis, students = self.sitting.diagnosis, len(self.inputs()[0].students)
        if len(diagnosis.mastery) == students:
            return diagnosis
        # A roster only ever adds absent students, after the others.
        below = ((0, max(students - len(diagnosis.mastery), 0)), (0, 0))
        return replace(
            diagnosis,
            mastery=np.pad(diagnosis.mastery[:students], below, constant_values=np.nan),
            profiles=np.pad(diagnosis.profiles[:students], below),
        )
