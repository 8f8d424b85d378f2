"""`cdm diagnose` and `cdm add-test`: reading a test's files, and fitting a model to them."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from cdm_desktop.cli.options import DATE, PATH, class_list_options, input_files, reading_options, together
from cdm_desktop.cli.terminal import Refusal, progress_bar, refusing, tell_of_kept, tell_results
from cdm_desktop.domain.results.method import METHODS, MODELS, Method
from cdm_desktop.domain.task import Task

if TYPE_CHECKING:
    from cdm_desktop.domain.assessments.view import AssessmentView
    from cdm_desktop.importing.responses.stated_choices import ReadingOptions
    from cdm_desktop.jobs.check import Checks

_shared_options = together(
    click.option("--qmatrix-sheet", metavar="NAME", help="The Q-matrix's sheet, where several fit."),
    click.option("--subject", metavar="TEXT", default="", help="Such as Mathematics."),
    click.option(
        "--prerequisites", type=PATH, metavar="FILE", help='Arrows, in the columns "from" and "to".'
    ),
    class_list_options,
    reading_options,
    click.option(
        "--options",
        type=click.IntRange(min=2),
        metavar="N",
        help="How many choices each question has, where the file has only its scores.",
    ),
    click.option(
        "--method", metavar="|".join(METHODS), default=Method.name, show_default=True, help="How to fit."
    ),
    click.option("--model", metavar="|".join(MODELS), help=f"For ml.  [default: {Method('ml').rule}]"),
    click.option("--strict-prerequisites", is_flag=True, help="For ml: no skill without its prerequisites."),
    click.option("--workers", type=click.IntRange(min=1), metavar="N", help="How many cores to use."),
    click.option(
        "--seed", type=click.IntRange(min=0), metavar="N", default=Method.seed, help="For random choices."
    ),
    click.option("--no-checks", is_flag=True, help="Leave out the checks of the test, and their findings."),
)
_QMATRIX_HELP = "Which skills each question needs."


@dataclass(frozen=True)
class _Request:
    """The arguments that the two commands share."""

    responses: tuple[Path, ...]
    qmatrix: Path | None
    qmatrix_sheet: str | None
    prerequisites: Path | None
    roster: Path | None
    classes: Literal["list", "sheet"] | None
    reading: ReadingOptions
    options: int | None
    method: str
    model: str | None
    strict_prerequisites: bool
    workers: int | None
    seed: int
    no_checks: bool

    @property
    def chosen_method(self) -> Method:
        return Method(self.method, self.model, self.strict_prerequisites, self.seed)

    def diagnosed(
        self,
        test: AssessmentView,
        task: Task,
        load_arrows: Callable[[AssessmentView, Path], AssessmentView],
    ) -> tuple[AssessmentView, Checks]:
        """Return the test with the files read into it and diagnosed, and its checks."""
        from cdm_desktop.domain.edits.question_edits import with_options
        from cdm_desktop.importing.responses.stated_choices import stated_choices
        from cdm_desktop.jobs import load
        from cdm_desktop.jobs.diagnose import diagnose
        from cdm_desktop.jobs.unchecked import Unchecked, attempt_checks
        from cdm_desktop.jobs.workers import Workers

        choices = stated_choices(**self.reading)
        test = test.changed(method=self.chosen_method, class_source=self.classes)
        # The list comes first, so that nobody is matched against the list that it follows.
        if self.roster:
            test = load.load_roster(test, self.roster)
        if self.qmatrix:
            responses, blueprint = load.read_together(
                self.responses, self.qmatrix, choices, self.qmatrix_sheet, task.part(0, 0.4)
            )
            test = load.with_blueprint(load.with_responses(test, responses), blueprint)
        if self.options:
            unknown = test.formats.without_options(test.inputs()[0].question_names)
            test = with_options(test, dict.fromkeys(unknown, self.options))
        if self.prerequisites:
            test = load_arrows(test, self.prerequisites)
        with Workers(self.workers) as pool:
            test = diagnose(test, pool, task.part(0.4, 0.8))
            return test, Unchecked() if self.no_checks else attempt_checks(test, pool, task.part(0.8, 1))


@click.command()
@click.argument("responses", nargs=-1, type=PATH)
@click.option("--qmatrix", type=PATH, metavar="FILE", help=_QMATRIX_HELP)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder for the results.")
@click.option("--title", metavar="TEXT", help="The test's title.")
@click.option(
    "--date", type=DATE, metavar="YYYY-MM-DD", help="The day on which it was sat.  [default: today]"
)
@_shared_options
@click.option("--sample", is_flag=True, help="Diagnose the simulated sample in place of your own files.")
def diagnose(
    out: Path, title: str | None, date: datetime.datetime | None, subject: str, sample: bool, **shared: Any
) -> None:
    """Diagnose a test from RESPONSES: tables of scores or letters, or a platform's exports."""
    request = _Request(**shared)
    with refusing():
        _ = request.chosen_method  # refused before the slow imports
    if sample and (request.responses or request.qmatrix):
        raise Refusal("--sample brings its own files. Leave out either it, or RESPONSES and --qmatrix.")
    if not sample and not (request.responses and request.qmatrix):
        raise Refusal("Give a file of responses and --qmatrix FILE, or try --sample.")

    from cdm_desktop.domain.edits.assessment_edits import describe_assessment, new_project
    from cdm_desktop.jobs import load
    from cdm_desktop.jobs.export import export_all, require_room_for_all

    with refusing(), progress_bar() as task:
        require_room_for_all(out, task, input_files())
        test = load.sample_project() if sample else new_project()
        test = describe_assessment(test, title or test.assessment.title, subject)
        test = test.changed(date=date.date()) if date else test
        test, checks = request.diagnosed(test, task.part(0, 0.75), load.load_prerequisites)
        kept = export_all(test, out, task.part(0.75, 1), checks, input_files())
    tell_of_kept(kept)
    tell_results("Diagnosed", test, None if request.no_checks else checks, out)


@click.command()
@click.argument("path", metavar="PROJECT", type=PATH)
@click.argument("responses", nargs=-1, required=True, type=PATH)
@click.option("--qmatrix", type=PATH, metavar="FILE", required=True, help=_QMATRIX_HELP)
@click.option("--title", metavar="TEXT", required=True, help="A title that no other test of the project has.")
@click.option("--date", type=DATE, metavar="YYYY-MM-DD", required=True, help="The day on which it was sat.")
@_shared_options
def add_test(path: Path, title: str, date: datetime.datetime, subject: str, **shared: Any) -> None:
    """Add a test to a PROJECT, diagnose it and save. A --roster is the class list from its date on."""
    from cdm_desktop.jobs import year
    from cdm_desktop.jobs.files import open_project, save_project
    from cdm_desktop.storage.claims import Claim

    request = _Request(**shared)
    with refusing(), progress_bar() as task, Claim(path):
        test = year.add_test(open_project(path, task.part(0, 0.1)).project, title, date.date(), subject)
        test, checks = request.diagnosed(test, task.part(0.1, 0.9), year.add_prerequisites)
        save_project(test, path, task.part(0.9, 1))
    tell_results("Diagnosed", test, None if request.no_checks else checks, path, with_summary=False)
