"""The user's changes to how a test is marked. They lie over the answers, and outlast a re-reading."""

from dataclasses import dataclass, replace
from functools import lru_cache

from cdm_desktop.domain.errors import quoted
from cdm_desktop.domain.responses import Responses


@dataclass(frozen=True, order=True)
class KeyChange:
    question: str
    form: str
    accepted: tuple[str, ...]


@dataclass(frozen=True)
class Marking:
    left_out: tuple[str, ...] = ()
    keys: tuple[KeyChange, ...] = ()
    flipped: tuple[str, ...] = ()
    """The questions whose right and wrong change places."""

    def applying_to(self, responses: Responses) -> "Marking":
        """Without the changes that these answers give no hold for."""
        return Marking(
            tuple(name for name in self.left_out if name in responses.question_names),
            tuple(key for key in self.keys if key.form in responses.forms_answering(key.question)),
            tuple(name for name in self.flipped if responses.can_flip(name)),
        )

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


def marked(responses: Responses, marking: Marking, *, keep_all: bool = False) -> Responses:
    """With the changed scores and a notice of each change. `keep_all` keeps the questions left out."""
    return responses if marking == Marking() else _marked(responses, marking, keep_all)


@lru_cache(maxsize=3)
def _marked(responses: Responses, wanted: Marking, keep_all: bool) -> Responses:
    """Cached, since every edit makes a new project with the same answers."""
    marking = wanted.applying_to(responses)
    lapsed = [key.question for key in wanted.keys if key not in marking.keys]
    lapsed += [name for name in wanted.flipped if name not in marking.flipped]
    notices = responses.notices + marking.notices
    if lapsed:
        notices += (
            f"The change of key for {quoted(dict.fromkeys(lapsed))} does not fit these answers: not used.",
        )
    for key in marking.keys:
        responses = responses.with_key(key.question, key.accepted, key.form)
    for name in marking.flipped:
        responses = responses.with_flipped(name)
    if marking.left_out and not keep_all:
        kept = tuple(name for name in responses.question_names if name not in marking.left_out)
        responses = responses.with_questions(kept)
    return replace(responses, notices=notices)
