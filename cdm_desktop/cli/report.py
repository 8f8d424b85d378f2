"""`cdm report`."""

from dataclasses import replace
from pathlib import Path

import click

from cdm_desktop.cli.encoding import encoding_option
from cdm_desktop.cli.options import PATH, input_files, test_option
from cdm_desktop.cli.terminal import progress_bar, refusing, tell_of_outdated_blanks
from cdm_desktop.domain.errors import InputError, counted
from cdm_desktop.domain.letterhead import PAPERS


@click.command()
@click.argument("path", metavar="PROJECT", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder for the reports.")
@test_option()
@click.option("--changed", is_flag=True, help="Only the family pages that have changed or were not sent.")
@click.option(
    "--new-rule", is_flag=True, help="As --changed, with the pages that only a new rule has changed."
)
@click.option("--language", metavar="en|es|zh", help="For each child to whom the class list gives none.")
@click.option("--one-language", is_flag=True, help="Use that language for all, whatever the class list says.")
@click.option("--accept-keys", is_flag=True, help="Write the reports although a key is probably wrong.")
@click.option("--school", metavar="NAME", help="At the head of each page.")
@click.option("--logo", type=PATH, metavar="FILE", help="A PNG or JPEG picture.")
@click.option("--contact", metavar="TEXT", help="Whom a family can ask.")
@click.option("--paper", type=click.Choice(PAPERS, case_sensitive=False), help="The size of the pages.")
@click.option("--wording", type=PATH, metavar="DIR", help="The school's own copies of the wording files.")
@click.option("--comments", type=PATH, metavar="FILE", help='Students, with a column headed "Comment".')
@encoding_option
@click.option("--workers", type=click.IntRange(min=1), metavar="N", help="How many cores to use.")
def report(
    path: Path,
    out: Path,
    title: str | None,
    changed: bool,
    new_rule: bool,
    one_language: bool,
    accept_keys: bool,
    logo: Path | None,
    wording: Path | None,
    comments: Path | None,
    workers: int | None,
    **heading: str | None,
) -> None:
    """Write the reports of a diagnosed PROJECT for the office, schools, teachers and families."""
    from cdm_desktop.jobs.files import open_project, save_over
    from cdm_desktop.jobs.load import load_comments
    from cdm_desktop.jobs.report import read_logo, write_reports
    from cdm_desktop.jobs.sent import recorded
    from cdm_desktop.jobs.workers import Workers
    from cdm_desktop.jobs.year import titled
    from cdm_desktop.reports.order import Order
    from cdm_desktop.storage.claims import stamp

    changed |= new_rule
    with refusing(), progress_bar() as task, Workers(workers) as pool:
        as_opened, opened = stamp(path), open_project(path, task.part(0, 0.02))
        test = titled(opened, title)
        letterhead, assessment = test.project.letterhead, test.assessment
        if changed and assessment.sent:  # a correction looks like the page that it replaces
            last = assessment.exports[assessment.sent[-1].export]
            letterhead, one_language = last.letterhead, one_language or last.one_language
        stated = {
            **heading,
            "logo": logo and read_logo(logo),
            "wording_folder": wording and str(wording.resolve()),
        }
        letterhead = replace(letterhead, **{k: v for k, v in stated.items() if v is not None})  # type: ignore[arg-type]
        if comments:
            test = load_comments(test, comments)
        order = Order(one_language=one_language, accept_keys=accept_keys, changed=changed, new_rule=new_rule)
        headed = test.within(replace(test.project, letterhead=letterhead))
        written = write_reports(headed, out, pool, task.part(0.02, 1), order, inputs=input_files())

    tell_of_outdated_blanks(test)
    for notice in (*written.notices, *written.held.sentences):
        click.echo(notice)
    if written.left_by_rule:
        click.echo(
            f"{counted(written.left_by_rule, 'page')} would differ only because the states follow a new "
            "rule. That alone sends no correction. To send one, add --new-rule."
        )
    if written.set_aside:
        click.echo(f"Reports that were edited, or are of another test, are kept in {written.set_aside}.")
    if written.export is None:
        other = " other" if written.held.sentences else ""
        click.echo(f"No{other} page has changed since it was sent, so nothing was written.")
        return
    try:
        save_over(recorded(test, written.export, written.pages).at(opened.key), path, as_opened)
    except InputError as error:
        click.echo(f"The reports were written, but the project has no record of them. {error}", err=True)
    for row, how in written.changes.items():
        click.echo(f"{test.assessment.enrolment.students.called(row)}: {how}")
    families = counted(len(written.pages), "family", "families")
    click.echo(f"Wrote {counted(written.files, 'file')}, with pages for {families}, in {out}.")
