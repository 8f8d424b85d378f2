"""All that the results step shows of the checks."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QTabWidget

from cdm_desktop.gui.quality.checks import QualityTab
from cdm_desktop.gui.quality.findings import FindingList
from cdm_desktop.gui.quality.status import CheckStatus, Headlines
from cdm_desktop.gui.shell.services import WindowServices


class QualityViews(QObject):
    def __init__(self, services: WindowServices, tabs: QTabWidget, diagnose: Callable[[], object]) -> None:
        """Add the two tabs of checks and findings. The caller places `status` and `headlines`."""
        super().__init__(tabs)
        self._checker, self._tabs = services.checker, tabs
        self.checks, self.findings = QualityTab(services), FindingList(services, diagnose)
        self.status = CheckStatus(services.checker)
        self.headlines = Headlines(services.checker, lambda: tabs.setCurrentWidget(self.findings))
        tabs.addTab(self.checks, "Test quality")
        tabs.addTab(self.findings, "Findings")
        services.checker.changed.connect(self._follow)

    def _follow(self) -> None:
        tabs, count = self._tabs, len(self._checker.open_findings)
        own, fixing = tabs.indexOf(self.findings), bool(self._checker.review.fixed)
        tabs.setTabText(own, f"Findings ({count:,})" if count else "Findings")
        if fixing:
            tabs.setCurrentIndex(own)
        for tab in range(tabs.count()):
            tabs.setTabEnabled(tab, tab == own or not fixing)  # the others would show stale results
