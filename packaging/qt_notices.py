"""Writes the notices of the third parties inside Qt, for every system. It runs on Linux, with micromamba.

Qt's wheels do not list them, so they come from conda-forge's latest package of the same minor version of Qt.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from licence_texts import Section, conda_section, joined, licence_sections, read

VERSION = metadata.version("PySide6-Essentials")
QT_NOTICES = Path(__file__).resolve().parents[1] / "build" / f"qt-{VERSION}-notices.txt"

_MODULES = ("qtbase", "qtimageformats", "qtsvg")
# Qt's wheels have these compiled in. conda-forge links to them, so its bill of materials leaves them out.
_LIBRARIES = [
    *("double-conversion", "freetype", "harfbuzz", "icu", "libjpeg-turbo"),
    *("libpng", "libtiff", "libwebp-base", "libzlib", "pcre2"),
]
# The licence files of two of those packages only point to these.
_FURTHER_TEXTS = {"libjpeg-turbo": "README.ijg", "pcre2": "LICENCE.md"}
# That bill, which is Linux's, lacks these too. They follow Qt's qt_attribution.json files.
_UNLISTED = [
    ("Cocoa platform plug-in and event dispatcher", "BSD-3-Clause", "Copyright 2007-2008 Apple, Inc."),
    ("D3D12 Memory Allocator", "MIT", "Copyright Advanced Micro Devices, Inc."),
    (
        "FreeType's BDF and PCF drivers",
        "MIT AND MIT-open-group",
        "Copyright Francesco Zappa Nardelli, New Mexico State University and The Open Group",
    ),
    ("PCRE2's just-in-time compiler", "BSD-2-Clause", "Copyright Zoltan Herczeg"),
    (
        "Wayland Color Management Protocol",
        "MIT",
        "Copyright Sebastian Wick, Erwin Burema, AMD, Collabora, Ltd., Xaver Hugl and Red Hat, Inc.",
    ),
    ("Wayland KDE DBus Menu Protocol", "LGPL-2.1-or-later", "Copyright 2017 David Edmundson"),
    (
        "Wayland Pointer Warp Protocol",
        "MIT",
        "Copyright 2024 Neal Gompa, Xaver Hugl, Matthias Klumpp and Vlad Zahorodnii",
    ),
    ("Wayland XDG System Bell Protocol", "MIT", "Copyright 2016, 2023 Red Hat"),
    ("Wayland xdg-toplevel-icon Protocol", "MIT", "Copyright 2024 Matthias Klumpp and David Edmundson"),
    ("Wintab API", "LicenseRef-Lcs-Telegraphics", "Copyright 1991-1998 LCS/Telegraphics"),
]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "qt")
        create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--channel", "conda-forge"]
        packages = [f"qt6-main={VERSION.rpartition('.')[0]}", *_LIBRARIES]
        subprocess.run([*create, "--platform", "linux-64", "--prefix", prefix, *packages], check=True)
        text = joined([*_libraries(prefix), *_copied_code(prefix)])
    QT_NOTICES.parent.mkdir(exist_ok=True)
    QT_NOTICES.write_text(text, "utf-8")


def _libraries(prefix: Path) -> Iterator[Section]:
    for name in _LIBRARIES:
        [record] = prefix.glob(f"conda-meta/{name}-[0-9]*.json")
        yield f"Inside Qt: {name}", conda_section(record)[1]
        if further := _FURTHER_TEXTS.get(name):
            yield f"Inside Qt: {name}, {further}", read(prefix / "share" / "doc" / name / further)


def _copied_code(prefix: Path) -> Iterator[Section]:
    bill = "".join(read(next(prefix.glob(f"lib/qt6/sbom/{module}-*.spdx"))) for module in _MODULES)
    parts = sorted({*_attributions(bill), *_UNLISTED})
    for name, licence, holders in parts:
        yield f"Inside Qt: {name}", f"{holders}\nLicence: {licence}"
    unlisted = dict(re.findall(r"LicenseID: (\S+)\nExtractedText: <text>(.*?)</text>", bill, re.DOTALL))
    yield from licence_sections((licence for _, licence, _ in parts), unlisted)


def _attributions(bill: str) -> Iterator[tuple[str, str, str]]:
    """Give the name, licence and holders of each third party in an SPDX bill, except in Qt's test tools."""
    for entry in bill.split("\nPackageName: "):
        if re.match(r"(?!Test)\w+_Attribution_", entry):
            [name] = re.findall(r"\n +Name: (.*)", entry)
            [licence] = re.findall(r"PackageLicenseConcluded: (.*)", entry)
            [holders] = re.findall(r"PackageCopyrightText: <text>(.*?)</text>", entry, re.DOTALL)
            yield name, licence, holders


if __name__ == "__main__":
    main()
