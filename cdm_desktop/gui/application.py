"""Starts Qt and shows the window."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from cdm_desktop.domain.resources import resource
from cdm_desktop.gui.theme import DARK, LIGHT, apply_theme
from cdm_desktop.gui.window import PRODUCT, MainWindow
from cdm_desktop.jobs.workers import Workers


def run(arguments: list[str]) -> int:
    application = QApplication(arguments)
    application.setOrganizationName(PRODUCT)
    application.setApplicationName(PRODUCT)
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))

    def follow_system(scheme: Qt.ColorScheme) -> None:
        apply_theme(application, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    follow_system(application.styleHints().colorScheme())
    application.styleHints().colorSchemeChanged.connect(follow_system)

    window = MainWindow(QSettings(), Workers())
    window.show()
    if named := application.arguments()[1:]:
        window.files.open(Path(named[0]))
    return application.exec()
