"""The whole test on one page."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from cdm_desktop.analysis.states import State
from cdm_desktop.gui.results.chart import Chart
from cdm_desktop.gui.results.prepared_results import PreparedResults, chart_on_paper
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.scroll_page import ScrollPage
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, number_column
from cdm_desktop.reports.cohort import NO_CLASS, NO_SCHOOL


class OverviewSection(QWidget):
    def __init__(self, title: str, content: QWidget, tool: QPushButton) -> None:
        super().__init__()
        self.note = label(role="muted")
        tool.setProperty("role", "link")
        above, layout = QHBoxLayout(), QVBoxLayout(self)
        heading = label(title, "heading")
        heading.setWordWrap(False)
        above.setSpacing(12)
        above.addWidget(heading)
        above.addWidget(self.note, 1)
        above.addWidget(tool)
        layout.setContentsMargins(0, 10, 0, 0)
        layout.addLayout(above)
        layout.addWidget(content)


class Overview(ScrollPage):
    def __init__(self, services: WindowServices) -> None:
        super().__init__("Overview")
        self.top = QVBoxLayout()
        """The results step puts here the findings that need action."""
        self.sentences, self.cautions = label(), label(role="muted")
        self.chart = Chart("Mastery by skill", services)
        self.classes = TableView("Schools and classes side by side", sortable=True)
        self.profiles = TableView("Commonest sets of skills")
        self.profiles.horizontalHeader().setStretchLastSection(True)
        self._classes = OverviewSection(
            "Schools and classes", self.classes, button("Copy", self.classes.copy_all)
        )
        self.column.insertLayout(0, layout := QVBoxLayout())
        layout.addLayout(self.top)
        layout.addWidget(self.sentences)
        layout.addWidget(self.cautions)
        layout.addWidget(
            OverviewSection("Mastery by skill", self.chart, button("Save picture…", self.chart.save))
        )
        layout.addWidget(self._classes)
        layout.addWidget(
            OverviewSection("Commonest sets of skills", self.profiles, button("Copy", self.profiles.copy_all))
        )

    def present(self, results: PreparedResults) -> None:
        secure = results.test.project.criteria.words[State.SECURE]
        self.sentences.setText("\n".join(results.sentences))
        self.cautions.setText(" ".join(results.cautions))
        self.cautions.setVisible(bool(results.cautions))
        self.chart.present(results.chart, partial(chart_on_paper, results))
        self.chart.setAccessibleDescription(
            " ".join(f"{skill.name}: {skill.students[State.SECURE]:,} {secure}." for skill in results.skills)
        )
        self._classes.note.setText(f'Under each skill, the share who are "{secure}" of those assessed')
        self._classes.setVisible(len(results.classes) > 1)
        self.classes.fill(*_side_by_side(results))
        self.classes.fit_rows()
        profiles = results.profiles

        def skills(row: int) -> str:
            held = profiles[row].secure
            return "Every skill" if len(held) == len(results.skills) else "; ".join(held) or "No skill yet"

        columns = [
            number_column("Students", np.array([each.students for each in profiles]), ","),
            number_column("Share", np.array([each.share for each in profiles]), ".0%"),
            ViewColumn(f"{secure} in", skills),
        ]
        self.profiles.fill(len(profiles), columns)
        self.profiles.fit_rows()


def _side_by_side(results: PreparedResults) -> tuple[int, list[ViewColumn]]:
    schools = results.schools if len(results.schools) > 1 else []
    groups = schools + (results.classes if any(each.name for each in results.classes) or not schools else [])
    secure, places = np.array([each.secure for each in groups]), np.arange(len(groups))
    rank = {each.school: at for at, each in enumerate(schools)}
    school = ViewColumn(
        "School",
        lambda row: groups[row].school or NO_SCHOOL,
        order=lambda: np.array([rank[each.school] for each in groups]),
    )

    def name(row: int) -> str:
        return "Whole school" if row < len(schools) else groups[row].name or NO_CLASS

    return len(groups), [
        *([school] if schools else []),
        ViewColumn("Class", name, order=places.view),
        number_column("Students", np.array([each.students for each in groups]), ","),
        number_column("Took part", np.array([each.took_part for each in groups]), ","),
        number_column("Correct", np.array([each.correct for each in groups]), ".0%"),
        *(number_column(name, secure[:, at], ".0%") for at, name in enumerate(results.test.skill_names)),
    ]
