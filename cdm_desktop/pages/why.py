"""The reasons for a verdict, laid out on one page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from cdm_desktop.analysis.states import State
from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.lettering import ACCENT, GREY, INK, RULE, TINT, Style, Text, shortened
from cdm_desktop.reports.why import Line, Why

_SIZES = (10, 9, 8)
_GUTTER = 6
_ANSWER, _BAR, _POINTING = 0.36, 0.555, 0.66
"""Where these columns start, as shares of the page's width."""


def why_document(why: Why) -> PagedDocument:
    """Return the page in the largest type that fits. If none does, questions that agree share a line."""
    gathered = _gathered(why)
    tried = (_WhyLayout(why, lines, size).page for lines in (why.questions, gathered) for size in _SIZES)
    document = next((each for each in tried if len(each.pages) == 1), None)
    document = document or _WhyLayout(why, gathered, _SIZES[-1]).page
    document.footers(why.family.child, why.family.labels.page)
    return document


def _gathered(why: Why) -> list[Line]:
    alike = defaultdict(list)
    for line in why.questions:
        alike[replace(line, title="", detail="")].append(line.title)
    lines = (replace(line, detail=why.words.say("comma").join(names)) for line, names in alike.items())
    return sorted(lines, key=lambda line: -(line.pull or 0))


class _WhyLayout:
    def __init__(self, why: Why, questions: Sequence[Line], size: float) -> None:
        family, say = why.family, why.words.say
        self.page = page = PagedDocument(family.letterhead.paper, right_to_left=family.right_to_left)
        self.body = body = page.directed(Style(size))
        self.gap = 2 * size - 13
        page.letterhead(family.letterhead, family.title, family.school, self.gap + 3)
        page.write(family.child, replace(body, size=size + 6, bold=True))
        page.write(family.details, replace(body, colour=GREY), after=self.gap + 3)
        self._verdict(why)
        if questions:
            self._table((say("why_question"), say("why_answer"), say("why_points")), questions)
        self._table((say("why_elsewhere"), "", ""), why.elsewhere)
        page.write(say("why_verdict"), replace(body, bold=True, colour=ACCENT), after=2)
        page.write(why.conclusion, replace(body, size=size + 1), after=2 * self.gap)
        closing = (say("why_method"), say("one_day"), family.closing[-1])
        page.write("\n".join(closing), replace(body, size=size - 1, colour=GREY))

    def _verdict(self, why: Why) -> None:
        page, skill, side = self.page, why.skill, 2 * self.body.size
        large, start = replace(self.body, size=self.body.size + 2), side + 2 * _GUTTER
        page.write(why.words.say("why"), replace(large, bold=True, colour=ACCENT), after=3)
        width = page.width - start - _GUTTER
        about = f"  {shortened(skill.description, large, 2 * width)}" if skill.description else ""
        text = Text(f"{about}\n{skill.verdict}", large, width, lead=skill.title)
        page.box(page.left, page.y, page.width, text.height + 2 * _GUTTER, TINT)
        page.y += _GUTTER
        page.symbol(skill.state, page.x(_GUTTER, side), page.y + (text.height - side) / 2, side)
        page.flow(text, page.x(start, width))
        page.y += _GUTTER + 2 * self.gap

    def _table(self, titles: Sequence[str], lines: Sequence[Line]) -> None:
        page, bold = self.page, replace(self.body, bold=True, colour=ACCENT)
        page.flow_beside(self._cells(bold, "", *titles))
        page.y += 2
        page.rule(ACCENT, 0.8)
        for line in lines:
            detail = f"  {line.detail}" if line.title and line.detail else line.detail
            if not line.answer:
                detail = f"\n{line.detail}"
            cells = self._cells(self.body, line.title, detail, line.answer, line.pointing)
            page.make_room(max(text.height for text, _ in cells) + self.gap)
            page.y += self.gap / 2
            if line.pull is not None:
                self._bar(line.pull)
            page.flow_beside(cells)
            page.y += self.gap / 2
            page.rule()
        page.y += 2 * self.gap

    def _cells(
        self, style: Style, lead: str, words: str, answer: str, pointing: str
    ) -> list[tuple[Text, float]]:
        columns = (
            (lead, words, 0.0, _ANSWER if answer else _BAR),
            ("", answer, _ANSWER, _BAR),
            ("", pointing, _POINTING, 1.0),
        )
        cells = []
        for bold, plain, start, end in columns:
            width = (end - start) * self.page.width - _GUTTER
            cells.append((Text(plain, style, width, bold), self.page.x(start * self.page.width, width)))
        return cells

    def _bar(self, pull: int) -> None:
        """Draw a pull as up to three blocks on one side of a line, which reads in black and white too."""
        page, height = self.page, self.body.size - 2
        step = ((_POINTING - _BAR) * page.width - _GUTTER) / 6
        middle, top = _BAR * page.width + 3 * step, page.y + 3
        colour = (State.SECURE if pull > 0 else State.NEEDS_PRACTICE).colour
        for block in range(min(pull, 0), max(pull, 0)):
            page.box(page.x(middle + block * step, step), top, step, height, colour, INK)
        page.box(page.x(middle - 0.5, 1), top - 2, 1, height + 4, INK if pull else RULE)
