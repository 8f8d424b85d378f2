"""The `cdm` command. Heavy imports wait inside the commands, so that --help is instant."""

import multiprocessing
import sys

import click

from cdm_desktop import __version__
from cdm_desktop.cli.diagnose import add_test, diagnose
from cdm_desktop.cli.export import export
from cdm_desktop.cli.report import report
from cdm_desktop.cli.score import add, export_model, score
from cdm_desktop.cli.terminal import print_any_name
from cdm_desktop.reports.temporary_folder import clear_abandoned
from cdm_desktop.storage.trouble_log import keep_log_in, record, users_folder


@click.group(
    commands=[diagnose, add_test, score, add, export, export_model, report],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def cdm() -> None:
    """Work out which skills each student has mastered."""


def main() -> None:
    multiprocessing.freeze_support()
    print_any_name()
    keep_log_in(users_folder())
    clear_abandoned()
    try:
        cdm(prog_name="cdm")
    except Exception as error:
        sys.exit(f"The command did not finish. {record(error)}")
