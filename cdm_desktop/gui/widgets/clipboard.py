"""Copies a table so that a spreadsheet takes its numbers as numbers and its text as text."""

import re
import time
from collections.abc import Iterable, Iterator
from html import escape

from PySide6.QtCore import QMimeData, QObject, QTimer
from PySide6.QtWidgets import QApplication

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10}|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?%?")
_FORMULA = re.compile(r"""["' ]*[=+\-@]""")
_AS_TEXT = r'<style>.t{mso-number-format:"\@"}</style>'
"""This stops Excel from dropping an ID's leading zeros, or taking the class 5-1 for a date."""
SECONDS_AT_ONCE = 0.03


class Copier(QObject):
    """The copier of tables. It works in short spells, so that a long one does not hold up the window."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._rows: Iterator[list[str]] = iter(())
        self._lines: list[bytes] = []
        self._markup: list[bytes] = []
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._work)

    def copy(self, rows: Iterable[list[str]]) -> None:
        self._rows, self._lines, self._markup = iter(rows), [], []
        QApplication.clipboard().clear()  # or an early paste would bring something else
        self._timer.start()
        self._work()

    def _work(self) -> None:
        until = time.monotonic() + SECONDS_AT_ONCE
        for row in self._rows:
            plain, marked = zip(*map(_cell, row), strict=True)
            self._lines.append(("\t".join(plain) + "\n").encode())
            self._markup.append(f"<tr>{''.join(marked)}</tr>".encode())
            if time.monotonic() > until:
                return
        self._timer.stop()
        data, head = QMimeData(), f'<html><head><meta charset="utf-8">{_AS_TEXT}</head><body><table>'
        data.setData("text/plain", b"".join(self._lines))
        data.setData("text/html", b"".join([head.encode(), *self._markup, b"</table></body></html>"]))
        self._lines, self._markup = [], []
        QApplication.clipboard().setMimeData(data)


def _cell(text: str) -> tuple[str, str]:
    """Return a cell as tab-separated text and as HTML."""
    if _NUMBER.fullmatch(text):
        return text, f"<td>{text}</td>"
    text = " ".join(text.split())
    text = "'" + text if _FORMULA.match(text) else text
    plain = '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
    return plain, f"<td class=t>{escape(text)}</td>"
