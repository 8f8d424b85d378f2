"""Small widgets that every page is built from. All of them show users' text as plain text."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

from PySide6.QtCore import QMargins, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

Offers = dict[str, Callable[[], object]]
"""It maps the words on each of some buttons to what the button does."""


def label(text: str = "", role: str = "", *, centred: bool = False) -> QLabel:
    """Return a label of plain, wrapping text, with one of the roles in the theme's style sheet."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    widget.setProperty("role", role)
    if centred:
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def button(text: str, action: Callable[[], object], *, primary: bool = False) -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("primary", primary)
    widget.setAutoDefault(True)  # so that Enter presses it when it has the focus
    widget.clicked.connect(lambda: action())
    return widget


def tooltip(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def literal(text: str) -> str:
    """Return the text escaped for a button or a tab, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def captioned(caption: str, control: QWidget) -> QWidget:
    words = label(caption, "muted")
    words.setWordWrap(False)
    control.setAccessibleName(control.accessibleName() or caption)
    row = QHBoxLayout(pair := QWidget())
    row.setContentsMargins(0, 0, 0, 0)
    row.addWidget(words)
    row.addWidget(control, 1)
    return pair


def clear(layout: QLayout) -> None:
    """Take every widget out of a layout, and delete it."""
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        widget.hide()
        widget.deleteLater()


def size_window(window: QWidget, width: int, height: int | None = None) -> None:
    """Resize a window within the screen's room. With no height, it is as tall as its text needs."""
    room = window.screen().availableSize().shrunkBy(QMargins(10, 40, 10, 10))
    window.resize(QSize(width, height or window.heightForWidth(width)).boundedTo(room))


def fitted(text: str, metrics: QFontMetrics, room: QSize) -> tuple[str, Qt.TextFlag]:
    """Return as much of the text as fits, and how to wrap it: between words, unless one is too wide."""

    def needs(text: str, wrap: Qt.TextFlag) -> QRect:
        return metrics.boundingRect(QRect(QPoint(), room), wrap, text)

    wrap = Qt.TextFlag.TextWordWrap
    if needs(text, wrap).width() > room.width():
        wrap = Qt.TextFlag.TextWrapAnywhere
    lines = max(1, room.height() // metrics.height())
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width() * lines)
    while len(text) > 1 and needs(text, wrap).height() > room.height():
        text = text[:-2] + "…"
    return text, wrap


class ChoiceBox(QComboBox):
    """A drop-down list of worded values, which passes on only the user's own choices."""

    def __init__(self, name: str, options: Mapping[str, object], chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self._values = list(options.values())
        self.setAccessibleName(name)
        self.addItems(list(options))
        self.activated.connect(lambda number: chosen(self._values[number]))

    def narrow_to(self, letters: int) -> None:
        """Take only this much room while closed. The open list is still as wide as its longest line."""
        self.view().setMinimumWidth(self.sizeHint().width())
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change a result


class OfferBar(QWidget):
    """A column of buttons that change with the message that they answer."""

    def __init__(self) -> None:
        super().__init__()
        self._buttons = QVBoxLayout(self)
        self._buttons.setContentsMargins(0, 0, 0, 0)

    def fill(self, offers: Offers, message: str = "") -> None:
        clear(self._buttons)
        for words, action in offers.items():
            self._buttons.addWidget(offer := button(words, action))
            offer.setAccessibleDescription(message)
        self.setVisible(bool(offers))


class Prompt(QFrame):
    """The card that fills a step with nothing to show yet, and says what to do next."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.heading = label(role="heading", centred=True)
        self.advice = label(role="muted", centred=True)
        self._action: Callable[[], object] = lambda: None
        self.button = button("", lambda: self._action(), primary=True)
        middle, layout = QHBoxLayout(self), QVBoxLayout()
        middle.addStretch(1)
        middle.addLayout(layout, 6)
        middle.addStretch(1)
        layout.setSpacing(14)
        layout.addStretch(2)
        layout.addWidget(self.heading)
        layout.addWidget(self.advice)
        layout.addSpacing(6)
        layout.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignCenter)
        self.extras = QHBoxLayout()
        layout.addLayout(self.extras)
        layout.addStretch(3)

    def say(self, heading: str, advice: str, offer: str, action: Callable[[], object]) -> None:
        self.heading.setText(heading)
        self.advice.setText(advice)
        self.button.setText(offer)
        self._action = action
