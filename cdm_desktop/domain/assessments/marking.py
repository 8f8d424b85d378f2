"""The user's changes to how a test is marked. They lie over the answers, and outlast a re-reading."""

from dataclasses import dataclass, replace
from itertools import compress, islice

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.errors import quoted
from cdm_desktop.domain.notices import stored_sentences

STUDENTS_SEEN = 40
SHARE_UNCHANGED = 0.75


@dataclass(frozen=True, order=True)
class KeyChange:
    question: str
    form: str
    accepted: tuple[str, ...]
    was: tuple[str, ...]
    """The file's own key. A file with another has been corrected since, or is of another test."""

    def fits(self, responses: Responses) -> bool:
        answered = self.form in responses.forms_answering(self.question)
        return answered and set(responses.key(self.question, self.form)) in ({*self.was}, {*self.accepted})


@dataclass(frozen=True, order=True)
class Flip:
    """A question whose right and wrong change places."""

    question: str
    seen: tuple[tuple[str, bool], ...]
    """A few students' IDs, and whether the file had each right. A corrected file is not flipped again."""

    @classmethod
    def of(cls, responses: Responses, question: str) -> "Flip":
        return cls(question, tuple(islice(_rights(responses, question).items(), STUDENTS_SEEN)))

    def fits(self, responses: Responses) -> bool:
        if not responses.can_flip(self.question):
            return False
        rights = _rights(responses, self.question)
        agreed = [rights[student] == right for student, right in self.seen if student in rights]
        return sum(agreed) >= SHARE_UNCHANGED * len(agreed)


def _rights(responses: Responses, question: str) -> dict[str, bool]:
    at = responses.question_names.index(question)
    scores = responses.scores[:, at]
    answered = ~np.isnan(scores) if responses.gaps is None else responses.gaps[:, at] == Gap.NONE
    return dict(compress(zip(responses.students.ids, (scores == 1).tolist(), strict=True), answered.tolist()))


@dataclass(frozen=True)
class Marking:
    left_out: tuple[str, ...] = ()
    keys: tuple[KeyChange, ...] = ()
    flips: tuple[Flip, ...] = ()

    @property
    def flipped(self) -> tuple[str, ...]:
        return tuple(flip.question for flip in self.flips)

    @property
    def notices(self) -> tuple[str, ...]:
        sentences = [
            f'The key of "{key.question}"{f" on form {key.form}" if key.form else ""} was changed to '
            f"{' or '.join(key.accepted)}."
            for key in self.keys
        ]
        for what, names in (
            ("Right and wrong were swapped", self.flipped),
            ("Left out by choice", self.left_out),
        ):
            if names:
                sentences.append(f"{what}: {quoted(names, len(names))}.")
        return tuple(sentences)


@remember(latest=2)
def in_force(marking: Marking, responses: Responses) -> Marking:
    """Without the changes that do not fit these answers."""
    return Marking(
        tuple(name for name in marking.left_out if name in responses.question_names),
        tuple(key for key in marking.keys if key.fits(responses)),
        tuple(flip for flip in marking.flips if flip.fits(responses)),
    )


def marked(responses: Responses, marking: Marking, *, keep_all: bool = False) -> Responses:
    """With the changed scores and a notice of each change. `keep_all` keeps the questions left out."""
    return responses if marking == Marking() else _marked(responses, marking, keep_all)


@remember(latest=3)
def _marked(responses: Responses, wanted: Marking, keep_all: bool) -> Responses:
    """Cached, since every edit makes a new project with the same answers."""
    marking = in_force(wanted, responses)
    lapsed = [key.question for key in wanted.keys if key not in marking.keys]
    lapsed += [name for name in wanted.flipped if name not in marking.flipped]
    notices = responses.notices + stored_sentences(marking.notices)
    if lapsed:
        notices += stored_sentences(
            [f"The change of key for {quoted(dict.fromkeys(lapsed))} does not fit these answers: not used."]
        )
    for key in marking.keys:
        responses = responses.with_key(key.question, key.accepted, key.form)
    for name in marking.flipped:
        responses = responses.with_flipped(name)
    if marking.left_out and not keep_all:
        kept = tuple(name for name in responses.question_names if name not in marking.left_out)
        responses = responses.with_questions(kept)
    return replace(responses, notices=notices)
