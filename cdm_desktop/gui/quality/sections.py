"""A check on screen: its sentence, then its statistics, and its table one click deeper."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.analysis.quality.section import Section
from cdm_desktop.gui.parts import button, label
from cdm_desktop.gui.tables import Column, Table
from cdm_desktop.jobs.check import Checks
from cdm_desktop.reports.quality import filled_columns, spelt, statistics_line

MOST_ROWS_SEEN = 10


class SectionCard(QFrame):
    def __init__(self, section: Section, *, opened: bool = False) -> None:
        super().__init__()
        self.section, self.table = section, Table(section.title)
        self.setProperty("role", "card")
        self.toggle = button("Show the table", self._toggle)
        self.toggle.setProperty("role", "link")
        self.toggle.setAccessibleDescription(section.title)
        head = QHBoxLayout()
        head.addWidget(label(section.title, "strong"), 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 10, 14, 10)
        column.setSpacing(4)
        column.addLayout(head)
        column.addWidget(label(section.sentence))
        if section.statistics:
            column.addWidget(label(statistics_line(section), "muted"))
        column.addWidget(self.table)
        self.table.hide()
        head.addWidget(self.toggle)  # even if unseen, since a button with no parent is never freed
        if not section.rows:
            self.toggle.hide()
        elif opened:
            self._toggle()

    def _toggle(self) -> None:
        opening, rows = self.table.isHidden(), self.section.rows
        if opening:
            self.table.fill(len(rows), [self._column(at) for at in filled_columns(self.section)])
            row_height = self.table.verticalHeader().defaultSectionSize()
            self.table.setFixedHeight(row_height * (min(len(rows), MOST_ROWS_SEEN) + 2))
        self.table.setVisible(opening)
        self.toggle.setText("Hide the table" if opening else "Show the table")

    def _column(self, at: int) -> Column:
        rows = self.section.rows
        words = any(isinstance(row[at], str) for row in rows)
        return Column(
            self.section.headings[at], lambda row: spelt(rows[row][at]), centred=not words, widest=500
        )


def unchecked_parts(checks: Checks) -> list[QWidget]:
    reasons = "\n".join(checks.left_out)
    return [label("Not checked", "strong"), label(reasons, "muted")] if reasons else []
