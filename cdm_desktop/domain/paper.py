"""A test without its students: what further answers must agree with."""

from dataclasses import dataclass

from cdm_desktop.domain.responses import Key, Question, Responses


@dataclass(frozen=True)
class Paper:
    questions: tuple[Question, ...]
    keys: tuple[Key, ...] = ()
    """As read, before any change by the office."""

    @classmethod
    def of(cls, responses: Responses) -> "Paper":
        return cls(responses.questions, responses.keys)
