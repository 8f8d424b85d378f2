"""What was gained, kept and not yet reached since the earlier tests."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from cdm_desktop.analysis.progress import COMPARED, MEANING, Change, History
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.results.filters import ClassFilter
from cdm_desktop.gui.results.prepared_results import PreparedResults
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.students.match_panel import MatchDialog
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.scroll_page import ScrollPage
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, number_column, student_columns
from cdm_desktop.reports.notices import sentences

_TINTS = {
    Change.GAINED: "#44BB99",
    Change.KEPT: State.SECURE.colour,
    Change.LOST: State.NEEDS_PRACTICE.colour,
    Change.NOT_YET: State.NOT_SURE.colour,
}


class ProgressView(ScrollPage):
    def __init__(self, services: WindowServices) -> None:
        super().__init__("Progress")
        self._past: History
        self.classes, self.notice = ClassFilter(), label(role="warning")
        self.skills, self.students = TableView("Progress by skill"), TableView("Progress by student")
        self.classes.changed.connect(self._draw)
        self.students.setMinimumHeight(260)
        above, layout = QHBoxLayout(), QVBoxLayout()
        self.column.insertLayout(0, layout, 1)
        above.addWidget(self.classes, 1)
        above.addStretch(1)
        above.addWidget(button("Match students…", lambda: MatchDialog(services, self).open()))
        layout.addLayout(above)
        for widget in (self.notice, self.skills, label(MEANING, "muted"), self.students):
            layout.addWidget(widget)

    def present(self, results: PreparedResults) -> None:
        if (past := results.history) is None:
            return
        self._past, test, notices = past, past.test, sentences(past.notices)
        if unclear := results.unmatched:
            notices.append(f"No history is shown for {counted(unclear, 'student')} until you match them.")
        self.notice.setText(" ".join(notices))
        self.notice.setVisible(bool(notices))

        def tint(skill: int, row: int) -> str | None:
            return _TINTS.get(Change(past.changes.item(row, skill)))

        longest = f"{max(test.project.criteria.words, key=len)} on 0000-00-00"
        widths = np.where((past.changes == Change.CARRIED.value).any(axis=0), longest, Change.NO_HISTORY.word)
        columns = [
            ViewColumn(
                name, partial(past.caption, skill=at), True, partial(tint, at), width_of=str(widths[at])
            )
            for at, name in enumerate(test.skill_names)
        ]
        self.students.fill(len(past.changes), student_columns(test.inputs()[0].students) + columns)
        self.classes.offer(results.classes)
        self._draw()

    def _draw(self) -> None:
        rows = np.sort(np.concatenate([each.rows for each in self.classes.chosen]))
        lines, secure = self._past.among(rows), self._past.test.project.criteria.words[State.SECURE]
        columns = [
            ViewColumn("Skill", lambda row: lines[row].skill),
            ViewColumn("As a whole", lambda row: lines[row].trend),
            number_column(f"{secure} before", np.array([each.secure_before for each in lines]), ".0%"),
            number_column(f"{secure} now", np.array([each.secure_now for each in lines]), ".0%"),
            *(number_column(c.word, np.array([each.counts[c] for each in lines]), ",") for c in COMPARED),
        ]
        self.skills.fill(len(lines), columns)
        self.skills.fit_rows()
        self.students.keep(rows)
