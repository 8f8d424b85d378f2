"""The licence notices of whatever a build has bundled."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from licence_texts import Section, conda_section, joined, licence_sections, read
from qt_notices import QT_NOTICES, VERSION

LICENCES = Path(__file__).parent / "licences"
_NOTICE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
_RUST_SOURCE = re.compile(rb"/rustc/[0-9a-f]{40}")
"""Rust's standard library leaves this path in whatever it is compiled into."""
_RUST_ITSELF = {"name": "Rust's standard library", "licenses": [{"expression": "MIT OR Apache-2.0"}]}

Package = tuple[metadata.Distribution, list[Path]]
"""A package comes with all its files."""


def write_notices(path: Path, bundled: list[Path]) -> None:
    if not QT_NOTICES.exists():
        sys.exit(f"{QT_NOTICES} is missing. Run packaging/qt_notices.py on Linux to write it.")
    sources = {source.resolve() for source in bundled}
    packages = _bundled_packages(sources)
    others = [
        *_python(),
        *_conda_libraries(sources),
        *(_package(*each) for each in packages),
        *_rust_crates(packages, sources),
        *_system_libraries(sources),
    ]
    path.write_text(joined(_qt()) + read(QT_NOTICES) + joined(others), "utf-8")


def _qt() -> Iterator[Section]:
    yield f"Qt and Qt for Python {VERSION}", read(LICENCES / "Qt.txt").format(version=VERSION)
    for name in ("LGPL-3.0", "GPL-3.0"):
        yield name, read(LICENCES / f"{name}.txt")


def _python() -> Iterator[Section]:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    found = [path for folder in folders for path in folder.glob("LICENSE*.txt")]
    yield f"Python {sys.version.split()[0]}", read(found[0])


def _conda_libraries(sources: set[Path]) -> Iterator[Section]:
    """A Python from conda keeps OpenSSL, zlib and the like in packages of their own."""
    prefix = Path(sys.base_prefix).resolve()
    for record in sorted(prefix.glob("conda-meta/*.json")):
        if not sources.isdisjoint(prefix / file for file in json.loads(read(record))["files"]):
            yield conda_section(record)


def _bundled_packages(sources: set[Path]) -> list[Package]:
    packages = []
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        root = Path(str(package.locate_file(""))).resolve()
        files = [root / file for file in package.files or ()]
        if not sources.isdisjoint(files):
            packages.append((package, files))
    return packages


def _package(package: metadata.Distribution, files: list[Path]) -> Section:
    texts = [read(file) for file in files if _NOTICE.search(file.name) and not file.match("*.py*")]
    stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    return f"{package.name} {package.version}", "\n\n".join(texts) or stated


def _rust_crates(packages: list[Package], sources: set[Path]) -> Iterator[Section]:
    """Give the crates in each wheel's CycloneDX bill of materials. Rust without one stops the build."""
    licences = []
    for package, files in packages:
        binaries = [file for file in files if file in sources and file.suffix in (".so", ".pyd")]
        if not any(_RUST_SOURCE.search(file.read_bytes()) for file in binaries):
            continue
        crates = [
            crate
            for file in files
            if file.match("*.dist-info/sboms/*.json")
            for crate in json.loads(read(file)).get("components", ())
            # An excluded crate serves only to build the rest.
            if crate.get("purl", "").startswith("pkg:cargo/") and crate.get("scope") != "excluded"
        ]
        if not crates:
            sys.exit(f"{package.name} holds Rust code, but its wheel does not list the crates.")
        for crate in (_RUST_ITSELF, *crates):
            licence = " AND ".join(
                each.get("expression") or each["license"]["id"] for each in crate["licenses"]
            )
            licences.append(licence)
            authors = crate.get("author") or f"the authors of {crate['name']}"
            links = "".join(f"\n{link['url']}" for link in crate.get("externalReferences", ()))
            title = f"Inside {package.name}: {crate['name']} {crate.get('version', '')}".strip()
            yield title, f"Copyright {authors}\nLicence: {licence}{links}"
    yield from licence_sections(licences)


def _system_libraries(sources: set[Path]) -> Iterator[Section]:
    """A Linux bundle takes some from the system that built it."""
    names = [f"*/{path.name}" for path in sources if path.is_relative_to("/usr/lib") and ".so" in path.name]
    if names and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, read(notice)
