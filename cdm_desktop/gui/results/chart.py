"""A drawn chart, fitted to the width that it is given."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.storage.drafts import replacing

WIDEST = 1100


class Chart(QLabel):
    def __init__(self, name: str, services: WindowServices) -> None:
        super().__init__()
        self._services, self._picture = services, QImage()
        self._on_paper: Callable[[], bytes] = bytes
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def present(self, picture: QImage, on_paper: Callable[[], bytes]) -> None:
        """Show a picture. For saving, `on_paper` draws it as a PNG, dark on white, off the main thread."""
        self._picture, self._on_paper = picture, on_paper
        self._scale()

    def save(self) -> None:
        draw = self._on_paper

        def write(path: Path) -> None:
            with replacing(path) as (draft,):
                draft.write_bytes(draw())

        if path := self._services.chooser.new("Save picture", self.accessibleName(), "PNG picture", ".png"):
            self._services.runner.start(Job("Saving the picture", lambda _: write(path), lambda _: None))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._scale()

    def _scale(self) -> None:
        if self._picture.isNull():
            return
        ratio = self.devicePixelRatioF()
        width = round(min(self.width(), WIDEST) * ratio)
        picture = self._picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        self.setPixmap(QPixmap.fromImage(picture))
