"""Who sat a test, what was asked, and how each did."""

import hashlib
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum, auto
from functools import cached_property
from itertools import compress

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.students.details import Students


@dataclass(frozen=True)
class Question:
    name: str
    points: float = 1.0
    text: str = ""
    """Its wording, where the file has it. A question with neither name nor number is named by its text."""
    places: tuple[tuple[str, int], ...] = ()
    """Its printed number on each form, where a map of forms gave them; 0 on a form that does not ask it."""

    def place_on(self, form: str) -> int:
        return dict(self.places).get(form, 0)


class Gap(IntEnum):
    """Why a cell holds no answer."""

    NONE = 0
    SKIPPED = 1
    """The student left it blank. It is wrong, unless the user chose otherwise."""
    NOT_REACHED = 2
    NOT_GIVEN = 3


class BlankRule(StrEnum):
    """How a test's empty cells were read. Files store a rule by its name."""

    SCATTERED = auto()
    """They are wrong, or not reached where they end the paper."""
    BLOCKS = auto()
    """Those that groups of students share are not given, and the others are as if scattered."""
    DRAW = auto()
    """Those among the questions drawn from a bank are not given, and the others are as if scattered."""
    IRREGULAR = auto()
    """They follow a design too loosely to tell any skipped questions from it, so none was given."""
    UNMARKED = auto()
    """Nothing else is marked wrong, so they are the wrong answers."""
    WRONG = auto()
    """The user said that all are wrong."""
    MISSING = auto()
    """The user said that none was given."""
    OUTDATED = auto()
    """Version 0.1.0 took every empty score as not given, and the user has yet to say whether that stays."""

    @property
    def all_not_given(self) -> bool:
        return self in (BlankRule.IRREGULAR, BlankRule.MISSING)


@dataclass(frozen=True)
class AnswerKey:
    form: str
    """The form that it marks, spelt as in `Students.forms`."""
    answers: tuple[tuple[str, ...], ...]
    """For each question, the labels that earn its points; none where the key is not known."""


@dataclass(frozen=True, eq=False)
class Responses:
    students: Students
    questions: tuple[Question, ...]
    scores: Floats
    """(students, questions), float32: the share of the points earned, NaN where not given."""
    sources: tuple[str, ...] = ()
    """The names of the files read, without their folders."""
    notices: tuple[Notice, ...] = ()
    """What the reading assumed or left out, apart from what `gaps.gap_notices` works out."""
    gaps: Integers | None = None
    """(students, questions), int8: each cell's `Gap`."""
    chosen: Integers | None = None
    """(students, questions): each answer's place in `labels`, -1 for none. None if there are only scores."""
    labels: tuple[str, ...] = ()
    """The letters (in capitals; a double mark is "AC") and the texts that students gave."""
    keys: tuple[AnswerKey, ...] = ()
    from_log: bool = False
    """True if the file had a row per answer, so that a question that nobody answered left no trace."""
    numbered: bool = False
    """True if some students' IDs are just their row numbers, since the file had no ID or name."""
    blanks: BlankRule | None = None
    """None for a data frame, and for answers whose blanks stay as version 0.1.0 read them."""

    @cached_property
    def question_names(self) -> tuple[str, ...]:
        return tuple(question.name for question in self.questions)

    @cached_property
    def absent(self) -> Flags:
        """(students,): whether each gave no answer at all."""
        return np.asarray(np.isnan(self.scores).all(axis=1))

    @cached_property
    def unanswered(self) -> Flags:
        """(questions,): whether nobody answered each. Its blanks may count as wrong all the same."""
        return np.asarray((np.isnan(self.scores) if self.gaps is None else self.gaps != Gap.NONE).all(axis=0))

    @cached_property
    def unfinished(self) -> Flags:
        """(students,): whether each stopped before the end of the paper."""
        if self.gaps is None:
            return np.zeros(len(self.students), bool)
        return np.asarray((self.gaps == Gap.NOT_REACHED).any(axis=1))

    @cached_property
    def digest(self) -> str:
        """Return a hash of the scores, for a diagnosis's fingerprint."""
        return hashlib.sha256(np.ascontiguousarray(self.scores).data).hexdigest()

    @cached_property
    def _forms(self) -> dict[str, Flags]:
        """Return, for each form, who sat it: (students,)."""
        forms = np.array(self.students.forms, object)
        return {form: forms == form for form in dict.fromkeys(self.students.forms)}

    @cached_property
    def identifiable(self) -> Students:
        """Return the students, with no ID where that is only the row's number, which identifies nobody."""
        students = self.students
        if not self.numbered:
            return students
        pairs = zip(students.ids, students.names, strict=True)
        return replace(students, ids=tuple(own if name or not own.isdecimal() else "" for own, name in pairs))

    def answer(self, row: int, question: str) -> str:
        """Return the answer given. It is empty for a blank, and where the file has only scores."""
        code = -1 if self.chosen is None else self.chosen.item(row, self.question_names.index(question))
        return self.labels[code] if code >= 0 else ""

    def cell(self, row: int, question: str) -> str:
        """Return the answer given or, where there is none, the score."""
        return self.answer(row, question) or f"{self.scores[row, self.question_names.index(question)]:g}"

    def answer_counts(self, question: str, form: str) -> dict[str, int]:
        """Return how many students on this form gave each answer."""
        if self.chosen is None or question not in self.question_names:
            return {}
        given = self.chosen[self._forms[form], self.question_names.index(question)]
        counts = np.bincount(given[given >= 0])
        return {self.labels[at]: int(counts[at]) for at in np.flatnonzero(counts)}

    def forms_answering(self, question: str) -> tuple[str, ...]:
        """Return the forms with answers to the question. There are none if the file has only scores."""
        return tuple(form for form in self._forms if self.answer_counts(question, form))

    def key(self, question: str, form: str = "") -> tuple[str, ...]:
        at = self.question_names.index(question)
        return next((key.answers[at] for key in self.keys if key.form == form), ())

    def can_flip(self, question: str) -> bool:
        """Say whether the file says no more of the question than right or wrong."""
        if question not in self.question_names or self.forms_answering(question):
            return False
        scores = self.scores[:, self.question_names.index(question)]
        return not ((scores > 0) & (scores < 1)).any()

    def with_flipped(self, question: str) -> Responses:
        """Return the responses with a question's right and wrong swapped. A blank still earns nothing."""
        at, scores = self.question_names.index(question), self.scores.copy()
        answered = slice(None) if self.gaps is None else self.gaps[:, at] == Gap.NONE
        scores[answered, at] = 1 - scores[answered, at]
        return replace(self, scores=scores)

    def with_key(self, question: str, accepted: tuple[str, ...], form: str = "") -> Responses:
        """Return the responses with just these labels earning the question's points on this form."""
        at = self.question_names.index(question)
        if self.chosen is None or not (self.chosen[:, at] >= 0).any():
            raise InputError(f'The file has no answers to "{question}", only scores. Correct them there.')
        given = self.chosen[:, at]
        marked = (given >= 0) & self._forms.get(form, False)
        scores = self.scores.copy()
        scores[marked, at] = np.array([label in accepted for label in self.labels])[given[marked]]
        keys = {key.form: key.answers for key in self.keys}
        old = keys.get(form, ((),) * len(self.questions))
        keys[form] = (*old[:at], accepted, *old[at + 1 :])
        return replace(self, scores=scores, keys=tuple(AnswerKey(*each) for each in keys.items()))

    def with_questions(self, names: tuple[str, ...]) -> Responses:
        """Return the responses with only these questions, in this order."""
        place = {name: at for at, name in enumerate(self.question_names)}
        kept = [place[name] for name in names]
        return replace(
            self,
            questions=tuple(self.questions[at] for at in kept),
            scores=self.scores.take(kept, axis=1),
            gaps=None if self.gaps is None else self.gaps.take(kept, axis=1),
            chosen=None if self.chosen is None else self.chosen.take(kept, axis=1),
            keys=tuple(AnswerKey(key.form, tuple(key.answers[at] for at in kept)) for key in self.keys),
        )

    def without_rows(self, rows: Integers) -> Responses:
        """Return the responses without these students, and without any answer that only they gave."""
        kept = np.delete(np.arange(len(self.students)), rows)
        chosen, labels = None if self.chosen is None else self.chosen[kept], self.labels
        if chosen is not None:
            keyed = {label for key in self.keys for answers in key.answers for label in answers}
            # The last place stands for no answer, whose code is -1.
            used = np.array([*(label in keyed for label in labels), False])
            used[chosen] = True
            chosen = np.append(used[:-1].cumsum() - 1, -1).astype(chosen.dtype)[chosen]
            labels = tuple(compress(labels, used))
        new_row = np.full(len(self.students), NOBODY)
        new_row[kept] = np.arange(len(kept))
        new_rows = new_row.tolist()
        notices = (notice.renumbered(new_rows) for notice in self.notices)
        return replace(
            self,
            students=self.students.take(kept),
            scores=self.scores[kept],
            gaps=None if self.gaps is None else self.gaps[kept],
            chosen=chosen,
            labels=labels,
            notices=tuple(filter(None, notices)),
        )

    def with_unanswered(self, names: tuple[str, ...]) -> Responses:
        """Return the responses with further questions, which nobody was given."""
        more = ((0, 0), (0, len(names)))
        return replace(
            self,
            questions=self.questions + tuple(map(Question, names)),
            scores=np.pad(self.scores, more, constant_values=np.nan),
            gaps=None if self.gaps is None else np.pad(self.gaps, more, constant_values=Gap.NOT_GIVEN),
            chosen=None if self.chosen is None else np.pad(self.chosen, more, constant_values=-1),
            keys=tuple(AnswerKey(key.form, key.answers + ((),) * len(names)) for key in self.keys),
        )
