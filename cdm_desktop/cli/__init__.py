"""The `cdm` command. Heavy imports wait inside the commands, so that --help is instant."""

import multiprocessing

import click

from cdm_desktop import __version__
from cdm_desktop.cli.diagnose import diagnose
from cdm_desktop.cli.report import report
from cdm_desktop.cli.score import add, export_model, score


@click.group(
    commands=[diagnose, score, add, export_model, report],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def cdm() -> None:
    """Work out which skills each student has mastered."""


def main() -> None:
    multiprocessing.freeze_support()
    cdm(prog_name="cdm")
