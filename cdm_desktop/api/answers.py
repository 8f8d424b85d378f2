"""A script's answers, from a frame or from files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.formats import QuestionFormats
from cdm_desktop.domain.assessments.options import formats_of
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.students.details import Students
from cdm_desktop.importing.files.code_pages import Decoded
from cdm_desktop.importing.frames import frame_scores
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.stated_choices import File
from cdm_desktop.reports.notices import sentences


class Answers(NamedTuple):
    scores: Floats
    questions: tuple[str, ...]
    rows: pd.Index
    columns: pd.Index
    """The questions as the caller labelled them, which need not be text."""
    formats: QuestionFormats
    notices: tuple[str, ...] = ()
    read: Responses | None = None
    """From files, with the letters, forms and gaps that a frame lacks."""

    def telling(self, decoded: Sequence[Decoded]) -> Answers:
        """Return the answers with a notice of each file that was not Unicode."""
        return self._replace(notices=(*(each.naming("encoding=name") for each in decoded), *self.notices))

    def responses(self) -> Responses:
        if self.read:
            return self.read
        questions = tuple(map(Question, self.questions, self.formats.points.tolist(), strict=True))
        return Responses(Students.of_ids(self.rows), questions, self.scores)


def frame_answers(frame: pd.DataFrame, choices: Choices) -> Answers:
    if choices != Choices():
        raise InputError(
            "Arguments such as key and blanks say how files are read. Leave them out for a DataFrame."
        )
    return Answers(*frame_scores(frame), frame.index, frame.columns, QuestionFormats.plain(frame.shape[1]))


def read_answers(read: Responses, notices: Sequence[Notice]) -> Answers:
    rows, names = pd.Index(read.students.ids, name="student"), read.question_names
    told = tuple(sentences(notices, read.students))
    return Answers(read.scores, names, rows, pd.Index(names), formats_of(read, {}), told, read)


def file_paths(responses: File | Sequence[File]) -> list[Path]:
    files = responses if isinstance(responses, list | tuple) else [responses]
    return [file_path(file, "responses") for file in files]


def file_path(file: object, what: str) -> Path:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"{what}: give a DataFrame or the path of a file, not a {type(file).__name__}.")
    return Path(file)
