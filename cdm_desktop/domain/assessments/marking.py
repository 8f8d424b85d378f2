"""Staff's changes to how questions are marked. They lie over the answers, and outlast a new reading."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.students.details import Register

STUDENTS_SEEN = 40
SHARE_UNCHANGED = 0.75


@dataclass(frozen=True, order=True)
class KeyChange:
    form: str
    accepted: tuple[str, ...]
    was: tuple[str, ...]
    """The file's own key. A file with another has been corrected since, or is of another test."""

    def fits(self, responses: Responses, question: str) -> bool:
        answered = self.form in responses.forms_answering(question)
        return answered and set(responses.key(question, self.form)) in ({*self.was}, {*self.accepted})


@dataclass(frozen=True)
class Flip:
    """Says that a question's right and wrong change places."""

    seen: tuple[tuple[StudentKey, bool], ...] = ()
    """Whether the file had each of a few students right, so that a corrected file is not flipped again."""

    @classmethod
    def of(cls, responses: Responses, papers: Register, question: str) -> Flip:
        scores = _answered_scores(responses, question)
        rows = np.flatnonzero(~np.isnan(scores))[:STUDENTS_SEEN].tolist()
        return cls(tuple((papers.key(row), bool(scores[row] == 1)) for row in rows))

    def fits(self, responses: Responses, papers: Register, question: str) -> bool:
        if not responses.can_flip(question):
            return False
        scores, rows = _answered_scores(responses, question), papers.rows([key for key, _ in self.seen])
        agreed = [
            (scores[row] == 1) == right
            for row, (_, right) in zip(rows, self.seen, strict=True)
            if row != NOBODY and not np.isnan(scores[row])
        ]
        return sum(agreed) >= SHARE_UNCHANGED * len(agreed)


def _answered_scores(responses: Responses, question: str) -> np.ndarray:
    """Return the question's scores (students,), with NaN for a blank even where that counts as wrong."""
    at = responses.question_names.index(question)
    scores = responses.scores[:, at]
    return scores if responses.gaps is None else np.where(responses.gaps[:, at] == Gap.NONE, scores, np.nan)


@dataclass(frozen=True)
class QuestionMarking:
    left_out: bool = False
    key_changes: tuple[KeyChange, ...] = ()
    """At most one for each form."""
    flip: Flip | None = None


@dataclass(frozen=True)
class Marking:
    """The questions of one paper whose marking was changed, each with its name, in order of name."""

    questions: tuple[tuple[str, QuestionMarking], ...] = ()

    @classmethod
    def of(cls, questions: Iterable[tuple[str, QuestionMarking]]) -> Marking:
        changed = (each for each in questions if each[1] != QuestionMarking())
        return cls(tuple(sorted(changed, key=lambda each: each[0])))

    @property
    def left_out(self) -> tuple[str, ...]:
        return tuple(name for name, each in self.questions if each.left_out)

    @property
    def flipped(self) -> tuple[str, ...]:
        return tuple(name for name, each in self.questions if each.flip)

    @property
    def key_changes(self) -> list[tuple[str, KeyChange]]:
        return [(name, change) for name, each in self.questions for change in each.key_changes]

    def fitting(self, responses: Responses, papers: Register) -> Marking:
        """Return the changes that hold for these answers."""

        def kept(name: str, each: QuestionMarking) -> QuestionMarking:
            changes = tuple(change for change in each.key_changes if change.fits(responses, name))
            flip = each.flip if each.flip and each.flip.fits(responses, papers, name) else None
            return replace(each, key_changes=changes, flip=flip)

        return Marking.of((name, kept(name, each)) for name, each in self.questions)
