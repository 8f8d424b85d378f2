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

LICENCES = Path(__file__).parent / "licences"
_NOTICE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)


def write_notices(path: Path, bundled: list[Path]) -> None:
    sources = {source.resolve() for source in bundled}
    sections = [
        *_qt(),
        *_python(),
        *_conda_libraries(sources),
        *_packages(sources),
        *_system_libraries(sources),
    ]
    path.write_text("".join(f"{'=' * 78}\n{title}\n\n{text}\n\n" for title, text in sections), "utf-8")


def _qt() -> Iterator[tuple[str, str]]:
    version = metadata.version("PySide6-Essentials")
    yield f"Qt and Qt for Python {version}", _read(LICENCES / "Qt.txt").format(version=version)
    for name in ("LGPL-3.0", "GPL-3.0"):
        yield name, _read(LICENCES / f"{name}.txt")


def _python() -> Iterator[tuple[str, str]]:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    found = [path for folder in folders for path in folder.glob("LICENSE*.txt")]
    yield f"Python {sys.version.split()[0]}", _read(found[0])


def _conda_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """A Python from conda keeps OpenSSL, zlib and the like in packages of their own."""
    prefix = Path(sys.base_prefix).resolve()
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(_read(record))
        if not sources.isdisjoint(prefix / file for file in package["files"]):
            texts = [
                _read(file)
                for file in Path(package["extracted_package_dir"]).glob("info/licenses/*")
                if file.is_file()
            ]
            yield f"{package['name']} {package['version']}", "\n\n".join(texts) or package["license"]


def _packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        root = Path(str(package.locate_file(""))).resolve()
        files = [root / file for file in package.files or ()]
        if not sources.isdisjoint(files):
            texts = [_read(file) for file in files if _NOTICE.search(file.name) and not file.match("*.py*")]
            stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
            yield f"{package.name} {package.version}", "\n\n".join(texts) or stated


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """A Linux bundle takes some from the system that built it."""
    names = [f"*/{path.name}" for path in sources if path.is_relative_to("/usr/lib") and ".so" in path.name]
    if names and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _read(notice)


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
