"""The view of a graph's scene, which the user can fit, pan and zoom."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMargins, QMarginsF, QPoint, QPointF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QShortcut,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QLineEdit

from cdm_desktop.gui.prerequisites.items import SkillItem
from cdm_desktop.gui.prerequisites.scene import GraphScene

SMALLEST, READABLE, LARGEST_FIT, LARGEST = 0.01, 0.7, 1.15, 3.0
ROOM_TO_PAN = 3000


class CanvasView(QGraphicsView):
    def __init__(self, scene: GraphScene) -> None:
        super().__init__(scene)
        self._scene = scene
        self._fitted = True
        self._space_held = False
        self._grip: QPoint | None = None
        self.setAccessibleName("Skills and their prerequisites")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.RubberBandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)  # dropped files are the window's
        scene.rearranged.connect(self.fit)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    def fit(self) -> None:
        bounds, room = self._scene.bounds(), self.viewport().size().shrunkBy(QMargins() + 8)
        scale = max(1e-4, min(LARGEST_FIT, room.width() / bounds.width(), room.height() / bounds.height()))
        self.setSceneRect(bounds + (QMarginsF() + ROOM_TO_PAN / min(scale, 1)))
        self.setTransform(QTransform.fromScale(scale, scale))
        self.centerOn(bounds.center())
        self._fitted = True

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """Zoom, keeping still the viewport's point `about`, which by default is its centre."""
        still = about.toPoint() if about else self.viewport().rect().center()
        point = self.mapToScene(still)
        factor = min(LARGEST, max(min(SMALLEST, self.zoom), self.zoom * factor)) / self.zoom
        self.scale(factor, factor)
        self._pan(still - self.mapFromScene(point))

    def reveal(self, item: QGraphicsItem) -> None:
        """Bring an item into view, if it is out of sight or too small to read."""
        seen = self.mapToScene(self.viewport().rect()).boundingRect()
        if self.zoom < READABLE / 2 or not seen.contains(item.sceneBoundingRect()):
            self.zoom_by(max(1, READABLE / self.zoom))
            self.centerOn(item)

    def ask_name(self, skill: SkillItem, named: Callable[[str], object]) -> None:
        """Ask for a new name in a box over the skill. Enter or a click elsewhere accepts; Escape does not."""
        self.reveal(skill)
        box = QLineEdit(skill.name, self)
        box.setAccessibleName(f"New name for {skill.name}")
        box.resize(220, box.sizeHint().height() + 8)
        corner = self.mapFromScene(skill.pos()) - box.rect().center()
        box.move(max(0, min(corner.x(), self.width() - box.width())), corner.y())

        def close(accepted: bool) -> None:
            box.blockSignals(True)
            if box.hasFocus():
                self.setFocus()
            box.hide()
            box.deleteLater()
            if accepted:
                named(box.text())

        box.editingFinished.connect(lambda: close(True))
        escape = QShortcut(Qt.Key.Key_Escape, box, context=Qt.ShortcutContext.WidgetShortcut)
        escape.activated.connect(lambda: close(False))
        box.show()
        box.selectAll()
        box.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())
            return
        step = event.angleDelta() * 0.5 if event.pixelDelta().isNull() else event.pixelDelta()
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not step.x()
        self._pan(step.transposed() if sideways else step)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space_held = True
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
        super().keyReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        super().focusOutEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._space_held or event.button() == Qt.MouseButton.MiddleButton:
            self._grip = event.position().toPoint()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            super().mouseMoveEvent(event)
        else:
            self._pan(event.position().toPoint() - self._grip)
            self._grip = event.position().toPoint()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            super().mouseReleaseEvent(event)
        else:
            self._grip = None
            self.viewport().unsetCursor()

    def _pan(self, step: QPoint) -> None:
        for bar, pixels in ((self.horizontalScrollBar(), step.x()), (self.verticalScrollBar(), step.y())):
            bar.setValue(bar.value() - pixels)
        self._fitted = False
