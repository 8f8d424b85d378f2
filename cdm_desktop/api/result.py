"""A diagnosis as a script reads it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Unpack

import numpy as np
import pandas as pd

from cdm_desktop.analysis.cautions import cautions
from cdm_desktop.analysis.notices import assessment_notices
from cdm_desktop.analysis.parameters import profile_chances, question_cells
from cdm_desktop.analysis.quality.section import Section
from cdm_desktop.analysis.questions import cell_errors, guess_and_slip
from cdm_desktop.analysis.states import USUAL, State, judge_diagnosis
from cdm_desktop.api.answers import (
    Answers,
    file_path,
    file_paths,
    frame_answers,
    read_answers,
)
from cdm_desktop.api.remedies import naming_arguments
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.assessments.marking import Marking, QuestionMarking
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project, with_answers, with_diagnosis
from cdm_desktop.domain.edits.question_edits import with_options, with_qmatrix
from cdm_desktop.domain.edits.skill_edits import with_prerequisites, with_skills
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.code_pages import decoding
from cdm_desktop.importing.responses.known_paper import paper_places
from cdm_desktop.importing.responses.stated_choices import File, ReadingOptions, stated_choices
from cdm_desktop.jobs.borrow import read_for, save_model, with_model
from cdm_desktop.jobs.check import Checks, check_assessment, compare_methods, sensitivity
from cdm_desktop.jobs.diagnose import predict_scores
from cdm_desktop.jobs.simulate import simulate_fitted
from cdm_desktop.jobs.workers import Workers


@dataclass(frozen=True, eq=False)
class Result:
    """A diagnosis, as data frames."""

    _diagnosis: Diagnosis = field(repr=False)
    _answers: Answers = field(repr=False)
    _skills: pd.Index = field(repr=False)
    _qmatrix: QMatrix = field(repr=False)
    _prerequisites: Prerequisites = field(repr=False)
    _cores: int | None = field(repr=False)
    _scored_by: SharedModel | None = field(default=None, repr=False)

    @cached_property
    def mastery(self) -> pd.DataFrame:
        """Students by skills: the probability of mastery, NaN for a student with no answer."""
        return pd.DataFrame(self._diagnosis.mastery, self._answers.rows, self._skills, copy=True)

    @cached_property
    def states(self) -> pd.DataFrame:
        """Students by skills: "secure", "not_sure", "needs_practice" or "not_assessed", as in states.csv."""
        criteria = self._scored_by.criteria if self._scored_by else USUAL
        judged = judge_diagnosis(
            self._diagnosis,
            self._answers.responses(),
            self._qmatrix.needs,
            self._answers.formats.floors,
            criteria,
        )
        codes = np.array([state.code for state in State], object)
        return pd.DataFrame(codes[judged.states], self._answers.rows, self._skills)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """Students by skills: the most probable whole profile, 0 or 1; NaN for a student with no answer."""
        profiles, absent = self._diagnosis.profiles.astype(int), np.isnan(self._diagnosis.mastery)
        values = np.where(absent, np.nan, profiles) if absent.any() else profiles
        return pd.DataFrame(values, self._answers.rows, self._skills, copy=False)

    @property
    def notices(self) -> list[str]:
        """Sentences on what the reading of the files assumed or left out."""
        return list(self._answers.notices)

    @property
    def log_likelihood(self) -> float:
        return self._diagnosis.log_likelihood

    @property
    def converged(self) -> bool:
        return self._diagnosis.converged

    @cached_property
    def cautions(self) -> list[str]:
        """Sentences on where the data can say little, each with its remedy."""
        return cautions(
            self._answers.scores, self._qmatrix, self._diagnosis.mastery, fitted_to=self._diagnosis.fitted_to
        )

    @property
    def parameters(self) -> int | None:
        """How many were free. None, as are `aic` and `bic`, for a method whose priors hold them."""
        return self._diagnosis.parameters

    @property
    def aic(self) -> float | None:
        return self._diagnosis.aic

    @property
    def bic(self) -> float | None:
        return self._diagnosis.bic

    @cached_property
    def items(self) -> pd.DataFrame:
        """Each question's guess, slip and their standard errors: NaN if undetermined, or not by `ml`."""
        values = guess_and_slip(self._diagnosis, self._errors, self._answers.questions)
        return pd.DataFrame(values, self._answers.columns, ["guess", "slip", "guess_se", "slip_se"])

    @cached_property
    def success(self) -> pd.DataFrame:
        """A row for each question and each set of its skills `mastered`: the chance, and its error."""
        questions, skills = self._answers.columns.tolist(), self._skills.tolist()
        rows = [
            (questions[at], tuple(skills[k] for k in held), self.model.success[cell], self._errors[cell])
            for at, held, cell in question_cells(self.model, self._answers.questions, self._diagnosis.skills)
        ]
        return pd.DataFrame(rows, columns=["item", "mastered", "success", "se"])

    @cached_property
    def structure(self) -> pd.Series:
        """The probability of each profile, indexed by a level of 0 or 1 for each skill."""
        profiles, chances = profile_chances(self.model, self._diagnosis.skills)
        index = pd.MultiIndex.from_arrays(list(profiles.T.astype(int)), names=self._skills.tolist())
        return pd.Series(chances, index, name="probability")

    @cached_property
    def _errors(self) -> Floats:
        return cell_errors(self._diagnosis, self._answers.scores, self._answers.questions, Task())

    @property
    def model(self) -> FittedModel:
        return self._diagnosis.model

    @property
    def checks(self) -> dict[str, float | list[float]]:
        """The figures of summary.json. The test is checked when first asked about."""
        return dict(self._checks.figures)

    @property
    def findings(self) -> list[dict[str, str]]:
        """Each with its `kind`, `subject`, `text` and `evidence`, as in summary.json."""
        return [finding.record for finding in self._checks.findings]

    @property
    def not_checked(self) -> list[str]:
        """Sentences on the checks that the data cannot support."""
        return list(self._checks.left_out)

    def compare(self) -> pd.DataFrame:
        """A row for each method, fitted afresh. `attrs["sentence"]` sums it up."""
        return _frame(compare_methods(self._test, warm_workers(self._cores)))

    def sensitivity(
        self, question: object = None, arrow: tuple[object, object] | None = None
    ) -> pd.DataFrame:
        """The verdicts that change without this question or arrow; given neither, under other priors."""
        name = None if question is None else str(question)
        ends = None if arrow is None else (str(arrow[0]), str(arrow[1]))
        return _frame(sensitivity(self._test, warm_workers(self._cores), question=name, arrow=ends))

    @cached_property
    def _checks(self) -> Checks:
        return check_assessment(self._test, warm_workers(self._cores))

    @cached_property
    def _test(self) -> AssessmentView:
        test = with_skills(new_project(), [*map(Skill, self._qmatrix.skills)]).changed(
            method=self._diagnosis.method
        )
        test = with_qmatrix(with_prerequisites(test, self._prerequisites), self._qmatrix)
        options = dict(zip(self._answers.questions, self._answers.formats.options.tolist(), strict=True))
        test = with_options(with_answers(test, self._answers.responses()), options)
        return with_diagnosis(test, self._diagnosis)

    def predict(self) -> pd.DataFrame:
        """Students by questions: the chance of a right answer, for questions not given too."""
        scores, questions, rows, columns, *_ = self._answers
        return pd.DataFrame(
            predict_scores(self.model, scores, questions, warm_workers(None)), rows, columns, copy=False
        )

    def score(
        self, responses: File | Sequence[File] | pd.DataFrame, **reading: Unpack[ReadingOptions]
    ) -> Result:
        """A diagnosis of further students by the same fitted model. See `Model.score`."""
        return scored_result(self._shared, self._skills, responses, reading)

    def save_model(self, path: File) -> None:
        """Writes the fitted model, with no student's data, for `load_model`, `cdm score` or the window."""
        save_model(self._shared, file_path(path, "path"))

    @cached_property
    def _shared(self) -> SharedModel:
        return self._scored_by or SharedModel.of(self._test)

    def simulate(self, students: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
        """New students drawn from the fitted model: their answers, and their true profiles."""
        drawn = simulate_fitted(self.model, self._answers.questions, self._diagnosis.skills, students, seed)
        return cohort_frames(*drawn, self._answers.columns, self._skills)


def scored_result(
    model: SharedModel,
    skills: pd.Index,
    responses: File | Sequence[File] | pd.DataFrame,
    reading: ReadingOptions,
    encoding: str | None = None,
) -> Result:
    choices = stated_choices(**reading)
    if isinstance(responses, pd.DataFrame):
        test, answers = _scored_frame(model, frame_answers(responses, choices))
    else:
        with naming_arguments(), decoding(encoding) as decoded:
            test = with_model(new_project(), model, read_for(model, file_paths(responses), None, choices))
        answers = read_answers(test.inputs()[0], assessment_notices(test))._replace(formats=test.formats)
        answers = answers.telling(decoded)
    diagnosis, qmatrix = test.current_diagnosis(), test.inputs()[1]
    return Result(diagnosis, answers, skills, qmatrix, model.prerequisites, None, model)


def _scored_frame(model: SharedModel, given: Answers) -> tuple[AssessmentView, Answers]:
    """A frame holds shares as they count, so it takes the model's points and none of its keys."""
    read, paper = given.responses(), Paper(model.paper.questions)
    places = paper_places(read.questions, paper)
    points = [1.0 if at is None else paper.questions[at].points for at in places]
    read = replace(read, questions=tuple(map(Question, given.questions, points, strict=True)))
    left_out = Marking.of((name, QuestionMarking(left_out=True)) for name in model.marking.left_out)
    test = with_model(new_project(), replace(model, paper=paper, marking=left_out), read)
    counting = test.inputs()[0]
    column = {paper.questions[at].name: own for own, at in enumerate(places) if at is not None}
    labels = given.columns[[column[name] for name in counting.question_names]]
    return test, Answers(
        counting.scores, counting.question_names, given.rows, labels, test.formats, (), counting
    )


def cohort_frames(
    answers: Floats, profiles: Flags, questions: pd.Index, skills: pd.Index
) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = pd.RangeIndex(len(answers), name="student")
    return pd.DataFrame(answers, rows, questions), pd.DataFrame(profiles.astype(int), rows, skills)


@cache
def warm_workers(count: int | None) -> Workers:
    return Workers(count, processes=count is not None)


def _frame(section: Section) -> pd.DataFrame:
    frame = pd.DataFrame(list(section.rows), columns=list(section.headings))
    frame.attrs = {"sentence": section.sentence, "statistics": dict(section.statistics)}
    return frame
