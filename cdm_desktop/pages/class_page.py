"""A teacher's report on paper: what to teach again, the grid, progress, the groups and the wrong answers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cdm_desktop.analysis.progress import COMPARED, MEANING
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.errors import counted
from cdm_desktop.pages.class_grid import MOST_UPRIGHT, draw_grid
from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.lettering import ACCENT, GREY, Style, Text
from cdm_desktop.pages.output import write_pdf
from cdm_desktop.reports.classes import ClassReport
from cdm_desktop.reports.progress import HEADING

MOST_MISTAKES = 10
_HEADING, _NOTE = Style(11, True, ACCENT), Style(8, colour=GREY)
_BODY, _LABEL = Style(8.5), Style(8.5, True)
_GAP = 8


def write_class_pdf(report: ClassReport, path: Path) -> None:
    write_pdf([class_document(report)], path, report.title)


def class_document(report: ClassReport) -> PagedDocument:
    document = PagedDocument(report.letterhead.paper, landscape=len(report.skills) > MOST_UPRIGHT)
    document.letterhead(report.letterhead, f"{report.test} · {report.date}", report.school)
    document.write(report.title, Style(15, True), after=2)
    for sentence in report.sentences:
        document.write(sentence, Style(9.5), after=1)
    document.y += _GAP
    draw_grid(document, report)
    for advice in report.advice:
        _section(document, advice.heading, advice.explanation)
        _lists(document, advice.lists)
    _progress(document, report)
    _mistakes(document, report)
    _skills(document, report)
    document.footers(f"{report.title} · {report.about}")
    return document


def _section(document: PagedDocument, heading: str, note: str) -> None:
    document.y += _GAP
    document.make_room(85)  # so that no heading is left alone at the foot of a page
    document.write(heading, _HEADING)
    document.write(note, _NOTE, after=3)


def _lists(document: PagedDocument, lists: Sequence[tuple[str, Sequence[str]]]) -> None:
    for skill, names in lists:
        many = counted(len(names), "student")
        label = f"{skill} ({len(names):,})" if skill else many
        _row(document, [(label, _LABEL, 0.3), ("; ".join(names), _BODY, 0.7)])


def _progress(document: PagedDocument, report: ClassReport) -> None:
    if not (progress := report.progress):
        return
    _section(document, HEADING, " ".join((MEANING, *progress.notices)))
    secure = report.criteria.words[State.SECURE]
    headings = ("Skill", "As a whole", f"{secure} before", f"{secure} now", *(each.word for each in COMPARED))
    rows = [
        (
            each.skill,
            each.trend,
            f"{each.secure_before:.0%}",
            f"{each.secure_now:.0%}",
            *map(str, each.counts),
        )
        for each in progress.changes
    ]
    if rows:
        _table(document, headings, rows, (0.24, 0.16, 0.085, 0.085, 0.085, 0.07, 0.07, 0.105, 0.1))
    else:
        document.write("No student in this class was assessed on a skill both times.", _BODY)
    document.y += _GAP
    _lists(document, progress.lists)


def _mistakes(document: PagedDocument, report: ClassReport) -> None:
    if not report.mistakes:
        return
    rest = " The class's workbook has the others." if len(report.mistakes) > MOST_MISTAKES else ""
    _section(document, "Commonest wrong answers", f"Each may point to a shared misunderstanding.{rest}")
    rows = [
        (
            f"{each.question}, form {each.form}" if each.form else each.question,
            each.answer,
            " or ".join(each.key),
            f"{each.students} of {each.answered}",
        )
        for each in report.mistakes[:MOST_MISTAKES]
    ]
    _table(document, ("Question", "Wrong answer", "Right answer", "Students"), rows, (0.3, 0.28, 0.28, 0.14))


def _skills(document: PagedDocument, report: ClassReport) -> None:
    _section(document, "The class by skill", "How many students are in each state, absent ones included.")
    rows = [
        (f"{number}. {skill.name}", *(f"{skill.students[state]:,}" for state in State))
        for number, skill in enumerate(report.skills, 1)
    ]
    _table(document, ("Skill", *report.criteria.words), rows, (0.4, 0.12, 0.16, 0.16, 0.16))


def _table(
    document: PagedDocument, headings: Sequence[str], rows: Sequence[Sequence[str]], shares: Sequence[float]
) -> None:
    head = [(words, replace(_NOTE, bold=True), share) for words, share in zip(headings, shares, strict=True)]
    _row(document, head)
    for row in rows:
        _row(document, [(words, _BODY, share) for words, share in zip(row, shares, strict=True)], head)


Cells = Sequence[tuple[str, Style, float]]
"""A row's cells, each as its text, its style and its share of the page's width."""


def _row(document: PagedDocument, cells: Cells, head: Cells = ()) -> None:
    """Draw a row under a rule, repeating `head` if it starts a page. A cell taller than a page flows on."""
    texts = [Text(words, style, share * document.width - _GAP) for words, style, share in cells]
    if document.make_room(max(text.height for text in texts) + 5) and head:
        _row(document, head)
    document.rule()
    document.y += 2.5
    lefts = [document.left + document.width * sum(cell[2] for cell in cells[:at]) for at in range(len(cells))]
    document.flow_beside(list(zip(texts, lefts, strict=True)))
    document.y += 2.5
