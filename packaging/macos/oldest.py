"""The oldest macOS that the application runs on, and a check that no binary needs a later one.

Usage: python packaging/macos/oldest.py FOLDER
"""

import re
import sys
from pathlib import Path

OLDEST_MACOS = "14.4"
"""PySide6's wheel is tagged 14.0, but the Qt inside it needs 14.4."""
_BINDINGS = re.compile(r"(Qt\w+|Shiboken|libpyside6\w*|libshiboken6)\.abi3\.")
"""PySide6's own binaries are marked for macOS 26, whatever the wheel's tag, so Qt's speak for them."""


def too_new(folder: Path) -> list[str]:
    """Return a line for each binary in the folder that the oldest macOS cannot run."""
    from macholib.util import is_platform_file

    binaries = [path for path in sorted(folder.rglob("*")) if path.is_file() and is_platform_file(str(path))]
    if not binaries:
        return [f"{folder} holds no macOS binary."]
    oldest = tuple(map(int, OLDEST_MACOS.split(".")))
    return [
        f"{path} needs macOS {needed[0]}.{needed[1]}."
        for path in binaries
        if not _BINDINGS.match(path.name) and (needed := _needed(path)) > oldest
    ]


def _needed(binary: Path) -> tuple[int, int]:
    from macholib.mach_o import LC_BUILD_VERSION, LC_VERSION_MIN_MACOSX
    from macholib.MachO import MachO

    fields = {LC_BUILD_VERSION: "minos", LC_VERSION_MIN_MACOSX: "version"}
    version = max(
        getattr(command, fields[load.cmd])
        for architecture in MachO(str(binary)).headers
        for load, command, _ in architecture.commands
        if load.cmd in fields
    )
    # Version X.Y.Z is stored as the hexadecimal digits xxxxyyzz.
    return version >> 16, version >> 8 & 0xFF


if __name__ == "__main__":
    sys.exit("\n".join(too_new(Path(sys.argv[1]))) or None)
