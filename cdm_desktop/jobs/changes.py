"""What becomes of a job's result when the user has edited the project while the job ran."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from cdm_desktop.domain.assessments.sent import Export, SentPage
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.sent import recorded

Verb = Callable[[AssessmentView, Task], AssessmentView]
"""Long work that takes a test and returns it changed."""


@dataclass(frozen=True, eq=False)
class Revision:
    """A job's result, with the test as it was when the job began."""

    before: AssessmentView
    after: AssessmentView
    replay: Callable[[AssessmentView], AssessmentView | None] | None = None
    """It carries the result over to a later state of the test, or returns None where that would be wrong."""

    def applied_to(self, test: AssessmentView) -> AssessmentView | None:
        """Return the present state of the test with the result, or None if the verb must run again on it."""
        if test.project is self.before.project:
            return self.after
        return self.replay(test) if self.replay else None


def fitting(before: AssessmentView, after: AssessmentView) -> Revision:
    """Return the revision of a new fit. It outlasts every edit that leaves the fit's inputs as they were."""

    def replay(test: AssessmentView) -> AssessmentView | None:
        was, now = before.assessment, test.assessment
        if (now.fit, now.frozen) != (was.fit, was.frozen):  # any consent was for replacing other results
            return None
        fitted = test.changed(fit=after.assessment.fit)
        return None if fitted.stale else fitted

    return Revision(before, after, replay)


def sending(before: AssessmentView, export: Export, pages: Iterable[SentPage]) -> Revision:
    """Return the revision that puts an export on record. What has gone out is recorded after any edit."""
    sent = tuple(pages)
    return Revision(before, recorded(before, export, sent), lambda test: recorded(test, export, sent))


class Lineage:
    """It knows which tests are the same test in the states that one project passes through.

    A key alone cannot say so: other projects use the same keys, and undo lets a key be issued again.
    """

    def __init__(self, first: Project) -> None:
        self._tokens: WeakKeyDictionary[Project, dict[AssessmentKey, object]] = WeakKeyDictionary()
        self.add(first, first)

    def add(self, project: Project, parent: Project) -> None:
        """Note that an edit has made `project` out of `parent`."""
        inherited = self._tokens.get(parent, {})
        self._tokens.setdefault(project, {key: inherited.get(key, object()) for key in project.assessments})

    def find(self, test: AssessmentView, project: Project) -> AssessmentView | None:
        """Return the test as it is in this state of the project, or None if it is not there."""
        token = self._tokens.get(test.project, {}).get(test.key)
        return test.within(project) if token and token is self._tokens[project].get(test.key) else None
