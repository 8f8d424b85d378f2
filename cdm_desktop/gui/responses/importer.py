"""Reads and re-reads the open files. A sound reading is one edit; any other waits to be put right."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.responses.attempt import read, recalling, settle
from cdm_desktop.gui.responses.draft import Draft, Opened, Source
from cdm_desktop.gui.responses.remembered_choices import Memory
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.importing.files.reader import pasted_grid, read_grids
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.marking.form_map import FormMap, kept_map

TITLE = "Reading the responses"


class Importer(QObject):
    changed = Signal()
    retest_added = Signal()

    def __init__(self, parent: QObject, services: WindowServices, memory: Memory) -> None:
        super().__init__(parent)
        self._services, self._memory = services, memory
        self.waiting: Draft | None = None
        """A reading that is not in the project."""
        self._accepted: list[tuple[Floats, Draft]] = []
        """By the very array of scores that each gave, so that undo brings back its draft too."""
        self._scores: Floats | None = None
        self._underway: tuple[Source, Job] | None = None
        self._pastes = 0
        services.document.changed.connect(self._follow_document)
        services.document.replaced.connect(self._start_afresh)
        services.runner.busy_changed.connect(self._follow_runner)

    @property
    def draft(self) -> Draft | None:
        """None if the project's answers, if any, were not read from files that are still open."""
        return self.waiting or next((each for scores, each in self._accepted if scores is self._scores), None)

    @property
    def holds_corrections(self) -> bool:
        """Whether cells were typed into a reading that is not in the project, so that no save keeps them."""
        tables = self.waiting.source.choices.tables.values() if self.waiting else ()
        return any(table.cells for table in tables)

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
        """It builds on a change that is still being read, so that quick typing loses nothing."""
        if self._underway:
            source, job = self._underway
            job.cancel.set()
        elif draft := self.draft:
            source = draft.source
        else:
            return
        source = change(source)
        self._underway = source, self._read(name, lambda task: read(source, task))

    def forget(self) -> None:
        """Reads the files without the corrections that were recalled for them, now and in future."""
        if draft := self.draft:
            for index in draft.source.recalled:
                self._memory.forget(draft.reading.tables[index])
            self.change("Forget the corrections", _without_recalled)

    def discard(self) -> None:
        if self._underway:
            self._underway[1].cancel.set()
        self.waiting = self._underway = None
        self.changed.emit()

    def _take(self, sheets: Callable[[Task], list[Opened]], *, adding: bool, late: bool) -> None:
        def opened(new: list[Opened]) -> None:
            if self._underway:  # its turn comes first
                self._services.runner.start(Job(TITLE, lambda task: new, opened))
                return
            draft, corrections = self.draft, self._memory.recall()
            project = self._services.document.project
            stored = project.sitting.responses if adding else None
            if late and stored:
                base = Source(choices=Choices().for_paper(Paper.of(stored)), stored=stored)
            else:
                base = draft.source if adding and draft and not draft.source.late else Source(stored=stored)
                base = base.choosing(earlier_map=base.choices.earlier_map or _latest_map(project))
            source = base.adding(new)
            first = len(source.sheets) - len(new)
            name = "Add late students" if late else "Open responses"
            self._read(name, lambda task: recalling(read(source, task), corrections, first, task))

        self._services.runner.start(Job(TITLE, sheets, opened))

    def _read(self, name: str, work: Callable[[Task], Draft]) -> Job:
        document = self._services.document
        before = document.project

        def done(outcome: tuple[Draft, Project | None]) -> None:
            draft, after = outcome
            if document.project is not before:  # edited meanwhile, and neither may be lost
                self._underway = draft.source, self._read(name, lambda task: replace(draft, query=None))
                return
            self._underway = None
            self.waiting = None if after else draft
            if after and (responses := after.sitting.responses):
                held = {id(p.sitting.responses.scores) for p in document.remembered if p.sitting.responses}
                self._accepted = [each for each in self._accepted if id(each[0]) in held]
                self._accepted.append((responses.scores, draft))
                self._memory.keep(draft)
                document.edit(name, after)
                if len(after.sittings) > len(before.sittings):
                    self.retest_added.emit()
            else:
                self.changed.emit()

        job = Job(TITLE, lambda task: settle(work(task), before), done)
        self._services.runner.start(job)
        return job

    def _follow_document(self) -> None:
        responses = self._services.document.project.sitting.responses
        scores = responses.scores if responses else None
        if scores is not self._scores:
            self._scores = scores
            self.discard()

    def _start_afresh(self) -> None:
        self._accepted.clear()
        self.discard()

    def _follow_runner(self, busy: bool) -> None:
        if not busy and self._underway:  # cancelled or failed, so the controls go back
            self._underway = None
            self.changed.emit()


def _latest_map(project: Project) -> FormMap | None:
    """That of the sitting in hand, or else of the latest that has one."""
    read = (project.sittings[number].responses for number in (project.current, *reversed(project.by_date)))
    return next(filter(None, (kept_map(each.questions) for each in read if each)), None)


def _without_recalled(source: Source) -> Source:
    for index in source.recalled:
        source = source.with_table(index, turned=None, header_row=None, roles={})
    return replace(source, recalled=frozenset())
