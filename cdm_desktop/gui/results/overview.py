"""The chart of mastery per skill."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea

from cdm_desktop.analysis.states import State
from cdm_desktop.gui.results.outcome import Outcome

MARGIN = 20


class Overview(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self._picture = QImage()
        self.chart = QLabel(margin=MARGIN, alignment=Qt.AlignmentFlag.AlignCenter)
        self.chart.setAccessibleName("Chart of mastery per skill")
        self.chart.setMinimumWidth(1)  # or the picture would stop the window from narrowing
        self.setWidget(self.chart)
        self.chart.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def present(self, outcome: Outcome) -> None:
        self._picture = outcome.chart
        secure = State.SECURE
        self.chart.setAccessibleDescription(
            " ".join(f"{skill.name}: {skill.students[secure]:,} {secure.word}." for skill in outcome.skills)
        )
        self._scale()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._scale()

    def _scale(self) -> None:
        if self._picture.isNull():
            return
        ratio = self.devicePixelRatioF()
        width = round((self.width() - 3 * MARGIN) * ratio)
        picture = self._picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        self.chart.setPixmap(QPixmap.fromImage(picture))
