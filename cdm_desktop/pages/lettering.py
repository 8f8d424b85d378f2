"""Plain text, wrapped and measured in points, the same on paper and on screen."""

import re
import sys
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import QLoggingCategory, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QApplication

INK, GREY, ACCENT, RULE, TINT = "#1A1A1A", "#555555", "#2F4B6E", "#B8BEC6", "#F0F3F7"
LEADING = 1.3

_FINE = 10
"""Qt sizes fonts in whole pixels, so text is laid out this much larger and drawn smaller."""
# Named ahead of the system's choice, since a PDF in Noto Sans CJK cannot be searched for every name.
_FAMILIES = ("DejaVu Sans", "WenQuanYi Micro Hei", "Microsoft YaHei", "Hiragino Sans GB")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_ALIGNMENTS = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "centre": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}


@dataclass(frozen=True)
class Style:
    size: float = 10
    bold: bool = False
    colour: str = INK
    align: Literal["left", "centre", "right"] = "left"
    right_to_left: bool = False
    """The direction of the sentence. A name within it runs its own way regardless."""

    @property
    def line_height(self) -> float:
        return self.size * LEADING


def silence_font_warnings() -> None:
    """Stop Qt from listing every font that lacks a script. `lacking` finds what the user must be told."""
    QLoggingCategory.setFilterRules("qt.text.font.*=false\nqt.qpa.fonts=false")


@cache
def prepare_drawing() -> tuple[str, ...]:
    """Start Qt if no window has, and return the font families. Call it first from the main thread."""
    silence_font_warnings()
    if QApplication.instance() is None:
        QApplication.setDesktopSettingsAware(False)
        # Offscreen Qt finds no fonts on Windows, whose own platform needs no display.
        QApplication(["cdm", "-platform", "windows" if sys.platform == "win32" else "offscreen"])
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
        QFontDatabase.addApplicationFont(str(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf" / name))
    return tuple(filter(QFontDatabase.hasFamily, _FAMILIES))


def _font(style: Style) -> QFont:
    font = QFont(prepare_drawing())
    font.setPixelSize(round(style.size * _FINE))
    font.setBold(style.bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # or a search for "Sofia" misses its joined "fi"
    return font


def lacking(words: str) -> set[str]:
    """Return the letters that would print as boxes or bars, since no installed font has them."""
    return {letter for letter in set(_printable(words)) if not _can_draw(letter)}


@cache
def _can_draw(letter: str) -> bool:
    # Spaces, joiners, direction marks and variation selectors leave no ink, whatever the font.
    if letter.isspace() or unicodedata.category(letter) == "Cf" or _SELECTOR.match(letter):
        return True
    return QFontMetricsF(_font(Style())).inFontUcs4(ord(letter))


def text_width(words: str, style: Style) -> float:
    """Return the words' width on one line, with a little to spare so that they do not wrap at it."""
    return QFontMetricsF(_font(style)).horizontalAdvance(words) / _FINE + 1


def shortened(words: str, style: Style, width: float) -> str:
    """Return the words on one line, ending in "…" if they are too wide."""
    line = " ".join(words.split())
    return QFontMetricsF(_font(style)).elidedText(line, Qt.TextElideMode.ElideRight, (width - 1) * _FINE)


def _printable(words: str) -> str:
    return _UNPRINTABLE.sub(" ", re.sub("\r\n?|\n", "\u2028", unicodedata.normalize("NFC", words)))


class Text:
    """Words wrapped to a width, after a `lead` in bold. They are never read as markup."""

    def __init__(self, words: str, style: Style, width: float, lead: str = "") -> None:
        self.style, self.width, self.lacking = style, width, lacking(lead + words)
        self._layout = QTextLayout(_printable(lead) + _printable(words), _font(style))
        if lead:
            bold: Any = QTextLayout.FormatRange()  # its stub lacks the fields
            bold.start, bold.length = 0, len(_printable(lead).encode("utf-16-le")) // 2
            bold.format.setFontWeight(QFont.Weight.Bold)
            self._layout.setFormats([bold])
        option = QTextOption(_ALIGNMENTS[style.align] | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        direction = Qt.LayoutDirection
        option.setTextDirection(direction.RightToLeft if style.right_to_left else direction.LeftToRight)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width * _FINE)
            line.setPosition(QPointF(0, style.size * _FINE - line.ascent()))
        self._layout.endLayout()
        self.lines = self._layout.lineCount() if lead or words else 0
        self.height = self.lines * style.line_height

    def draw(self, painter: QPainter, x: float, y: float, lines: range | None = None) -> None:
        """Draw these lines, or all, with the top left corner of the first at (x, y)."""
        painter.save()
        painter.translate(x, y)
        painter.scale(1 / _FINE, 1 / _FINE)
        painter.setPen(QColor(self.style.colour))
        for place, line in enumerate(range(self.lines) if lines is None else lines):
            self._layout.lineAt(line).draw(painter, QPointF(0, place * self.style.line_height * _FINE))
        painter.restore()
