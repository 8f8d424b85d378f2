"""What the commands share: refusals, a progress bar and the closing lines."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cdm_desktop.cli.remedies import notice_line, refusal_text
from cdm_desktop.domain.errors import InputError, counted
from cdm_desktop.domain.task import Progress, Task, TimeLeft

if TYPE_CHECKING:
    from cdm_desktop.domain.assessments.view import AssessmentView
    from cdm_desktop.jobs.check import Checks


def print_any_name() -> None:
    """Write UTF-8 to files and pipes, and an escape for any character that a terminal cannot show.

    Windows would otherwise give a file its code page, which holds one or two scripts.
    """
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def tell_results(
    verb: str, test: AssessmentView, checks: Checks | None, out: Path, *, with_summary: bool = True
) -> None:
    from cdm_desktop.analysis.cautions import assessment_cautions
    from cdm_desktop.analysis.fit import UNSETTLED
    from cdm_desktop.analysis.notices import assessment_notices
    from cdm_desktop.jobs.unchecked import Unchecked

    answers, _ = test.inputs()
    notices = (notice_line(each, answers.students) for each in assessment_notices(test))
    for line in (*notices, *assessment_cautions(test)):
        click.echo(line)
    if not test.current_diagnosis().converged:
        click.echo(UNSETTLED)
    if isinstance(checks, Unchecked):
        for reason in checks.left_out:
            click.echo(reason, err=True)
    elif checks and not with_summary:
        for reason in checks.left_out:
            click.echo(reason)
    elif checks and checks.left_out:
        click.echo('Not every check could be made in full: see "not_checked" in summary.json.')
    for finding in checks.findings if checks else ():
        click.echo(f"Finding: {finding.text} {finding.evidence}")
    students, skills = counted(len(answers.students), "student"), counted(len(test.skills), "skill")
    click.echo(f"{verb} {students} on {skills}. The results are in {out}.")


def tell_of_outdated_blanks(test: AssessmentView) -> None:
    from cdm_desktop.domain.assessments.outdated_blanks import outdated_notices

    for notice in outdated_notices(responses := test.assessment.require_responses()):
        click.echo(notice_line(notice, responses.students))


def tell_of_kept(kept: Iterable[Path]) -> None:
    for path in kept:
        click.echo(f"An earlier file may hold later work, so it is kept unchanged as {path}.")


class Refusal(click.ClickException):
    exit_code = 2


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Refusal(refusal_text(error)) from None


@contextmanager
def progress_bar() -> Iterator[Task]:
    """Drawn on a terminal only, and cleared at the end, so that a refusal stands alone."""
    from tqdm import tqdm

    time_left = TimeLeft()
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(total=1, bar_format=layout, leave=False, disable=None, miniters=0) as bar:

        def show(progress: Progress) -> None:
            fit = progress.log_likelihood
            bar.set_description_str(progress.step, refresh=False)
            parts = [time_left(progress), "" if fit is None else f"log-likelihood {fit:,.1f}"]
            bar.set_postfix_str(", ".join(filter(None, parts)), refresh=False)
            bar.update(min(progress.share_done, 1) - bar.n)

        yield Task(show)
