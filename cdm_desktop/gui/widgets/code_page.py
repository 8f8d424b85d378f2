"""Text that is not Unicode as it was decoded, and a choice of other code pages."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.shell.reviser import Reviser
from cdm_desktop.gui.widgets.controls import ChoiceBox, label
from cdm_desktop.importing.files.code_pages import CODE_PAGES, Decoded, decoding
from cdm_desktop.jobs.changes import Verb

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


class CodePageStrip(LastFileCodePage):
    """The chooser above the page, for files that have no view of their own."""

    def __init__(self, document: Document, reviser: Reviser) -> None:
        super().__init__(document)
        self._reviser = reviser

    def start(
        self,
        name: str,
        verb: Verb,
        test: AssessmentView | None = None,
        encoding: str | None = None,
        *,
        done: Callable[[], object] = lambda: None,
        refused: Callable[[InputError], object] | None = None,
        shown_here: bool = False,
    ) -> None:
        """Run a verb that reads files, as `Reviser.start` does, and show how any of them was decoded."""
        decoded: list[Decoded] = []
        again = partial(self.start, name, verb, None, done=done, refused=refused, shown_here=shown_here)

        def read(test: AssessmentView, task: Task) -> AssessmentView:
            decoded.clear()
            with decoding(encoding, decoded.append):
                return verb(test, task)

        def succeeded() -> None:
            self.offer(decoded, again)
            done()

        def failed(refusal: InputError) -> None:
            if not encoding:  # A code page that does not fit leaves the last offer standing.
                self.offer(decoded, again)
            (refused or self._reviser.refused.emit)(refusal)

        self._reviser.start(name, read, test, done=succeeded, refused=failed, shown_here=shown_here)
