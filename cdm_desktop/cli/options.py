"""The options that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from cdm_desktop.cli.encoding import encoding_option

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
DATE = click.DateTime(["%Y-%m-%d"])


def input_files() -> list[Path]:
    """Return every file that the running command was given, which its output must not replace."""
    params = click.get_current_context().params
    given: dict[str, Any] = {**params, **params.get("reading", {}), "out": None}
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


def _gather(context: click.Context, option: click.Parameter, value: object) -> None:
    context.params.setdefault("reading", {})[option.name] = value


_reading = partial(click.option, expose_value=False, callback=_gather)
reading_options = together(
    encoding_option,
    _reading("--key", type=PATH, metavar="FILE", help="The right answers, for responses that are letters."),
    _reading(
        "--forms", metavar="same|FILE", help="Forms share one order, or FILE gives each question's places."
    ),
    _reading(
        "--blanks",
        metavar="missing|scattered|wrong",
        help="What blanks count as.  [default: wrong, unless they follow a design]",
    ),
    _reading("--attempt", metavar="first|last|best", help="Which counts.  [default: first]"),
    _reading("--join", metavar="students|questions", help="What further files add, where that is unclear."),
    _reading("--sheet", multiple=True, metavar="NAME", help="Read just this sheet. Repeat it for several."),
    _reading("--layout", metavar="NAME", help="The layout to take, where several fit."),
    _reading(
        "--column",
        multiple=True,
        metavar="HEADING=ROLE",
        help="What a column holds: id, name, class, score, answer, total, other... Repeat it for several.",
    ),
    _reading(
        "--fields",
        metavar="ROLE=FROM-TO,...",
        help="The characters of a fixed-width line, such as id=52-60,answers=73-78.",
    ),
    _reading(
        "--maxima", metavar="highest|N|N,N,...", help="What questions with no stated maximum are worth."
    ),
    _reading("--totals", metavar="ignore", help="Go on although the file's own totals disagree."),
    _reading("--absent", multiple=True, metavar="CODE", help="A code for no score. Repeat it for several."),
)
"""A command gets all of these as one argument, `reading`, for `stated_choices`."""
