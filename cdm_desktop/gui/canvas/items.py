"""How a skill and an arrow are drawn."""

from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsItem,
    QGraphicsPathItem,
    QStyleOptionGraphicsItem,
    QWidget,
)

from cdm_desktop.domain.prerequisites import Arrow
from cdm_desktop.gui.parts import tooltip

BOX = QRectF(-90, -30, 180, 60)
DOT = QPointF(BOX.right(), 0)
DOT_REACH = 14
HEAD = 11
Flag = QGraphicsItem.GraphicsItemFlag


class SkillItem(QGraphicsItem):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.arrows: list[ArrowItem] = []
        self._targeted = False
        self.setFlags(Flag.ItemIsMovable | Flag.ItemIsSelectable | Flag.ItemSendsGeometryChanges)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(name))

    @property
    def dot(self) -> QPointF:
        """Where its arrows start, in the scene."""
        return self.pos() + DOT

    @property
    def inlet(self) -> QPointF:
        return self.pos() - DOT

    def dot_is_at(self, point: QPointF) -> bool:
        return QLineF(self.dot, point).length() <= DOT_REACH

    def set_targeted(self, targeted: bool) -> None:
        self._targeted = targeted
        self.update()

    def boundingRect(self) -> QRectF:
        return BOX.adjusted(-2, -2, DOT_REACH, 2)

    def itemChange(self, change: QGraphicsItem.GraphicsItemChange, value: Any) -> Any:
        if change == QGraphicsItem.GraphicsItemChange.ItemPositionHasChanged:
            for arrow in self.arrows:
                arrow.follow()
        return value

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        palette = QApplication.palette()
        lit = self.isSelected() or self._targeted
        painter.setPen(QPen(palette.accent(), 2.5) if lit else QPen(palette.mid(), 1.5))
        painter.setBrush(palette.window())
        painter.drawRoundedRect(BOX, 10, 10)
        painter.setPen(QPen(palette.base(), 2))
        painter.setBrush(palette.accent())
        painter.drawEllipse(DOT, 7, 7)
        room = BOX.adjusted(10, 3, -12, -3)
        text = painter.fontMetrics().elidedText(self.name, Qt.TextElideMode.ElideRight, int(room.width() * 2))
        painter.setPen(palette.text().color())
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


class Curve(QGraphicsPathItem):
    """An arrow between two points: by itself, the one that is being drawn."""

    def __init__(self) -> None:
        super().__init__()
        self._tip = QPointF()
        self.setPen(QPen(Qt.GlobalColor.black, 2 * HEAD))  # never painted: it sets the bounds
        self.setZValue(-1)

    def join(self, start: QPointF, tip: QPointF) -> None:
        self._tip = tip
        end = tip - QPointF(HEAD, 0)
        pull = QPointF(max(40.0, min(160.0, abs(end.x() - start.x()) / 2)), 0)
        path = QPainterPath(start)
        path.cubicTo(start + pull, end - pull, end)
        self.setPath(path)

    def shape(self) -> QPainterPath:
        return QPainterPathStroker(QPen(Qt.GlobalColor.black, 14)).createStroke(self.path())

    def is_lit(self) -> bool:
        return True

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        palette = QApplication.palette()
        ink = palette.accent() if self.is_lit() else palette.placeholderText()
        painter.strokePath(self.path(), QPen(ink, 3 if self.is_lit() else 1.6))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        tip = self._tip
        painter.drawPolygon(QPolygonF([tip, tip - QPointF(HEAD, 5.5), tip - QPointF(HEAD, -5.5)]))


class ArrowItem(Curve):
    def __init__(self, before: SkillItem, after: SkillItem) -> None:
        super().__init__()
        self.ends = before, after
        self.arrow: Arrow = before.name, after.name
        self.setFlag(Flag.ItemIsSelectable)
        self.setToolTip(tooltip(f"{before.name} comes before {after.name}"))
        self.follow()

    def follow(self) -> None:
        self.join(self.ends[0].dot, self.ends[1].inlet)

    def is_lit(self) -> bool:
        return self.isSelected()
