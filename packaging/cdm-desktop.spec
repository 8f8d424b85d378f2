"""One folder that holds both programs. From the project's root: pyinstaller packaging/cdm-desktop.spec"""

import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ROOT = HERE.parent
sys.path[:0] = [str(ROOT), str(HERE)]

from branding import PRODUCT, draw_icons, mac_details, windows_details  # noqa: E402
from notices import write_notices  # noqa: E402

UNUSED_MODULES = [
    *("hypothesis", "mypy", "pypdf", "pygments", "pytest", "rich", "setuptools", "tkinter"),
    *("PySide6.QtNetwork", "PySide6.QtOpenGL", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtTest"),
]
# Qt's hooks bring software rendering, translations, and plug-ins for networking, QML and embedded screens.
UNUSED_FILES = [
    *("opengl32sw", "/translations/", "qtuiotouch", "qvnc", "virtualkeyboard", "qpdf", "Qt6Network"),
    *("libivi-shell", "libqt-shell"),
]

analysis = Analysis(
    [str(ROOT / "cdm_desktop" / "__main__.py"), str(HERE / "cdm.py")],
    pathex=[str(ROOT)],
    datas=[
        *((str(ROOT / folder), f"cdm_desktop/{folder}") for folder in ("resources", "docs")),
        *copy_metadata("odfdo"),  # It looks up its own version when it is imported.
    ],
    hiddenimports=[
        *("matplotlib.backends.backend_agg", "matplotlib.backends.backend_svg"),
        *collect_submodules("dateparser.data"),  # It imports each language by its name.
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
    excludes=UNUSED_MODULES,
)
# A Python that brings its own expat or zlib fails with the system's older one, which Qt's libraries ask for.
pythons_own = {path.name: str(path) for path in Path(sys.base_prefix, "lib").glob("*.so.*")}
binaries = [(name, pythons_own.get(name, source), kind) for name, source, kind in analysis.binaries]
files = [
    entry
    for entry in binaries + analysis.datas
    if not any(unused in Path(entry[0]).as_posix() for unused in UNUSED_FILES)
]
write_notices(WORK / "NOTICES.txt", [Path(source) for _, source, _ in analysis.pure + files])
files.append(("NOTICES.txt", str(WORK / "NOTICES.txt"), "DATA"))
modules, icon = PYZ(analysis.pure), draw_icons(ROOT / "resources" / "icon.svg", WORK)


def program(name: str, other_script: str, console: bool) -> EXE:
    return EXE(
        modules,
        [script for script in analysis.scripts if script[0] != other_script],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(icon),
        version=windows_details(name) if sys.platform == "win32" else None,
        codesign_identity=os.environ.get("MACOS_SIGNING_IDENTITY") or None,
    )


folder = COLLECT(program("cdm-desktop", "cdm", False), program("cdm", "__main__", True), files, name="cdm-desktop")

if sys.platform == "darwin":
    from PyInstaller.building.osx import BUNDLE

    BUNDLE(folder, name=f"{PRODUCT}.app", icon=str(icon), **mac_details())
