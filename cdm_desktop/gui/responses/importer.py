"""Reads the open files of responses. A sound reading is one edit, and any other waits to be put right."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.responses.remembered_choices import RememberedChoices
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.importing.files.reader import pasted_grid, read_grids
from cdm_desktop.jobs.changes import Revision
from cdm_desktop.jobs.intake.draft import Draft, Opened, Source
from cdm_desktop.jobs.intake.placing import place
from cdm_desktop.jobs.intake.reading import base_source, informed, read, recalling
from cdm_desktop.jobs.intake.rereading import Rereading

TITLE = "Reading the responses"
TYPING = "your corrections to the responses"


@dataclass(eq=False)
class _Pending:
    """The readings that are on their way into one test. They lapse if it gets other answers."""

    test: AssessmentView
    waiting: Draft | None = None
    underway: tuple[Source, Job] | None = None
    superseded: bool = False
    """It is true if its files went in with a Q-matrix. They wait again if that is undone."""

    @property
    def corrections(self) -> int:
        """Return how many typed cells it holds."""
        source = self.underway[0] if self.underway else self.waiting and self.waiting.source
        return _corrections(source) if source else 0


class Importer(QObject):
    changed = Signal()
    retest_added = Signal()

    def __init__(self, parent: QObject, services: WindowServices, remembered: RememberedChoices) -> None:
        super().__init__(parent)
        self._services, self._document, self._remembered = services, services.document, remembered
        self._pending: dict[AssessmentKey, _Pending] = {}
        self._lapsed: list[_Pending] = []
        """These hold typed cells or were superseded, and come back if their test gets its answers back."""
        self._accepted: list[tuple[Floats, Draft]] = []
        """Each draft is kept with the array of scores that it gave, so that undo brings it back too."""
        self._pastes = 0
        services.typing.watch(self)
        services.document.changed.connect(self._follow_document)
        services.document.replaced.connect(self._start_afresh)
        services.runner.busy_changed.connect(self._follow_runner)

    @property
    def waiting(self) -> Draft | None:
        """Return the reading that is held up on its way into the test on screen, if there is one."""
        return self._pending_for(self._document.test).waiting

    @property
    def draft(self) -> Draft | None:
        """Return the open files of the test on screen, or None if its files are no longer open."""
        return self.draft_of(self._document.test)

    @property
    def unsaved_typing(self) -> str:
        lapsed = (each for each in self._lapsed if not each.superseded)
        return TYPING if any(each.corrections for each in (*self._pending.values(), *lapsed)) else ""

    def draft_of(self, test: AssessmentView) -> Draft | None:
        """Return a test's open files. It changes nothing, so a job may call it."""
        accepted = (draft for scores, draft in reversed(self._accepted) if scores is _scores(test.assessment))
        pending = self._pending.get(test.key)
        return (pending and pending.waiting) or next(accepted, None)

    def adopt(self, rereading: Rereading) -> None:
        """Take over a reading of the open files that went into the project with a Q-matrix."""
        before, earlier, after, draft = rereading
        self._pending_for(after).waiting = draft if draft.held_up else None
        if not draft.held_up:
            self._accept(draft, after)
            self._remembered.keep(draft)
        if earlier.held_up and _scores(before.assessment) is not _scores(after.assessment):
            others = (each for each in self._lapsed if each.waiting is not earlier)
            self._lapsed = [*others, _Pending(before, earlier, superseded=True)]
        self.changed.emit()

    def discard_typing(self) -> None:
        self._lapsed.clear()
        self._discard(list(self._pending))

    def open(self, paths: Sequence[Path], *, adding: bool, late: bool = False) -> None:
        def sheets(task: Task) -> list[Opened]:
            parts = [task.nth(at, len(paths)) for at in range(len(paths))]
            return [
                (path, g) for path, part in zip(paths, parts, strict=True) for g in read_grids(path, part)
            ]

        if paths:
            self._take(sheets, adding=adding, late=late)

    def paste(self, text: str, *, late: bool = False) -> None:
        self._pastes += 1
        name = "Pasted cells" if self._pastes == 1 else f"Pasted cells ({self._pastes})"
        self._take(lambda task: [(None, pasted_grid(text, name, task))], adding=True, late=late)

    def change(self, name: str, change: Callable[[Source], Source]) -> None:
        """Read the files with a change. It builds on one that is under way, so quick typing loses nothing."""
        pending = self._pending_for(self._document.test)
        if pending.underway:
            source, job = pending.underway
            job.cancel.set()
        elif draft := self.draft:
            source = draft.source
        else:
            return
        source = change(source)

        def start(test: AssessmentView) -> None:
            if self._pending_for(test) is pending:  # or the files that were changed are no longer the test's
                self._read(name, test, source, read, start)

        start(self._document.test)

    def forget(self) -> None:
        """Read the files without the corrections that were recalled for them, now and in future."""
        if draft := self.draft:
            for index in draft.source.recalled:
                self._remembered.forget(draft.reading.tables[index])
            self.change("Forget the corrections", Source.without_recalled)

    def discard(self) -> None:
        self._discard([self._document.test.key])

    def _discard(self, keys: list[AssessmentKey]) -> None:
        for key in keys:
            if (pending := self._pending.pop(key, None)) and pending.underway:
                pending.underway[1].cancel.set()
        self.changed.emit()

    def _pending_for(self, test: AssessmentView) -> _Pending:
        return self._pending.setdefault(test.key, _Pending(test))

    def _take(self, sheets: Callable[[Task], list[Opened]], *, adding: bool, late: bool) -> None:
        name, chosen_in = "Add late students" if late else "Open responses", self._document.test

        def opened(new: list[Opened]) -> None:
            if (test := self._services.reviser.present(name, chosen_in)) is None:
                return
            if self._pending_for(test).underway:  # its turn comes first
                self._services.runner.start(Job(TITLE, lambda task: new, opened))
                return
            source = base_source(test, self.draft_of(test), adding=adding, late=late).adding(new)
            if _corrections(source) < self._pending_for(test).corrections:
                if not self._services.typing.consents(TYPING):
                    return
                self._discard([test.key])
            first, corrections = len(source.sheets) - len(new), self._remembered.recall()

            def work(source: Source, task: Task) -> Draft:
                return recalling(read(source, task), corrections, first, task)

            self._read(name, test, source, work, lambda _: opened(new))

        self._services.runner.start(Job(TITLE, sheets, opened))

    def _read(
        self,
        name: str,
        test: AssessmentView,
        source: Source,
        work: Callable[[Source, Task], Draft],
        again: Callable[[AssessmentView], object],
    ) -> None:
        pending = self._pending_for(test)

        def done(result: tuple[Draft, AssessmentView | None]) -> None:
            (draft, after), pending.underway = result, None
            if after:
                self._accept(draft, after)
            if not self._services.reviser.apply(name, Revision(test, after or test), again):
                return
            pending.waiting = None if after else draft
            if after:
                self._remembered.keep(draft)
            if pending is self._pending.get(test.key):
                self.changed.emit()
            if after and test.key != after.key == self._document.test.key:
                self.retest_added.emit()

        job = Job(TITLE, lambda task: place(work(informed(source, test), task), test), done)
        pending.underway = source, job
        self._services.runner.start(job)

    def _accept(self, draft: Draft, test: AssessmentView) -> None:
        if (scores := _scores(test.assessment)) is not None:
            held = {id(_scores(a)) for each in self._document.remembered for a in each.assessments.values()}
            self._accepted = [*(each for each in self._accepted if id(each[0]) in held), (scores, draft)]

    def _follow_document(self) -> None:
        earlier = [*self._pending.values(), *self._lapsed]
        waiting = {each for each in self._pending.values() if each.waiting}
        self._pending, self._lapsed = {}, []
        # A reading with corrections has first claim on its test.
        for pending in sorted(earlier, key=lambda each: not each.corrections):
            now = self._document.find(pending.test)
            holds = now is not None and _scores(now.assessment) is _scores(pending.test.assessment)
            if holds and pending.test.key not in self._pending:
                self._pending[pending.test.key] = pending
            elif pending.waiting and (pending.corrections or pending.superseded):
                self._lapsed.append(pending)
        if waiting != {each for each in self._pending.values() if each.waiting}:
            self.changed.emit()

    def _start_afresh(self) -> None:
        self._accepted.clear()
        self.discard_typing()

    def _follow_runner(self, busy: bool) -> None:
        for pending in list(self._pending.values()):
            if pending.underway and not busy:  # it was cancelled or has failed, so the controls go back
                pending.underway = None
                self.changed.emit()


def _corrections(source: Source) -> int:
    return sum(len(table.cells) for table in source.choices.tables.values())


def _scores(assessment: Assessment) -> Floats | None:
    return assessment.responses.scores if assessment.responses else None
