"""`--encoding`, which holds for every text file that a command reads."""

import click

from cdm_desktop.cli.terminal import refusing
from cdm_desktop.importing.files.code_pages import Decoded, decoding


def _tell(decoded: Decoded) -> None:
    from tqdm import tqdm

    with tqdm.external_write_mode():
        click.echo(decoded.naming("--encoding NAME"))


def _apply(context: click.Context, option: click.Parameter, name: str | None) -> None:
    with refusing():
        context.with_resource(decoding(name, _tell))


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    expose_value=False,
    callback=_apply,
    help="The code page of files that are not Unicode, such as Windows-1251.  [default: detected]",
)
