"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from cdm_desktop import __version__
from cdm_desktop.gui.results.model_files import EXPORT, USE, export_model, use_model
from cdm_desktop.gui.shell.manual import Manual
from cdm_desktop.gui.shell.project_files import ProjectFiles
from cdm_desktop.gui.shell.recent import caption
from cdm_desktop.gui.shell.trouble import show_folder
from cdm_desktop.gui.students.class_list_dialog import open_roster
from cdm_desktop.gui.widgets.controls import literal
from cdm_desktop.gui.widgets.templates import save_template
from cdm_desktop.jobs.templates import Template

if TYPE_CHECKING:
    from cdm_desktop.gui.shell.window import MainWindow

Key = QKeySequence.StandardKey


def add_menus(window: "MainWindow", product: str) -> list[QAction]:
    """Returns the actions that need an open project."""
    files, history, bar = window.files, window.document.history, window.menuBar()

    file = bar.addMenu("&File")
    _add(file, "&New project", files.new, Key.New)
    _add(file, "New from a project's s&kills…", files.new_from_skills)
    _add(file, "&Open…", files.choose, Key.Open)
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_list_recent, recent, files))
    _add(file, "Try the sa&mple", files.try_sample)
    file.addSeparator()
    saving = [
        _add(file, "&Save", files.save, Key.Save),
        _add(file, "Save &as…", files.save_as, "Ctrl+Shift+S"),
    ]
    file.addSeparator()
    details = _add(file, "Title and &date…", window.card.edit)
    roster = _add(file, "&Class list…", lambda: open_roster(window.services, window))
    scoring = [
        _add(file, "Add &late students…", lambda: window.add_late_students([])),
        _add(file, EXPORT, lambda: export_model(window.services)),
        _add(file, USE, lambda: use_model(window.services, lambda: window.go_to(window.results))),
    ]
    templates = file.addMenu("Blank &templates")
    for template in Template:
        _add(templates, f"{template.value}…", partial(save_template, window.services, template))
    file.addSeparator()
    _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    edit = bar.addMenu("&Edit")
    for action, key in (
        (history.createUndoAction(edit), Key.Undo),
        (history.createRedoAction(edit), Key.Redo),
    ):
        action.setShortcuts(key)
        edit.addAction(action)

    def diagnose() -> None:
        window.go_to(window.results)
        window.results.diagnose()

    steps = bar.addMenu("&Steps")
    for number, step in enumerate(window.steps, 1):
        _add(steps, f"&{number} {step.title}", partial(window.go_to, step), f"Ctrl+{number}")
    steps.addSeparator()
    _add(steps, "&Diagnose", diagnose, "Ctrl+R")

    sittings = bar.addMenu(window.card.menu)

    about = f"{product} {__version__}\n\nWorks out which skills each student has mastered, offline."
    help_menu = bar.addMenu("&Help")
    _add(help_menu, "&Manual", lambda: Manual(window).show(), Key.HelpContents)
    _add(help_menu, "Show the &log's folder", lambda: show_folder(window.own_folder))
    _add(help_menu, f"&About {product}", lambda: QMessageBox.about(window, product, about))
    return [*saving, *scoring, details, roster, sittings, *steps.actions()]


def _list_recent(menu: QMenu, files: ProjectFiles) -> None:
    menu.clear()
    for number, path in enumerate(paths := files.recent.paths, 1):
        _add(menu, f"&{number} {literal(caption(path))}", partial(files.open, path))
    menu.addSeparator()
    _add(menu, "&Clear this list", files.recent.clear).setEnabled(bool(paths))


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: Key | str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action
