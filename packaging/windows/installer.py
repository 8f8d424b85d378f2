"""Wraps a Windows bundle in its installer. It runs on any system that has makensis.

Usage: python packaging/windows/installer.py BUNDLE ICON FOLDER
"""

import runpy
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(bundle: Path, icon: Path, folder: Path) -> None:
    version = runpy.run_path(str(HERE.parents[1] / "cdm_desktop" / "__init__.py"))["__version__"]
    # The uninstaller names each file, so that it can never take a user's own with it.
    lines = []
    for path in sorted(bundle.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(bundle).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    removals = bundle.with_name("removals.nsh")
    removals.write_text("".join(lines), "utf-8-sig")
    folder.mkdir(parents=True, exist_ok=True)
    settings = {
        "VERSION": version,
        "BUNDLE": bundle,
        "ICON": icon,
        "REMOVALS": removals,
        "KILOBYTES": sum(path.stat().st_size for path in bundle.rglob("*")) // 1024,
        "OUTPUT": folder / f"cdm-desktop-{version}-setup.exe",
    }
    defines = [f"-D{name}={value}" for name, value in settings.items()]
    subprocess.run(["makensis", "-V2", *defines, HERE / "installer.nsi"], check=True)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
