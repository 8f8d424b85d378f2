"""Text that is not Unicode as it was decoded, and a choice of other code pages."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.widgets.controls import ChoiceBox, label
from cdm_desktop.importing.files.code_pages import CODE_PAGES, Decoded

_MOST_FILES_SHOWN = 3


class CodePageChooser(QFrame):
    chosen = Signal(str)
    """This carries the codec in which to read the files again."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "question")
        self.examples = label()
        self.choice = ChoiceBox(
            "Code page", {title: codec for codec, title in CODE_PAGES.items()}, self._choose
        )
        self.choice.setMaxVisibleItems(len(CODE_PAGES))
        self.choice.setSizeAdjustPolicy(ChoiceBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._in_use = ""
        layout = QVBoxLayout(self)
        layout.addWidget(self.examples)
        layout.addWidget(self.choice)
        self.hide()

    def fill(self, files: Sequence[Decoded]) -> None:
        if files:
            sentences = [each.sentence for each in files[:_MOST_FILES_SHOWN]]
            self.examples.setText(" ".join([*sentences, "If that is misspelt, choose another code page."]))
            self._in_use = files[0].encoding
            self.choice.show_value(self._in_use)
        self.setVisible(bool(files))

    def _choose(self, codec: str) -> None:
        self.choice.show_value(self._in_use)  # The files may not fit the new one.
        self.chosen.emit(codec)


class LastFileCodePage(CodePageChooser):
    """It offers to import the last file again. The offer lapses with the next edit, which that might undo."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._test = document, document.test
        self._again: Callable[[str], object] = lambda codec: None
        self.chosen.connect(lambda codec: self._again(codec))
        document.changed.connect(self._lapse)

    def offer(self, files: Sequence[Decoded], again: Callable[[str], object]) -> None:
        self._test, self._again = self._document.test, again
        self.fill(files)

    def _lapse(self) -> None:
        if self._document.test is not self._test:
            self.hide()
