"""`cdm score`, `cdm add` and `cdm export-model`: a model that is already fitted."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cdm_desktop.cli.options import PATH, class_list_options, input_files, reading_options, test_option
from cdm_desktop.cli.remedies import notice_line
from cdm_desktop.cli.terminal import progress_bar, refusing, tell_of_kept, tell_results
from cdm_desktop.domain.errors import counted

if TYPE_CHECKING:
    from cdm_desktop.importing.responses.stated_choices import ReadingOptions


@click.command()
@click.argument("path", metavar="MODEL_OR_PROJECT", type=PATH)
@click.argument("responses", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder for the results.")
@test_option("For a project: the test whose model is used.")
@class_list_options
@reading_options
@click.option("--no-checks", is_flag=True, help="Leave out the checks of the test, and their findings.")
def score(
    path: Path,
    responses: tuple[Path, ...],
    out: Path,
    title: str | None,
    roster: Path | None,
    classes: str | None,
    no_checks: bool,
    reading: ReadingOptions,
) -> None:
    """Score RESPONSES with a model that is already fitted. Writes the same files as diagnose."""
    from cdm_desktop.domain.edits.assessment_edits import new_project
    from cdm_desktop.importing.responses.stated_choices import stated_choices
    from cdm_desktop.jobs import borrow, load
    from cdm_desktop.jobs.export import export_all, require_room_for_all
    from cdm_desktop.jobs.unchecked import Unchecked, attempt_checks
    from cdm_desktop.jobs.workers import Workers

    with refusing(), progress_bar() as task:
        require_room_for_all(out, task, input_files())
        choices, model = stated_choices(**reading), borrow.open_model(path, task.part(0, 0.1), title)
        test = new_project().changed(class_source=classes)
        test = load.load_roster(test, roster) if roster else test
        read = borrow.read_for(model, responses, task.part(0.1, 0.5), choices)
        test = borrow.with_model(test, model, read, task.part(0.5, 0.6))
        with Workers(1) as pool:
            checks = Unchecked() if no_checks else attempt_checks(test, pool, task.part(0.6, 0.75))
        kept = export_all(test, out, task.part(0.75, 1), checks, input_files())
    tell_of_kept(kept)
    tell_results("Scored", test, None if no_checks else checks, out)


@click.command()
@click.argument("path", metavar="PROJECT", type=PATH)
@click.argument("responses", nargs=-1, required=True, type=PATH)
@test_option()
@reading_options
def add(path: Path, responses: tuple[Path, ...], title: str | None, reading: ReadingOptions) -> None:
    """Add late students to a diagnosed PROJECT, and save it. Nobody else's result moves."""
    from cdm_desktop.analysis.notices import assessment_notices
    from cdm_desktop.importing.responses.stated_choices import stated_choices
    from cdm_desktop.jobs.files import open_project, save_project
    from cdm_desktop.jobs.late import add_late_students
    from cdm_desktop.jobs.year import titled
    from cdm_desktop.storage.claims import Claim

    with refusing(), progress_bar() as task, Claim(path):
        opened = open_project(path, task.part(0, 0.2))
        before = titled(opened, title)
        after = add_late_students(before, responses, task.part(0.2, 0.8), stated_choices(**reading))
        save_project(after.at(opened.key), path, task.part(0.8, 1))

    old, new = before.inputs()[0], after.inputs()[0]
    said = {notice_line(each, old.students) for each in assessment_notices(before)}
    for line in (notice_line(each, new.students) for each in assessment_notices(after)):
        if line not in said:
            click.echo(line)
    more = counted(int((~new.absent).sum() - (~old.absent).sum()), "late student")
    click.echo(f"Scored {more}, and saved {path}.")


@click.command()
@click.argument("path", metavar="PROJECT", type=PATH)
@click.option("--out", type=PATH, metavar="FILE", required=True, help="Such as fractions.cdmmodel.")
@test_option()
def export_model(path: Path, out: Path, title: str | None) -> None:
    """Write the fitted model of a diagnosed PROJECT, with no student's data in it."""
    from cdm_desktop.jobs import borrow
    from cdm_desktop.jobs.files import open_project
    from cdm_desktop.jobs.year import titled

    with refusing():
        borrow.export_model(titled(open_project(path), title), out)
    click.echo(f"The model is in {out}. It holds the test's key, and nothing of any student.")
