"""The menu bar and its shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from cdm_desktop import __version__
from cdm_desktop.gui.assessments.card import AssessmentCard
from cdm_desktop.gui.results.model_files import EXPORT, USE, export_model
from cdm_desktop.gui.shell.manual import Manual
from cdm_desktop.gui.shell.project_files import ProjectFiles
from cdm_desktop.gui.shell.recent import caption
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.students.class_list_dialog import ClassListDialog
from cdm_desktop.gui.widgets.controls import Offers, literal
from cdm_desktop.gui.widgets.templates import save_template
from cdm_desktop.jobs.templates import Template

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class WindowCommands:
    """The menu commands that the main window carries out itself."""

    steps: Offers
    diagnose: Callable[[], object]
    add_late_students: Callable[[], object]
    use_model: Callable[[], object]
    show_log: Callable[[], object]


def add_menus(
    window: QMainWindow,
    product: str,
    services: WindowServices,
    files: ProjectFiles,
    card: AssessmentCard,
    commands: WindowCommands,
) -> list[QAction]:
    """Fill the window's menu bar, and return the actions that need an open project."""
    history, bar = services.document.history, window.menuBar()
    file = bar.addMenu("&File")
    _add(file, "&New project", files.new, Key.New)
    _add(file, "New from a project's s&kills…", files.new_from_skills)
    _add(file, "&Open…", files.choose, Key.Open)
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_list_recent, recent, files))
    backups = file.addMenu("Open a back&up")
    backups.aboutToShow.connect(partial(_list_backups, backups, files))
    _add(file, "Try the sa&mple", files.try_sample)
    file.addSeparator()
    saving = [
        _add(file, "&Save", files.save, Key.Save),
        _add(file, "Save &as…", files.save_as, "Ctrl+Shift+S"),
    ]
    file.addSeparator()
    details = _add(file, "Title and &date…", card.edit)
    roster = _add(file, "&Class list…", lambda: ClassListDialog(services, window).open())
    scoring = [
        _add(file, "Add &late students…", commands.add_late_students),
        _add(file, EXPORT, lambda: export_model(services)),
        _add(file, USE, commands.use_model),
    ]
    templates = file.addMenu("Blank &templates")
    for template in Template:
        _add(templates, f"{template.value}…", partial(save_template, services, template))
    file.addSeparator()
    _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    edit = bar.addMenu("&Edit")
    for action, key in (
        (history.createUndoAction(edit), Key.Undo),
        (history.createRedoAction(edit), Key.Redo),
    ):
        action.setShortcuts(key)
        edit.addAction(action)

    steps = bar.addMenu("&Steps")
    for number, (title, go) in enumerate(commands.steps.items(), 1):
        _add(steps, f"&{number} {title}", go, f"Ctrl+{number}")
    steps.addSeparator()
    _add(steps, "&Diagnose", commands.diagnose, "Ctrl+R")

    tests = bar.addMenu(card.menu)

    about = f"{product} {__version__}\n\nWorks out which skills each student has mastered, offline."
    help_menu = bar.addMenu("&Help")
    _add(help_menu, "&Manual", lambda: Manual(window).show(), Key.HelpContents)
    _add(help_menu, "Show the &log's folder", commands.show_log)
    _add(help_menu, f"&About {product}", lambda: QMessageBox.about(window, product, about))
    return [*saving, *scoring, details, roster, tests, *steps.actions()]


def _list_recent(menu: QMenu, files: ProjectFiles) -> None:
    menu.clear()
    for number, path in enumerate(paths := files.recent.paths, 1):
        _add(menu, f"&{number} {literal(caption(path))}", partial(files.open, path))
    menu.addSeparator()
    _add(menu, "&Clear this list", files.recent.clear).setEnabled(bool(paths))


def _list_backups(menu: QMenu, files: ProjectFiles) -> None:
    menu.clear()
    for saved, _, path in files.backups:
        name = literal(path.parent.name.rpartition(" ")[0])
        _add(menu, f"{name}, as saved on {saved.day} {saved:%B %Y at %H:%M:%S}", partial(files.open, path))
    if menu.isEmpty():
        menu.addAction("None yet. Each save keeps the one before it").setEnabled(False)


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: Key | str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action
