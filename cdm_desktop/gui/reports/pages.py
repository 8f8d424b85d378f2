"""Pictures of pages, one below another, as wide as there is room for."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

_GAP, _WIDEST = 12, 900


class PagePictures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.images: list[QImage] = []
        self._waiting = True
        self.area = QScrollArea(widgetResizable=True)
        self.area.setAccessibleName("Preview of the report")
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setWidget(self)

    def present(self, images: list[QImage] | None) -> None:
        """Show these pictures or, for None, say that they are being drawn."""
        self.images, self._waiting = images or [], images is None
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().mid())
            if self._waiting:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing the page…")
            for frame, image in zip(self._frames(), self.images, strict=True):
                if frame.intersects(QRectF(event.rect())):
                    # The painter's own scaling drops the strokes of small letters.
                    dots = round(frame.width() * self.devicePixelRatioF())
                    smooth = image.scaledToWidth(dots, Qt.TransformationMode.SmoothTransformation)
                    painter.drawImage(frame, smooth)

    def _fit(self) -> None:
        self.setMinimumHeight(round(sum(frame.height() + _GAP for frame in self._frames())) + _GAP)

    def _frames(self) -> list[QRectF]:
        width, top, frames = min(self.width() - 2 * _GAP, _WIDEST), float(_GAP), []
        for image in self.images:
            frames.append(
                QRectF((self.width() - width) / 2, top, width, width * image.height() / image.width())
            )
            top = frames[-1].bottom() + _GAP
        return frames
