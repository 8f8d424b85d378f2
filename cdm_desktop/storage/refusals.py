"""What to tell the user when a file cannot be read or written, or must not be."""

import errno
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from cdm_desktop.domain.errors import InputError

_REMEDIES = {
    errno.ENOSPC: "Make room on the drive",
    errno.ENOENT: "Check that the folder is there and its drive is connected",
    errno.EROFS: "Ask for the right to write there",
    errno.EACCES: "Close it if it is open in another program, check that the folder is not read-only",
    errno.ENAMETOOLONG: "Its path is too long. Give its folders shorter names",
}
LONGEST_PATH = 247 if sys.platform == "win32" else sys.maxsize
"""Past this many characters, Windows may say of a folder or a file only that it is not there."""


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"{path.name} could not be opened ({error.strerror}). Check that it is there and may be read."
    )


def unwritable(path: Path, error: OSError) -> InputError:
    too_long = any(len(str(name)) > LONGEST_PATH for name in (error.filename, error.filename2))
    cause = errno.ENAMETOOLONG if error.errno == errno.ENOENT and too_long else error.errno
    remedy = _REMEDIES.get(cause or 0, "Close it if it is open in another program")
    return InputError(
        f"{path} could not be written ({error.strerror or error}). {remedy}, or choose another place."
    )


def not_ours(path: Path) -> InputError:
    return InputError(
        f"{path} is in the way, and this program did not write it. Move it, or choose another place."
    )


def require_no_input(outputs: Iterable[Path], inputs: Collection[Path]) -> None:
    """Refuse if one of the outputs is an input, under whatever name, link or spelling."""
    read = {_identity(path) for path in inputs} - {None}
    for path in outputs if read else ():
        if _identity(path) in read:
            raise InputError(
                f"{path} is one of the inputs, and would be replaced. Choose another place for the output."
            )


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    # Some shared drives give their files no numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
