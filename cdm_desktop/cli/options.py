"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
DATE = click.DateTime(["%Y-%m-%d"])


def input_files() -> list[Path]:
    """Return every file that the running command was given, which its output must not replace."""
    given: dict[str, Any] = {**click.get_current_context().params, "out": None}
    if given.get("forms") not in (None, "same"):
        given["forms"] = Path(given["forms"])
    values = (each for value in given.values() for each in (value if isinstance(value, tuple) else [value]))
    return [each for each in values if isinstance(each, Path)]


def together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def test_option(advice: str = "By default, the test that was last worked on.") -> Decorator:
    return click.option("--test", "title", metavar="TITLE", help=advice)


class_list_options = together(
    click.option("--roster", type=PATH, metavar="FILE", help="The class list, with classes and languages."),
    click.option(
        "--classes",
        type=click.Choice(["list", "sheet"]),
        help="Whose class counts where the class list and the responses differ.  [default: list]",
    ),
)
reading_options = together(
    click.option(
        "--key", type=PATH, metavar="FILE", help="The right answers, for responses that are letters."
    ),
    click.option(
        "--forms", metavar="same|FILE", help="Forms share one order, or FILE gives each question's places."
    ),
    click.option(
        "--blanks",
        metavar="missing|scattered|wrong",
        help="What blanks count as.  [default: wrong, unless they follow a design]",
    ),
    click.option(
        "--attempt", metavar="first|last|best", default="first", show_default=True, help="Which counts."
    ),
    click.option(
        "--join", metavar="students|questions", help="What further files add, where that is unclear."
    ),
)
