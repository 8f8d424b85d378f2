"""The window onto the scene: fit, pan and zoom."""

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsView

from cdm_desktop.gui.canvas.scene import SkillScene

SMALLEST, LARGEST_FIT, LARGEST = 0.02, 1.15, 3.0
ROOM_TO_PAN = 3000


class CanvasView(QGraphicsView):
    def __init__(self, scene: SkillScene) -> None:
        super().__init__(scene)
        self._scene = scene
        self._zoomed = False
        self.setAccessibleName("Skills and their prerequisites")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)  # dropped files are the window's
        scene.rearranged.connect(self.fit)

    def fit(self) -> None:
        bounds = QRectF()
        for skill in self._scene.skills.values():
            bounds |= skill.sceneBoundingRect()
        bounds += QMarginsF() + 30
        self.setSceneRect(bounds + (QMarginsF() + ROOM_TO_PAN))
        room = self.viewport().size()
        scale = min(LARGEST_FIT, room.width() / bounds.width(), room.height() / bounds.height())
        self.setTransform(QTransform.fromScale(scale, scale))
        self.centerOn(bounds.center())
        self._zoomed = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._zoomed:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        now = self.transform().m11()
        factor = min(LARGEST, max(SMALLEST, now * 1.0015 ** event.angleDelta().y())) / now
        self.scale(factor, factor)
        self._zoomed = True
