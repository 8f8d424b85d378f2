"""`cdm diagnose`."""

from pathlib import Path

import click

from cdm_desktop.cli.terminal import PATH, Refusal, progress_bar, reading_options, refusing, tell_results
from cdm_desktop.domain.results.method import METHODS, MODELS, Method


@click.command()
@click.argument("responses", nargs=-1, type=PATH)
@click.option("--qmatrix", type=PATH, metavar="FILE", help="Which skills each question needs.")
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder for the results.")
@click.option("--prerequisites", type=PATH, metavar="FILE", help='Arrows, in the columns "from" and "to".')
@click.option("--roster", type=PATH, metavar="FILE", help="The list of students, with classes and languages.")
@reading_options
@click.option(
    "--method", metavar="|".join(METHODS), default=Method.name, show_default=True, help="How to fit."
)
@click.option("--model", metavar="|".join(MODELS), help=f"For ml.  [default: {Method('ml').rule}]")
@click.option("--strict-prerequisites", is_flag=True, help="For ml: no skill without its prerequisites.")
@click.option("--workers", type=click.IntRange(min=1), metavar="N", help="How many cores to use.")
@click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", default=Method.seed, help="For random choices."
)
@click.option("--no-checks", is_flag=True, help="Leave out the checks of the test, and their findings.")
@click.option("--sample", is_flag=True, help="Diagnose the simulated sample in place of your own files.")
def diagnose(
    responses: tuple[Path, ...],
    qmatrix: Path | None,
    out: Path,
    prerequisites: Path | None,
    roster: Path | None,
    key: Path | None,
    forms: str | None,
    blanks: str | None,
    attempt: str,
    join: str | None,
    method: str,
    model: str | None,
    strict_prerequisites: bool,
    workers: int | None,
    seed: int,
    no_checks: bool,
    sample: bool,
) -> None:
    """Diagnose a test from RESPONSES: tables of scores or letters, or a platform's exports."""
    with refusing():
        chosen = Method(method, model, strict_prerequisites, seed)
    if sample and (responses or qmatrix):
        raise Refusal("--sample brings its own files. Leave out either it, or RESPONSES and --qmatrix.")
    if not sample and not (responses and qmatrix):
        raise Refusal("Give a file of responses and --qmatrix FILE, or try --sample.")

    from cdm_desktop.domain.project import Project
    from cdm_desktop.importing.responses.choices import stated_choices
    from cdm_desktop.jobs import load
    from cdm_desktop.jobs.diagnose import diagnose_project
    from cdm_desktop.jobs.export import export_all
    from cdm_desktop.jobs.unchecked import Unchecked, attempt_checks
    from cdm_desktop.jobs.workers import Workers

    with refusing(), progress_bar() as task:
        choices = stated_choices(key, forms, blanks, attempt, join)
        if qmatrix is None:
            project = load.sample_project()
        else:
            project = load.load_responses(Project(), responses, task.part(0, 0.3), choices)
            project = load.load_qmatrix(project, qmatrix)
        if prerequisites:
            project = load.load_prerequisites(project, prerequisites)
        if roster:
            project = load.load_roster(project, roster)
        project = project.with_sitting(method=chosen)
        with Workers(workers) as pool:
            diagnosis = diagnose_project(project, pool, task.part(0.3, 0.6))
            project = project.with_sitting(diagnosis=diagnosis)
            checks = Unchecked() if no_checks else attempt_checks(project, pool, task.part(0.6, 0.75))
        export_all(project, out, task.part(0.75, 1), checks)
    tell_results("Diagnosed", project, None if no_checks else checks, out)
