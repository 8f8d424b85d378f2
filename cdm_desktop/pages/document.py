"""Pages laid out from the top down, in points, before anything is drawn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPen

from cdm_desktop.analysis.states import State
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.pages.lettering import ACCENT, GREY, INK, RULE, Style, Text, shortened

Mark = Callable[[QPainter], None]

MARGIN = 40
_LOGO = QSizeF(120, 42)
_FOOT = Style(7.5, colour=GREY)


class PagedDocument:
    """One reader's pages. `x` and `y` count from the page's corner, and `self.y` is where to go on."""

    def __init__(self, paper: str, *, landscape: bool = False, right_to_left: bool = False) -> None:
        self.landscape, self.right_to_left = landscape, right_to_left
        self.paper = QPageSize(QPageSize.PageSizeId[paper])
        size = self.paper.size(QPageSize.Unit.Point)
        self.size = size.transposed() if landscape else size
        self.left, self.width = float(MARGIN), self.size.width() - 2 * MARGIN
        self.top, self.bottom = MARGIN - 4.0, self.size.height() - MARGIN - 4
        self.y = self.top
        self.pages: list[list[Mark]] = [[]]
        self.lacking: set[str] = set()
        """The letters on its pages that no installed font has."""

    @property
    def room(self) -> float:
        return self.bottom - self.y

    def x(self, offset: float, width: float) -> float:
        """Return the left edge of something that starts `offset` along the line, in reading direction."""
        return self.left + (self.width - offset - width if self.right_to_left else offset)

    def directed(self, style: Style) -> Style:
        return replace(
            style, right_to_left=self.right_to_left, align="right" if self.right_to_left else "left"
        )

    def new_page(self) -> None:
        self.pages.append([])
        self.y = self.top

    def make_room(self, height: float) -> bool:
        """Start a new page unless this height fits on the present one, and say whether one was started."""
        if turned := height > self.room and self.y > self.top:
            self.new_page()
        return turned

    def add(self, mark: Mark) -> None:
        """Add a drawing of the caller's own, in points, to the present page."""
        self.pages[-1].append(mark)

    def place(self, text: Text, x: float, y: float, lines: range | None = None) -> None:
        self.lacking |= text.lacking
        self.add(lambda painter: text.draw(painter, x, y, lines))

    def write(self, words: str, style: Style, after: float = 0) -> None:
        """Write a paragraph across the page."""
        self.flow(Text(words, style, self.width), self.left)
        self.y += after

    def flow(self, text: Text, x: float) -> None:
        """Place the text at `self.y`, and carry on to further pages what does not fit."""
        self.flow_beside([(text, x)])

    def flow_beside(self, columns: Sequence[tuple[Text, float]]) -> None:
        """Flow texts of one size side by side, each at its own x."""
        step, lines, done = columns[0][0].style.line_height, max(text.lines for text, _ in columns), 0
        while done < lines:
            self.make_room(step * min(lines - done, 2))
            fitting = min(lines - done, max(int(self.room / step + 1e-6), 1))
            for text, x in columns:
                self.place(text, x, self.y, range(done, min(done + fitting, text.lines)))
            self.y += fitting * step
            done += fitting

    def box(self, x: float, y: float, width: float, height: float, fill: str = "", edge: str = "") -> None:
        def draw(painter: QPainter) -> None:
            painter.setPen(QPen(QColor(edge), 0.6) if edge else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(x, y, width, height))

        self.add(draw)

    def rule(self, colour: str = RULE, weight: float = 0.5) -> None:
        """Draw a line across the page at `self.y`."""
        self.box(self.left, self.y - weight / 2, self.width, weight, colour)

    def symbol(self, state: State, x: float, y: float, size: float = 10) -> None:
        """Draw a state's circle or dash in the square whose top left corner is (x, y)."""
        self.add(lambda painter: _draw_symbol(painter, state, QRectF(x, y, size, size)))

    def letterhead(self, letterhead: Letterhead, title: str, school: str = "", after: float = 8) -> None:
        """Draw the logo, the school (`school` if given) and a title, above a rule."""
        logo = _picture(letterhead.logo)
        size = QSizeF(0, 0)
        if not logo.isNull():
            size = QSizeF(logo.size()).scaled(_LOGO, Qt.AspectRatioMode.KeepAspectRatio)
            frame = QRectF(self.left + self.width - size.width(), self.y, size.width(), size.height())
            self.add(lambda painter: painter.drawImage(frame, logo))
        below = self.y + size.height()
        for words, style in ((school or letterhead.school, Style(13, True, ACCENT)), (title, Style(10))):
            self.flow(Text(words, self.directed(style), self.width - size.width() - 12), self.left)
            self.y += 1
        self.y = max(self.y, below) + 4
        self.rule(ACCENT, 1.2)
        self.y += after

    def footers(self, words: str, numbered: str = "Page {page} of {pages}") -> None:
        """Say on every page whose it is and, if there are several, which. Call it after all else."""
        own = Text(shortened(words, _FOOT, self.width - 110), _FOOT, self.width)
        self.lacking |= own.lacking
        right, y = Style(_FOOT.size, colour=GREY, align="right"), self.bottom + 8
        for number, page in enumerate(self.pages, 1):
            which = numbered.format(page=number, pages=len(self.pages)) if len(self.pages) > 1 else ""
            count = Text(which, right, self.width)
            page.extend(partial(text.draw, x=self.left, y=y) for text in (own, count))


@lru_cache(maxsize=1)
def _picture(png: bytes) -> QImage:
    """Return the logo as one image for all pages, so that a PDF holds it once."""
    return QImage.fromData(png)


def _draw_symbol(painter: QPainter, state: State, square: QRectF) -> None:
    size = square.width()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(state.colour))
    painter.drawRoundedRect(square, size / 5, size / 5)
    circle = square.adjusted(size / 5, size / 5, -size / 5, -size / 5)
    painter.setPen(QPen(QColor(INK), size / 14))
    if state is State.NOT_ASSESSED:
        painter.drawLine(QLineF(circle.left(), circle.center().y(), circle.right(), circle.center().y()))
        return
    painter.setBrush(QColor(INK if state is State.SECURE else "white"))
    painter.drawEllipse(circle)
    if state is State.NOT_SURE:
        painter.setBrush(QColor(INK))
        painter.drawChord(circle, 90 * 16, 180 * 16)
