"""What to tell the user when the system refuses a file."""

import errno
from pathlib import Path

from cdm_desktop.domain.errors import InputError

_REMEDIES = {
    errno.ENOSPC: "Make room on the drive",
    errno.ENOENT: "Check that the folder is there and its drive is connected",
    errno.EROFS: "Ask for the right to write there",
    errno.EACCES: "Close it if it is open in another program, check that the folder is not read-only",
}


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"{path.name} could not be opened ({error.strerror}). Check that it is there and may be read."
    )


def unwritable(path: Path, error: OSError) -> InputError:
    remedy = _REMEDIES.get(error.errno or 0, "Close it if it is open in another program")
    return InputError(
        f"{path} could not be written ({error.strerror or error}). {remedy}, or choose another place."
    )
