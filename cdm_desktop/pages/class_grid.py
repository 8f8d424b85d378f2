"""A class's students by skills, with the headings again on every page."""

import math
from functools import partial

from PySide6.QtGui import QPainter

from cdm_desktop.analysis.states import State
from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.lettering import ACCENT, GREY, TINT, Style, Text, shortened, text_width
from cdm_desktop.reports.classes import ClassReport, Pupil
from cdm_desktop.reports.progress import HEADING

MOST_UPRIGHT = 20
"""With more skills the page is turned on its side."""
_NAME, _POINTS, _CORRECT = 150, 52, 42
_NARROWEST, _WIDEST, _LEVEL_FROM = 11.5, 90, 42
_TALLEST_HEADING = 110
_SYMBOL = 10
_NOTE = Style(8, colour=GREY)
_BODY, _FIGURE = Style(8.5), Style(8.5, align="centre")
_HEADING, _LEVEL = Style(7.5), Style(7.5, align="centre")


def draw_grid(document: PagedDocument, report: ClassReport) -> None:
    """Draw the class's grid. Skills that do not fit across the page follow in a further one."""
    room, skills = document.width - _NAME - _POINTS - _CORRECT, len(report.skills)
    across = math.ceil(skills / math.ceil(skills / int(room / _NARROWEST)))
    for first in range(0, skills, across):
        _Grid(document, report, range(first, min(first + across, skills)), min(room / across, _WIDEST)).draw()
    if any(any(student.overridden) for student in report.students):
        document.write("A symbol in a box is the teacher's judgement, not the test's.", _NOTE)
    if report.progress:
        document.write(f'The grid shows this test alone. For earlier results, see "{HEADING}".', _NOTE)


class _Grid:
    def __init__(self, document: PagedDocument, report: ClassReport, skills: range, step: float) -> None:
        self._document, self._report, self._skills, self._step = document, report, skills, step
        self._start = document.left + _NAME + _POINTS + _CORRECT
        names = [report.skills[at].name for at in skills]
        self._level = step >= _LEVEL_FROM and all(
            text_width(name, _LEVEL) <= 4 * step
            and all(text_width(word, _LEVEL) <= step - 3 for word in name.split())
            for name in names
        )
        if self._level:
            self._headings = [Text(name, _LEVEL, step - 3) for name in names]
            self._height = max(text.height for text in self._headings)
        else:
            # A name that is cut short is found by its number in the table of skills.
            numbered = (f"{at + 1}. {name}" for at, name in zip(skills, names, strict=True))
            lines = [shortened(name, _HEADING, _TALLEST_HEADING) for name in numbered]
            self._headings = [Text(line, _HEADING, 2 * _TALLEST_HEADING) for line in lines]
            self._height = max(text_width(line, _HEADING) for line in lines)

    def draw(self) -> None:
        document = self._document
        document.make_room(self._height + 90)
        self._head()
        for number, student in enumerate(self._report.students):
            called = f"{student.label} ({student.note.lower()})" if student.note else student.label
            name = Text(called, _BODY, _NAME - 6)
            height = max(name.height, _SYMBOL) + 3
            if document.make_room(height):
                self._head()
            if number % 2:
                document.box(document.left, document.y, document.width, height, TINT)
            document.place(name, document.left + 2, document.y + 1.5)
            self._results(student, document.y + 1.5)
            document.y += height
        document.rule()
        document.y += 6

    def _head(self) -> None:
        document = self._document
        self._legend()
        foot = document.y + self._height
        for at, text in enumerate(self._headings):
            x = self._start + at * self._step
            if self._level:
                document.place(text, x + 1.5, foot - text.height)
            else:
                document.add(partial(_upwards, text, x + (self._step - text.height) / 2, foot))
        x, y = document.left, foot - _HEADING.line_height
        document.place(Text("Student", _HEADING, _NAME), x + 2, y)
        document.place(Text("Marks", _LEVEL, _POINTS), x + _NAME, y)
        document.place(Text("Correct", _LEVEL, _CORRECT), x + _NAME + _POINTS, y)
        document.y = foot + 3
        document.rule(ACCENT, 0.8)
        document.y += 1

    def _legend(self) -> None:
        document, style = self._document, _NOTE
        x, widest, height = document.left + 2, document.width / len(State) - 26, 0.0
        for state, word in zip(State, self._report.criteria.words, strict=True):
            text = Text(word, style, min(text_width(word, style), widest))
            document.symbol(state, x, document.y, _SYMBOL)
            document.place(text, x + 13, document.y)
            x, height = x + text.width + 25, max(height, text.height)
        document.y += height + 7

    def _results(self, student: Pupil, y: float) -> None:
        document, x = self._document, self._document.left + _NAME
        if not math.isnan(student.points):
            points = f"{round(student.points, 2):g}/{round(student.out_of, 2):g}"
            style = _FIGURE if text_width(points, _FIGURE) <= _POINTS else Style(6.5, align="centre")
            document.place(Text(points, style, _POINTS), x, y)
        if not math.isnan(student.correct):
            document.place(Text(f"{student.correct:.0%}", _FIGURE, _CORRECT), x + _POINTS, y)
        for at, skill in enumerate(self._skills):
            left = self._start + at * self._step + (self._step - _SYMBOL) / 2
            if student.overridden[skill]:
                document.box(left - 1, y - 0.5, _SYMBOL + 2, _SYMBOL + 2, edge="#000000")
            document.symbol(student.states[skill], left, y + 0.5, _SYMBOL)


def _upwards(text: Text, x: float, foot: float, painter: QPainter) -> None:
    painter.save()
    painter.translate(x, foot)
    painter.rotate(-90)
    text.draw(painter, 0, 0)
    painter.restore()
