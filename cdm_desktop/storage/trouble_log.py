"""A log of unexpected errors that is safe to send: their types and places in the code, and nothing else.

Messages, variables and the paths of files are left out, since any of them can hold a child's name.
"""

import platform
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from traceback import walk_tb

import click

from cdm_desktop import __version__

NAME = "log.txt"
MOST_CHARACTERS = 200_000
_WORKERS_FRAME = re.compile(r'^  File ".*(cdm_desktop[\w/\\]+)\.py", line (\d+), in (\S+)$', re.MULTILINE)
_path: Path | None = None


def users_folder() -> Path:
    """For the log and recovery files. Not the roaming one, which Windows copies to a server."""
    return Path(click.get_app_dir("CDM Desktop", roaming=False))


def keep_log_in(folder: Path) -> None:
    """Until this is called nothing is written, as suits a script that imports the package."""
    global _path
    _path = folder / NAME


def record(error: BaseException) -> str:
    """Gives the words that tell the user of it."""
    kind = type(error).__name__
    if _path:
        heading = (
            f"{datetime.now():%Y-%m-%d %H:%M:%S}, version {__version__}, "
            f"{sys.platform} {platform.machine()}, Python {platform.python_version()}"
        )
        with suppress(OSError):
            _path.parent.mkdir(parents=True, exist_ok=True)
            earlier = _path.read_text("utf-8", "replace")[-MOST_CHARACTERS:] if _path.exists() else ""
            _path.write_text(earlier + "\n".join([heading, *_places(error), "\n"]), "utf-8")
            return (
                f"The program met an unexpected error ({kind}). To report it, send {_path}, "
                "which holds no names, IDs or answers."
            )
    return f"The program met an unexpected error ({kind})."


def _places(error: BaseException | None) -> Iterator[str]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield f"{type(error).__module__}.{type(error).__qualname__}"
        for frame, line in walk_tb(error.__traceback__):
            yield f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
        if type(error).__name__ == "_RemoteTraceback":  # a worker's frames arrive only as text
            yield from ("  {}:{} in {}".format(*place) for place in _WORKERS_FRAME.findall(str(error)))
        error = error.__cause__ or error.__context__
