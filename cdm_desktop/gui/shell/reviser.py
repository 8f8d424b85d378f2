"""The one place where a job's result goes into the open project."""

from collections.abc import Callable
from threading import Event

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.shell.runner import Job, Runner
from cdm_desktop.jobs.changes import Revision, Verb
from cdm_desktop.jobs.load import prepared


class Reviser(QObject):
    refused = Signal(InputError)

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document)
        self._document, self._runner = document, runner

    def start(
        self,
        name: str,
        verb: Verb,
        test: AssessmentView | None = None,
        *,
        done: Callable[[], object] = lambda: None,
        refused: Callable[[InputError], object] | None = None,
        shown_here: bool = False,
    ) -> Event:
        """Run a verb on a test, by default the one on screen, as one edit. Return its cancel flag."""
        cancel = Event()

        def run(before: AssessmentView) -> None:
            def work(task: Task) -> AssessmentView | InputError:
                try:
                    return prepared(verb(before, task))
                except InputError as refusal:
                    return refusal

            def finish(result: AssessmentView | InputError) -> None:
                # A refusal changes nothing, and like a result it holds only for the state that it was given.
                after = before if isinstance(result, InputError) else result
                if not self.apply(name, Revision(before, after), run, shown_here=shown_here):
                    return
                if isinstance(result, InputError):
                    (refused or self.refused.emit)(result)
                else:
                    done()

            self._runner.start(Job(name, work, finish, cancel))

        if now := self.present(name, test or self._document.test):
            run(now)
        return cancel

    def apply(
        self,
        name: str,
        revision: Revision,
        again: Callable[[AssessmentView], object] = lambda test: None,
        *,
        shown_here: bool = False,
        amending: bool = False,
    ) -> bool:
        """Put a result into the project, and say whether it went in. If it is outdated, call `again`."""
        if (now := self.present(name, revision.before)) is None:
            return False
        if (after := revision.applied_to(now)) is None:
            again(now)
            return False
        if amending:
            self._document.amend(after.project)
        elif after.project is not now.project:
            self._document.edit(name, after, shown_here=shown_here, made_in=now.key)
        return True

    def present(self, name: str, test: AssessmentView) -> AssessmentView | None:
        """Return the test as it is now. If it is gone, tell the user that the named work is dropped."""
        if (now := self._document.find(test)) is None:
            self.refused.emit(
                InputError(
                    f'"{name}" was dropped, since {test.assessment.caption} is no longer in the project.'
                )
            )
        return now
