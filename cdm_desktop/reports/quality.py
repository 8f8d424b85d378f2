"""The sheets on whether the test can be trusted."""

from collections.abc import Sequence

from cdm_desktop.analysis.findings.dismissal import is_dismissed
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.quality.section import Cell, Section
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.reports.sheets import Column, Kind, Sheet, Value

_LONGEST_TITLE = 31
"""Excel's limit on the length of a sheet's name."""


def spelt(cell: Cell) -> str:
    return "–" if cell is None else cell if isinstance(cell, str) else f"{cell:,}"


def statistics_line(section: Section) -> str:
    return "  ·  ".join(f"{name}: {spelt(figure)}" for name, figure in section.statistics)


def filled_columns(section: Section) -> list[int]:
    places = range(len(section.headings))
    return [at for at in places if any(row[at] not in (None, "") for row in section.rows)]


def quality_sheets(
    test: AssessmentView, findings: Sequence[Finding], sections: Sequence[Section], left_out: Sequence[str]
) -> list[Sheet]:
    return [
        _findings(test, findings, left_out),
        *([_in_brief(sections)] if sections else []),
        *(_table(section) for section in sections if section.rows),
    ]


def _findings(test: AssessmentView, findings: Sequence[Finding], left_out: Sequence[str]) -> Sheet:
    rows: list[list[Value]] = [
        [
            each.subject,
            "Dismissed" if is_dismissed(test, each) else "Open",
            each.text,
            each.evidence,
            each.fix.title if each.fix else None,
        ]
        for each in findings
    ]
    rows += [[None, "Not checked", reason, None, None] for reason in left_out]
    rows = rows or [[None, None, "The checks found nothing that needs action.", None, None]]
    prose = (Column(heading, Kind.PROSE) for heading in ("Finding", "Evidence", "Suggested fix"))
    return Sheet("Findings", [Column("About"), Column("Status"), *prose], rows)


def _in_brief(sections: Sequence[Section]) -> Sheet:
    rows: list[list[Value]] = []
    for section in sections:
        first, *others = section.statistics or [(None, None)]
        rows.append([section.title, section.sentence, *first])
        rows += [[section.title, None, *statistic] for statistic in others]
    columns = [
        Column("Check"),
        Column("Result", Kind.PROSE),
        Column("Statistic"),
        Column("Value", Kind.NUMBER),
    ]
    return Sheet("Test quality", columns, rows)


def _table(section: Section) -> Sheet:
    columns = [
        Column(heading, Kind.PROSE if any(isinstance(row[at], str) for row in section.rows) else Kind.NUMBER)
        for at, heading in enumerate(section.headings)
    ]
    return Sheet(f"Check - {section.title}"[:_LONGEST_TITLE], columns, section.rows)
