"""A test without its students: what further answers must agree with."""

from dataclasses import dataclass

from cdm_desktop.domain.assessments.responses import AnswerKey, Question, Responses


@dataclass(frozen=True)
class Paper:
    questions: tuple[Question, ...]
    keys: tuple[AnswerKey, ...] = ()
    """The answer keys as they were read, before any change by the office."""

    @classmethod
    def of(cls, responses: Responses) -> "Paper":
        return cls(responses.questions, responses.keys)
