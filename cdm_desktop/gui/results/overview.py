"""The whole sitting on one page."""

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
        """For the findings that need action."""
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

    def present(self, outcome: PreparedResults) -> None:
        secure = outcome.project.criteria.words[State.SECURE]
        self.sentences.setText("\n".join(outcome.sentences))
        self.cautions.setText(" ".join(outcome.cautions))
        self.cautions.setVisible(bool(outcome.cautions))
        self.chart.present(outcome.chart, partial(chart_on_paper, outcome))
        self.chart.setAccessibleDescription(
            " ".join(f"{skill.name}: {skill.students[State.SECURE]:,} {secure}." for skill in outcome.skills)
        )
        self._classes.note.setText(f'Under each skill, the share who are "{secure}" of those assessed')
        self._classes.setVisible(len(outcome.classes) > 1)
        self.classes.fill(*_side_by_side(outcome))
        self.classes.fit_rows()
        profiles = outcome.profiles

        def skills(row: int) -> str:
            held = profiles[row].secure
            return "Every skill" if len(held) == len(outcome.skills) else "; ".join(held) or "No skill yet"

        columns = [
            number_column("Students", np.array([each.students for each in profiles]), ","),
            number_column("Share", np.array([each.share for each in profiles]), ".0%"),
            ViewColumn(f"{secure} in", skills),
        ]
        self.profiles.fill(len(profiles), columns)
        self.profiles.fit_rows()


def _side_by_side(outcome: PreparedResults) -> tuple[int, list[ViewColumn]]:
    schools = outcome.schools if len(outcome.schools) > 1 else []
    results = schools + (outcome.classes if any(each.name for each in outcome.classes) or not schools else [])
    secure, places = np.array([each.secure for each in results]), np.arange(len(results))
    rank = {each.school: at for at, each in enumerate(schools)}
    school = ViewColumn(
        "School",
        lambda row: results[row].school or NO_SCHOOL,
        order=lambda: np.array([rank[each.school] for each in results]),
    )

    def name(row: int) -> str:
        return "Whole school" if row < len(schools) else results[row].name or NO_CLASS

    return len(results), [
        *([school] if schools else []),
        ViewColumn("Class", name, order=places.view),
        number_column("Students", np.array([each.students for each in results]), ","),
        number_column("Took part", np.array([each.took_part for each in results]), ","),
        number_column("Correct", np.array([each.correct for each in results]), ".0%"),
        *(number_column(name, secure[:, at], ".0%") for at, name in enumerate(outcome.project.skill_names)),
    ]
