"""A family's report laid out on paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.lettering import ACCENT, GREY, INK, RULE, TINT, Style, Text
from cdm_desktop.reports.family import FamilyReport, SkillLine


@dataclass(frozen=True)
class _Fit:
    size: float
    gap: float
    most_skills: int
    """With more skills than this, it is not worth trying for one page at this size."""
    stacked: bool = False
    """True puts a description below its title, not after it."""


_FITS = (_Fit(10, 8, 10, True), _Fit(9, 5, 18, True), _Fit(8.5, 4, 22), _Fit(8, 2.5, 22), _Fit(7.5, 1.5, 15))
_FLOWING = _FITS[1]
_GUTTER = 6
_SHORT_VERDICT = 24


def family_document(report: FamilyReport) -> PagedDocument:
    """Return the report in the largest type that keeps it to one page, or else at an easy size on several."""
    tried = (_FamilyLayout(report, fit).document for fit in _FITS if len(report.skills) <= fit.most_skills)
    document = (
        next((each for each in tried if len(each.pages) == 1), None)
        or _FamilyLayout(report, _FLOWING).document
    )
    document.footers(report.child, report.labels.page)
    return document


def _column_shares(lines: Sequence[SkillLine]) -> tuple[float, float, float]:
    """Return the columns' shares of the page's width. The evidence gets more where it has more to say."""
    skills = sum(len(line.title) + len(line.description) for line in lines)
    evidence = sum(len(line.evidence) for line in lines)
    verdict = 0.28 if any(len(line.verdict) > _SHORT_VERDICT for line in lines) else 0.23
    skill = (1 - verdict) * min(max(skills / (skills + 1.2 * evidence), 0.36), 0.6)
    return skill, verdict, 1 - skill - verdict


class _FamilyLayout:
    def __init__(self, report: FamilyReport, fit: _Fit) -> None:
        self.report, self.fit = report, fit
        self.document = PagedDocument(report.letterhead.paper, right_to_left=report.right_to_left)
        self.body = self.document.directed(Style(fit.size))
        self._top()
        self._table()
        self._steps()
        self._bottom()

    def _style(self, larger: float = 0, bold: bool = False, colour: str = INK) -> Style:
        return replace(self.body, size=self.fit.size + larger, bold=bold, colour=colour)

    def _top(self) -> None:
        page, report, gap = self.document, self.report, self.fit.gap
        page.letterhead(report.letterhead, report.title, report.school, 3 + gap)
        page.write(report.child, self._style(gap + 2, bold=True))
        page.write(report.details, self._style(colour=GREY), after=3 + gap)
        for note in report.notes:
            self._panel(Text(note, self._style(bold=True), page.width - 2 * _GUTTER), edge=INK)
        self._panel(Text(report.opening, self._style(1.5), page.width - 2 * _GUTTER), fill=TINT)

    def _panel(self, text: Text, fill: str = "", edge: str = "", least: float = 0) -> None:
        """Draw text in a box. Text that is too long for the page flows on without the box."""
        page, pad = self.document, 2 + self.fit.gap / 2
        height = max(text.height + 2 * pad, least)
        if height > page.room:
            page.flow(text, page.left + _GUTTER)
        else:
            page.box(page.left, page.y, page.width, height, fill, edge)
            page.place(text, page.left + _GUTTER, page.y + pad)
            page.y += height
        page.y += 2 + self.fit.gap

    def _table(self) -> None:
        page, gap = self.document, self.fit.gap
        shares = _column_shares(self.report.skills)
        widths = [share * page.width - _GUTTER for share in shares]
        offsets = [sum(shares[:at]) * page.width for at in range(len(shares))]
        symbol, side = offsets[1], self.fit.size + 2
        offsets[1], widths[1] = symbol + side + 4, widths[1] - side - 4
        xs = list(map(page.x, offsets, widths, strict=True))
        style = self._style(bold=True, colour=ACCENT)
        headings = [Text(*each) for each in zip(self.report.labels.columns, [style] * 3, widths, strict=True)]

        def head() -> None:
            for text, x in zip(headings, xs, strict=True):
                page.place(text, x, page.y)
            page.y += max(text.height for text in headings) + 2
            page.rule(ACCENT, 0.8)

        head()
        for line in self.report.skills:
            cells = self._cells(line, widths)
            if page.make_room(max(cell.height for cell in cells) + gap + 1):
                head()
            page.y += (gap + 1) / 2
            page.symbol(line.state, page.x(symbol, side), page.y + (self.body.line_height - side) / 2, side)
            page.flow_beside(list(zip(cells, xs, strict=True)))
            page.y += (gap + 1) / 2
            page.rule()
        page.y += 4 + gap

    def _cells(self, line: SkillLine, widths: list[float]) -> list[Text]:
        return [
            self._titled(line.title, line.description, widths[0]),
            Text(line.verdict, self.body, widths[1]),
            Text(line.evidence, self.body, widths[2]),
        ]

    def _titled(self, title: str, words: str, width: float) -> Text:
        between = "" if not (title and words) else "\n" if self.fit.stacked else "  "
        return Text(between + words, self.body, width, lead=title)

    def _heading(self, words: str, kept: float) -> None:
        """Write a heading, on the same page as the first `kept` points of what follows."""
        style = self._style(1, True, ACCENT)
        self.document.make_room(style.line_height + 2 + kept)
        self.document.write(words, style, after=2)

    def _steps(self) -> None:
        page, steps = self.document, self.report.steps
        indent = 2 * self.fit.size if len(steps) > 1 else 0
        texts = [self._titled(step.title, step.advice, page.width - indent) for step in steps]
        self._heading(self.report.labels.next_steps, texts[0].height)
        for number, text in enumerate(texts, 1):
            page.make_room(text.height)
            if indent:
                page.place(Text(f"{number}.", self._style(bold=True), indent), page.x(0, indent), page.y)
            page.flow(text, page.x(indent, text.width))
            page.y += self.fit.gap / 2 + 1
        page.y += 2 + self.fit.gap / 2

    def _bottom(self) -> None:
        page, report = self.document, self.report
        comment = Text(report.comment, self.body, page.width - 2 * _GUTTER)
        closing = Text("\n".join(report.closing), self._style(-0.5, colour=GREY), page.width)
        below, least = closing.height + self.fit.gap + 3, 3 * self.fit.size
        self._heading(report.labels.comment, min(max(comment.height + 12, least), 200) + below)
        # What the page has to spare is room to write by hand.
        self._panel(comment, edge=RULE, least=max(least, min(page.room - below, 90)))
        page.flow(closing, page.left)
