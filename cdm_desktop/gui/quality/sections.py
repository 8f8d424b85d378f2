"""A check on screen: its sentence, and one click deeper its statistics and its table."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.analysis.quality.section import Section
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn
from cdm_desktop.jobs.check import Checks
from cdm_desktop.reports.quality import filled_columns, spelt, statistics_line

SHOW, HIDE = "Show the figures", "Hide the figures"


class SectionCard(QFrame):
    def __init__(self, section: Section, *, opened: bool = False) -> None:
        super().__init__()
        self.section, self.table = section, TableView(section.title)
        self.setProperty("role", "card")
        self.toggle = button(SHOW, self._toggle)
        self.toggle.setProperty("role", "link")
        self.toggle.setAccessibleDescription(section.title)
        head = QHBoxLayout()
        head.addWidget(label(section.title, "strong"), 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 10, 14, 10)
        column.setSpacing(4)
        column.addLayout(head)
        column.addWidget(label(section.sentence))
        self._statistics = label(statistics_line(section), "muted")
        for deeper in (self._statistics, self.table):
            column.addWidget(deeper)
            deeper.hide()
        head.addWidget(self.toggle)  # even if unseen, since a button with no parent is never freed
        if not (section.rows or section.statistics):
            self.toggle.hide()
        elif opened:
            self._toggle()

    def _toggle(self) -> None:
        opening, rows = self.toggle.text() == SHOW, self.section.rows
        if opening and rows:
            self.table.fill(len(rows), [self._column(at) for at in filled_columns(self.section)])
            self.table.fit_rows()
        self._statistics.setVisible(opening and bool(self.section.statistics))
        self.table.setVisible(opening and bool(rows))
        self.toggle.setText(HIDE if opening else SHOW)

    def _column(self, at: int) -> ViewColumn:
        rows = self.section.rows
        words = any(isinstance(row[at], str) for row in rows)

        def text(row: int) -> str:
            cell = rows[row][at]
            return f"{cell:,.3f}" if isinstance(cell, float) else spelt(cell)

        return ViewColumn(self.section.headings[at], text, centred=not words, widest=500)


def unchecked_parts(checks: Checks) -> list[QWidget]:
    reasons = "\n".join(f"•  {reason}" for reason in checks.left_out)
    return [label("Not checked", "strong"), label(reasons, "muted")] if reasons else []
