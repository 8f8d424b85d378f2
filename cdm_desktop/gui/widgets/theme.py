"""The light and dark looks. Widgets that paint themselves take their colours from the palette."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    stripe: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    problem: str


LIGHT = Theme(
    window="#f4f6f9",
    surface="#ffffff",
    stripe="#f8fafc",
    line="#d8dee7",
    text="#1b2430",
    muted="#5b6777",
    accent="#2160c4",
    on_accent="#ffffff",
    tint="#e3edfc",
    problem="#fde8e4",
)
DARK = Theme(
    window="#171b22",
    surface="#20262f",
    stripe="#252c36",
    line="#394351",
    text="#e7ebf1",
    muted="#9eaabb",
    accent="#7db0ff",
    on_accent="#0d1b30",
    tint="#263954",
    problem="#522b29",
)

FAULT = "#e5484d"

STYLE = Template("""
QLabel[role=hero] { font-size: 32px; font-weight: 600; }
QLabel[role=title] { font-size: 22px; font-weight: 600; }
QLabel[role=heading] { font-size: 16px; font-weight: 600; }
QLabel[role=muted] { color: $muted; }
QLabel[role=warning] { background: $problem; border-radius: 6px; padding: 10px; }
QPushButton { background: $surface; border: 1px solid $line; border-radius: 6px; padding: 7px 12px;
    outline: none; }
QPushButton:hover { background: $tint; }
QPushButton:focus { border-color: $accent; }
QPushButton[primary=true] { background: $accent; border-color: $accent; color: $on_accent; font-weight: 600; }
QPushButton[primary=true]:hover, QPushButton[primary=true]:focus { border-color: $text; }
QPushButton[role=link] { background: none; border-color: transparent; color: $accent; padding: 4px 12px; }
QPushButton[role=link]:hover, QPushButton[role=link]:focus { background: $tint; }
QPushButton:disabled { background: $window; border-color: $line; color: $muted; }
QFrame[role=card], QTableView, QGraphicsView, QPlainTextEdit, QTabWidget::pane {
    background: $surface; border: 1px solid $line; border-radius: 8px; }
QFrame[role=notice] { background: $tint; }
QFrame[role=problem] { background: $problem; }
QTableView { gridline-color: $window; padding: 3px; }
QPlainTextEdit { padding: 4px; }
QLineEdit[frame=true] { background: $surface; border: 1px solid $line; border-radius: 4px; padding: 3px; }
QLineEdit[frame=true]:focus { border-color: $accent; }
QComboBox, QAbstractSpinBox { min-height: 20px; }
QPushButton::menu-indicator { subcontrol-position: right center; right: 4px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QCheckBox::indicator:unchecked { width: 12px; height: 12px; border: 1px solid $muted; border-radius: 2px; }
QTabWidget QTableView, QScrollArea { border: none; }
SheetView { gridline-color: $line; selection-background-color: $tint; selection-color: $text; }
SheetView QHeaderView::section { font-weight: 400; padding: 0 6px; border: none; }
SheetView QTableCornerButton::section { background: transparent; border: none; }
QFrame[role=question], QFrame[role=faults] { background: $tint; border-radius: 8px; }
QFrame[role=faults] { background: $problem; }
QFrame[role=faults] QListWidget { background: transparent; border: none; outline: none; }
QFrame[role=faults] QListWidget::item { color: $text; border-radius: 4px; }
QFrame[role=faults] QListWidget::item:selected, QFrame[role=faults] QListWidget::item:hover {
    background: $surface; }
TickGrid { gridline-color: $line; selection-background-color: $tint; selection-color: $text; }
TickGrid::item:selected { background: $tint; border: 1px solid $accent; }
TickGrid QTableCornerButton::section { background: transparent; border: none; }
QuestionPanel QListWidget { border: none; }
QuestionPanel QListWidget::item { padding: 4px 0; }
QuestionPanel QListWidget::indicator:unchecked { width: 12px; height: 12px; border: 1px solid $muted; }
QLabel[role=strong] { font-weight: 600; }
QHeaderView { background: transparent; }
QHeaderView::section { background: transparent; color: $muted; font-weight: 600; padding: 8px 4px;
    border: none; border-bottom: 1px solid $line; }
QTabWidget::right-corner { bottom: 10px; }
QTabBar { outline: none; }
QTabBar::tab { color: $muted; padding: 8px 9px; margin-bottom: 6px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $accent; border-bottom-color: $accent; }
QTabBar::tab:disabled { color: $line; }
QTabBar::tab:focus { background: $tint; }
QProgressBar { background: $line; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 14px; }
QScrollBar:horizontal { height: 14px; }
QScrollBar::handle { background: $line; border-radius: 4px; margin: 3px; min-width: 24px; min-height: 24px; }
QScrollBar::handle:vertical { min-width: 0; }
QScrollBar::handle:horizontal { min-height: 0; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page, QAbstractScrollArea::corner { background: none; border: none; }
SkillList { background: $surface; border: 1px solid $line; border-radius: 8px; padding: 4px; outline: none; }
SkillList::item { color: $text; padding: 4px; border: 1px solid transparent; border-radius: 5px; }
SkillList::item:hover { background: $window; }
SkillList::item:selected { background: $tint; }
SkillList::item:focus { border-color: $accent; }
Sidebar { background: $surface; border: none; border-right: 1px solid $line; padding: 16px 10px;
    outline: none; }
Sidebar::item { color: $text; padding: 10px 8px; margin: 2px 0; border: 1px solid transparent;
    border-radius: 8px; }
Sidebar::item:hover { background: $window; }
Sidebar::item:selected { background: $tint; }
Sidebar::item:focus { border-color: $accent; }
""")


def apply_theme(application: QApplication, theme: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    for colour, roles in (
        (theme.surface, [role.Base, role.ToolTipBase]),
        (theme.stripe, [role.AlternateBase]),
        (theme.line, [role.Mid]),
        (theme.text, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (theme.muted, [role.PlaceholderText]),
        (theme.accent, [role.Highlight, role.Accent, role.Link]),
        (theme.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(STYLE.substitute(asdict(theme)))
