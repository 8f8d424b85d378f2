"""`cdm export`."""

from pathlib import Path

import click

from cdm_desktop.cli.options import PATH, input_files, test_option
from cdm_desktop.cli.terminal import Refusal, progress_bar, refusing, tell_of_kept, tell_of_outdated_blanks
from cdm_desktop.domain.errors import listed


@click.command()
@click.argument("path", metavar="PROJECT", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder for the files.")
@test_option("The test to export. A project of one test needs none.")
def export(path: Path, out: Path, title: str | None) -> None:
    """Write one test's stored results from a PROJECT as CSV files. Nothing is fitted again."""
    from cdm_desktop.jobs.export import export_tables
    from cdm_desktop.jobs.files import open_project
    from cdm_desktop.jobs.year import titled, titles

    with refusing(), progress_bar() as task:
        test = open_project(path, task.part(0, 0.3))
        if title is None and len(test.project.assessments) > 1:
            raise Refusal(f"{path.name} has several tests. Give --test with one of {titles(test.project)}.")
        test = titled(test, title)
        files, kept = export_tables(test, out, task.part(0.3, 1), input_files())
    tell_of_outdated_blanks(test)
    tell_of_kept(kept)
    click.echo(f"Wrote {listed(files)} of {test.assessment.caption} in {out}.")
