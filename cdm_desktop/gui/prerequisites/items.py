"""How a skill and an arrow are drawn. Colours come from the scene's palette."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from zlib import crc32

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsRectItem,
    QStyleOptionGraphicsItem,
    QWidget,
)

from cdm_desktop.domain.skills.prerequisites import Arrow
from cdm_desktop.gui.prerequisites.layout import HEIGHT, ROW, WIDTH, Position
from cdm_desktop.gui.prerequisites.routes import Obstacles
from cdm_desktop.gui.widgets.controls import fitted, tooltip
from cdm_desktop.gui.widgets.tables import see_through
from cdm_desktop.gui.widgets.theme import FAULT

BOX = QRectF(-WIDTH / 2, -HEIGHT / 2, WIDTH, HEIGHT)
DOT = QPointF(BOX.right(), 0)
DOT_REACH = 14
HEAD = 11
LEGIBLE_FROM = 0.25
BEFORE, AFTER = "#a46be0", "#1fa187"
CENTRED = Qt.AlignmentFlag.AlignCenter


class Light(Enum):
    """The highlight of an item, which shows how it relates to the selection or to a new arrow."""

    PLAIN = auto()
    FADED = auto()
    BEFORE = auto()
    AFTER = auto()
    TARGET = auto()
    BARRED = auto()
    LOOP = auto()


INKS = {Light.BEFORE: BEFORE, Light.AFTER: AFTER, Light.BARRED: FAULT, Light.LOOP: FAULT}


@dataclass(frozen=True)
class Mark:
    """The caption and colours that show a skill's results on the canvas."""

    caption: str
    bar: tuple[tuple[str, float], ...] = ()
    """Each part of the bar has a colour, and a share of its length."""
    fill: str | None = None


class Support(Enum):
    """How well the answers support an arrow. Each value is the symbol and colour of its badge."""

    SUPPORTED = "✓", "#99DDFF"
    UNCLEAR = "?", "#DDDDDD"
    DOUBTED = "!", "#EE8866"
    SUGGESTED = "+", "#EEDD88"


@dataclass(frozen=True)
class Note:
    text: str
    support: Support


@cache
def _font(pixels: int) -> QFont:
    font = QApplication.font()
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that words keep their width
    return font


class SkillItem(QGraphicsRectItem):
    def __init__(self, name: str) -> None:
        super().__init__(BOX.adjusted(-2, -10, DOT_REACH, 2))
        self.name = name
        self.light = Light.PLAIN
        self.mark: Mark | None = None
        self.connectable = False
        self.setToolTip(tooltip(name))

    @property
    def dot(self) -> QPointF:
        """Return the point of the scene at which the skill's arrows start."""
        return self.pos() + DOT

    @property
    def inlet(self) -> QPointF:
        return self.pos() - DOT

    def dot_is_at(self, point: QPointF) -> bool:
        return QLineF(self.dot, point).length() <= DOT_REACH

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        palette = self.scene().palette()
        chosen = self.light is Light.TARGET or (self.isSelected() and self.light is not Light.LOOP)
        ink = (
            palette.accent().color()
            if chosen
            else QColor(INKS.get(self.light, palette.placeholderText().color()))
        )
        lit = chosen or self.light in INKS
        fill = self.mark.fill if self.mark else None
        if painter.worldTransform().m11() < LEGIBLE_FROM:
            faded = self.light is Light.FADED
            painter.fillRect(
                BOX, palette.mid().color() if faded else QColor(fill) if fill and not lit else ink
            )
            return
        painter.setPen(QPen(ink, 3 if chosen else 2) if lit else QPen(see_through(ink, 0.55), 1.2))
        painter.setBrush(palette.window())
        painter.drawRoundedRect(BOX, 10, 10)
        if fill or lit:
            painter.setBrush(see_through(fill) if fill else see_through(ink, 0.12))
            painter.drawRoundedRect(BOX, 10, 10)
        painter.setPen(QPen(palette.base(), 2))
        if self.connectable:
            painter.setBrush(palette.accent())
            painter.drawEllipse(DOT, 7, 7)
        if self.light in (Light.BARRED, Light.LOOP):
            painter.setBrush(ink)
            painter.drawEllipse(centre := BOX.topLeft() + QPointF(12, 1), 10, 10)
            painter.fillRect(QRectF(-5.5, -1.5, 11, 3).translated(centre), Qt.GlobalColor.white)
        muted = self.light in (Light.FADED, Light.BARRED)
        painter.setPen((palette.placeholderText() if muted else palette.text()).color())
        self._paint_name(painter, BOX.adjusted(8, 2, -10, -26 if self.mark else -2))
        if self.mark:
            self._paint_mark(painter, self.mark)

    def _paint_name(self, painter: QPainter, room: QRectF) -> None:
        painter.setFont(_font(14))
        text, wrap = fitted(self.name, painter.fontMetrics(), room.toRect().size())
        painter.drawText(room, CENTRED | wrap, text)

    def _paint_mark(self, painter: QPainter, mark: Mark) -> None:
        painter.setFont(_font(12))
        top = BOX.bottom() - (29 if mark.bar else 24)
        painter.drawText(QRectF(BOX.left(), top, WIDTH, 17), CENTRED, mark.caption)
        left, length = BOX.left() + 14, WIDTH - 28
        for colour, share in mark.bar:
            painter.fillRect(QRectF(left, BOX.bottom() - 10, share * length, 5), QColor(colour))
            left += share * length


def _through(points: list[Position]) -> QPainterPath:
    path = QPainterPath(QPointF(*points[0]))
    for (x, y), (to_x, to_y) in pairwise(points):
        if to_x >= x - HEAD:
            path.cubicTo((x + to_x) / 2, y, (x + to_x) / 2, to_y, to_x, to_y)
            continue
        # Pointing back, it goes between its two skills if there is room, or else below both.
        # Through the gap beside its first skill, since halfway may be behind a third.
        gap = y + max(-ROW, min(ROW, to_y - y)) / 2
        back = gap if abs(y - to_y) > HEIGHT + 16 else max(y, to_y) + HEIGHT / 2 + 16
        path.cubicTo(x + 36, y, x + 36, back, x, back)
        path.lineTo(to_x, back)
        path.cubicTo(to_x - 30, back, to_x - 30, to_y, to_x, to_y)
    return path


class Curve(QGraphicsPathItem):
    """An arrow between two points. One that joins no skills shows the arrow that is being drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.light = Light.TARGET
        self.implied = False
        self.note: Note | None = None
        self._points: list[Position] = []
        self._bounds = QRectF()
        self._head = QPolygonF()
        self.setPen(Qt.PenStyle.NoPen)
        self.setZValue(-1)

    def join(self, start: QPointF, tip: QPointF, obstacles: Obstacles | None = None, lane: float = 0) -> None:
        first, last = (start.x(), start.y()), (tip.x() - HEAD, tip.y())
        points = [first, *(obstacles.route(first, last, lane) if obstacles else ()), last]
        if points == self._points:
            return
        path = _through(points)
        self.prepareGeometryChange()
        self._points, self._bounds = points, path.controlPointRect().adjusted(-HEAD, -HEAD, HEAD + 2, HEAD)
        self._head = QPolygonF([tip, QPointF(last[0], last[1] - 5.5), QPointF(last[0], last[1] + 5.5)])
        self.setPath(path)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        return QPainterPathStroker(QPen(Qt.GlobalColor.black, 14)).createStroke(self.path())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        palette, support = self.scene().palette(), self.note.support if self.note else None
        if self.light is Light.TARGET or (self.isSelected() and self.light is not Light.LOOP):
            ink, width = palette.accent().color(), 3.0
        elif self.light is Light.PLAIN and support in (Support.DOUBTED, Support.SUGGESTED):
            ink, width = QColor(FAULT) if support is Support.DOUBTED else palette.accent().color(), 2.4
        else:
            ink = QColor(INKS.get(self.light, palette.placeholderText().color()))
            width = 2.4 if self.light in INKS else 1.6
            ink.setAlphaF(0.25 if self.light is Light.FADED else 0.45 if self.implied else 1)
        if painter.worldTransform().m11() < LEGIBLE_FROM:
            painter.strokePath(self.path(), QPen(ink, 0))  # a hairline is many times quicker
            return
        line = Qt.PenStyle.DashLine if self.implied else Qt.PenStyle.SolidLine
        painter.strokePath(
            self.path(), QPen(ink, width, Qt.PenStyle.DotLine if support is Support.SUGGESTED else line)
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawPolygon(self._head)


class ArrowItem(Curve):
    def __init__(self, before: SkillItem, after: SkillItem) -> None:
        super().__init__()
        self.ends = before, after
        self.arrow: Arrow = before.name, after.name
        self.light = Light.PLAIN
        self._lane = crc32("".join(self.arrow).encode()) % 5 / 4

    @property
    def sentence(self) -> str:
        if self.note and self.note.support is Support.SUGGESTED:
            return f"Suggested, and not drawn. {self.note.text}"
        implied = " Other arrows already imply this." if self.implied else ""
        note = f" {self.note.text}" if self.note else ""
        return f"{self.arrow[0]} comes before {self.arrow[1]}.{implied}{note}"

    def describe(self, implied: bool, note: Note | None) -> None:
        if (implied, note) != (self.implied, self.note) or not self.toolTip():
            self.implied, self.note = implied, note
            self.setToolTip(tooltip(self.sentence))
            self.update()

    def follow(self, obstacles: Obstacles) -> None:
        self.join(self.ends[0].dot, self.ends[1].inlet, obstacles, self._lane)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        super().paint(painter, option, widget)
        if self.note:
            badge = QRectF(-9, -9, 18, 18).translated(self.path().pointAtPercent(0.5))
            painter.setPen(Qt.PenStyle.NoPen)
            symbol, colour = self.note.support.value
            painter.setBrush(QColor(colour))
            painter.drawEllipse(badge)
            painter.setPen(Qt.GlobalColor.black)
            painter.setFont(_font(14))
            painter.drawText(badge, CENTRED, symbol)


SELECTABLE = QGraphicsItem.GraphicsItemFlag.ItemIsSelectable
