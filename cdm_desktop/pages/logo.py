"""A school's logo, made small once so that it does not swell every family's file."""

from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImageReader, QImageWriter

from cdm_desktop.domain.errors import InputError

PIXELS = 300


def read_logo(path: Path) -> bytes:
    """Return the picture as a PNG of at most `PIXELS` a side."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    image = reader.read()
    if image.isNull():
        raise InputError(
            f"{path.name} could not be read as a picture ({reader.errorString()}). Choose a PNG or JPEG file."
        )
    if max(image.width(), image.height()) > PIXELS:
        keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        image = image.scaled(PIXELS, PIXELS, keep, smooth)
    file = QBuffer()
    QImageWriter(file, b"png").write(image)
    return bytes(file.data().data())
