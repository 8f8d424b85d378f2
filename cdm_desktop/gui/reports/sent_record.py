"""What has gone out, and whose page has changed since."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.errors import counted, listed
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn
from cdm_desktop.reports.sent import Ledger

ADVICE = (
    "Reports are listed here once they are written or printed, and so is any page that changes afterwards."
)


class SentRecordView(QWidget):
    def __init__(self, write: Callable[[], object], print_: Callable[[], object]) -> None:
        super().__init__()
        self.summary, self.children_table = (
            label(role="strong"),
            TableView("The children whose page has changed"),
        )
        self.exports = TableView("The reports that were written or printed")
        self.write_button = button("Write only these…", write)
        self.print_button = button("Print only these…", print_)
        self._advice = label(ADVICE, "muted", centred=True)
        self.new_rule = QCheckBox("Also correct those that differ only by the new rule")
        self.new_rule.hide()
        self.outstanding = 0
        """This many pages are changed or not yet sent."""
        above, column = QHBoxLayout(), QVBoxLayout(self)
        above.addWidget(self.summary, 1)
        above.addWidget(self.print_button)
        above.addWidget(self.write_button)
        column.addLayout(above)
        column.addWidget(self.new_rule)
        column.addWidget(self.children_table, 3)
        column.addWidget(self.exports, 2)
        column.addWidget(self._advice, 1)
        for table in (self.children_table, self.exports):
            table.horizontalHeader().setStretchLastSection(True)

    def present(self, ledger: Ledger) -> None:
        rows, students = [*ledger.changed, *ledger.waiting, *ledger.by_rule], ledger.test.inputs()[0].students
        lost, self.outstanding = ledger.withdrawn, len(rows) - len(ledger.by_rule)
        self.new_rule.setVisible(bool(ledger.by_rule))
        if not ledger.by_rule:
            self.new_rule.setChecked(False)

        def who(column: str, at: int) -> str:
            holder, row = (lost, at) if at < len(lost) else (students, rows[at - len(lost)])
            return getattr(holder, column)[row]

        def how(at: int) -> str:
            if at < len(lost):
                return "Now gets no page. Tell the family that the earlier one no longer holds."
            if (row := rows[at - len(lost)]) in ledger.by_rule:
                return f"Only by the new rule. {ledger.by_rule[row]}"
            return ledger.changed.get(row, "Has had no page yet")

        columns = [
            ViewColumn("Student", partial(who, "ids")),
            ViewColumn("Name", partial(who, "names")),
            ViewColumn("Class", lambda at: " ".join((who("schools", at), who("classes", at))).strip()),
            ViewColumn("What has changed", how, widest=2000),
        ]
        self.children_table.fill(len(lost) + len(rows), columns)
        self.summary.setText(_summary(ledger))
        self._list_exports(ledger.test.assessment)
        begun = bool(ledger.test.assessment.exports)
        for part in (self.children_table, self.exports, self.print_button, self.write_button):
            part.setVisible(begun)
        self._advice.setVisible(not begun)

    def _list_exports(self, assessment: Assessment) -> None:
        exports, last = assessment.exports[::-1], len(assessment.exports) - 1
        pages = Counter(page.export for page in assessment.sent)
        corrected = Counter(page.export for page in assessment.sent if page.corrected)
        columns = [
            ViewColumn("When", lambda at: f"{exports[at].when.astimezone():%Y-%m-%d %H:%M}"),
            ViewColumn("How", lambda at: "Printed" if exports[at].printed else "Files"),
            ViewColumn("Family pages", lambda at: f"{pages[last - at]:,}", centred=True),
            ViewColumn("Marked as corrected", lambda at: f"{corrected[last - at]:,}", centred=True),
            ViewColumn("For", lambda at: listed(exports[at].readers).capitalize()),
        ]
        self.exports.fill(len(exports), columns)


def _summary(ledger: Ledger) -> str:
    if not ledger.test.assessment.sent:
        return "No family page has gone out yet."
    counts = {
        "changed": len(ledger.changed),
        "not sent yet": len(ledger.waiting),
        "withdrawn": len(ledger.lost),
        "different only by the new rule": len(ledger.by_rule),
    }
    parts = [f"{counted(count, 'page')} {what}" for what, count in counts.items() if count]
    return f"{listed(parts)}." if parts else "Every family has its page as it now stands."
