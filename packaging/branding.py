"""The name, version and icon, in the forms that each system wants."""

from pathlib import Path
from typing import Any

from macos.oldest import OLDEST_MACOS
from packaging.version import Version
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from cdm_desktop import __version__

PRODUCT = "CDM Desktop"
IDENTIFIER = "org.cdm-desktop.app"


def draw_icons(drawing: Path, folder: Path) -> Path:
    """Writes icon.ico for the installer, and gives icon.png, which PyInstaller converts itself."""
    reader = QImageReader(str(drawing))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(folder / "icon.png"))
    Image.open(folder / "icon.png").save(folder / "icon.ico")
    return folder / "icon.png"


def windows_details(program: str) -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*Version(__version__).release, 0)
    texts = {
        "ProductName": PRODUCT,
        "FileDescription": PRODUCT,
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "OriginalFilename": f"{program}.exe",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def mac_details() -> dict[str, Any]:
    kind = f"{IDENTIFIER}.project"
    document = {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [kind]}
    declaration = {
        "UTTypeIdentifier": kind,
        "UTTypeDescription": f"{PRODUCT} project",
        "UTTypeConformsTo": ["public.data"],
        "UTTypeTagSpecification": {"public.filename-extension": ["cdm"]},
    }
    return {
        "bundle_identifier": IDENTIFIER,
        "version": __version__,
        "info_plist": {
            # The console program beside it would otherwise keep the application out of the Dock.
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": OLDEST_MACOS,
            "NSHighResolutionCapable": True,
            "CFBundleExecutable": "cdm-desktop",
            "CFBundleDocumentTypes": [document | {"CFBundleTypeName": f"{PRODUCT} project"}],
            "UTExportedTypeDeclarations": [declaration],
        },
    }
