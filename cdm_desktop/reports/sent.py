"""What each child's page would say now, beside what their family was last sent."""

from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from cdm_desktop.analysis.first_rule import first_verdicts
from cdm_desktop.analysis.progress import history, history_by
from cdm_desktop.analysis.states import Verdicts
from cdm_desktop.domain.assessments.sent import CELLS, FIRST_RULE, SentPage
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.details import Register
from cdm_desktop.reports.family import gets_page
from cdm_desktop.reports.page_contents import PageContents, repr_checksum, says_the_same, worded

_MOST_SKILLS = 6


class Ledger:
    """Which families' pages have changed, have yet to go out, or no longer hold.

    Students are rows of the scored answers. A new language or letterhead does not count as a change.
    """

    def __init__(self, test: AssessmentView, judged: Verdicts) -> None:
        self.test, self._now = test, PageContents(test, judged, history(test))
        self.due: list[int] = np.flatnonzero(gets_page(test)).tolist()
        sent, enrolment = test.assessment.sent, test.assessment.enrolment
        found = list(zip(enrolment.rows([page.student for page in sent]).tolist(), sent, strict=True))
        due = set(self.due)
        self.last = {row: page for row, page in found if row in due}
        """The latest page of each child who still gets one."""
        lost = Register.joining([enrolment, test.assessment.departed]).among(
            {p.student for r, p in found if r not in due}
        )
        self.withdrawn = lost.students
        """Those who were sent a page, and now get none."""
        self.lost = [lost.students.called(row) for row in range(len(lost))]
        """Their names."""
        differing = {row: how for row in sorted(self.last) if (how := self._change(row, self._now))}
        self.by_rule = {row: how for row, how in differing.items() if self._holds_by_its_rule(row)}
        """How each page differs that would be as it was sent, but for a new rule for the states."""
        self.changed = {row: how for row, how in differing.items() if row not in self.by_rule}
        """How each of the other pages differs. These need a correction."""
        self.waiting = [row for row in self.due if row not in self.last] if sent else []
        """The rows of those who have had no page, though others have."""

    def pages(self, rows: Iterable[int], corrections: Collection[int] = ()) -> dict[int, SentPage]:
        """Return the pages as the next export would record them, by row.

        A page stays marked as corrected for as long as it says the same.
        """
        export, key = len(self.test.assessment.exports), self.test.assessment.enrolment.key

        def marked(row: int) -> bool:
            if row in self.changed or row in self.by_rule:
                return row in corrections
            return row in self.last and self.last[row].corrected

        return {row: SentPage(key(row), export, *self._says(row), marked(row)) for row in rows}

    def stamp(self, row: int) -> int:
        """Return a checksum that two pages share only if they tell one child the same."""
        return repr_checksum(self._skills, self._says(row))

    def stamp_as_sent(self, row: int) -> int:
        """Return the stamp of the page that the family has, unless they have none that still holds."""
        if row not in self.last or row in self.changed:
            return self.stamp(row)
        page = self.last[row]
        return repr_checksum(self._skills, (page.verdicts, page.details, page.advice))

    def notices(self) -> list[Notice]:
        return [Notice(NoticeKind.PAGE_WITHDRAWN, count=len(self.lost), values=tuple(self.lost))] * bool(
            self.lost
        )

    @cached_property
    def _skills(self) -> int:
        return repr_checksum(self.test.skill_names)

    @cached_property
    def _by_first_rule(self) -> PageContents:
        return PageContents(self.test, first_verdicts(self.test), history_by(first_verdicts, self.test))

    def _holds_by_its_rule(self, row: int) -> bool:
        return self.last[row].rule == FIRST_RULE and not self._change(row, self._by_first_rule)

    def _says(self, row: int) -> tuple[bytes, int, int]:
        return self._now.cells(row).tobytes(), *self._now.checksums(row)

    def _change(self, row: int, contents: PageContents) -> str:
        page, cells = self.last[row], contents.cells(row)
        names, skills = self.test.assessment.exports[page.export].skills, self.test.skill_names
        parts = []
        if (names, page.verdicts) != (skills, cells.tobytes()):
            was = dict(zip(names, np.frombuffer(page.verdicts, CELLS[page.rule]), strict=True))
            parts = self._differences(was, dict(zip(skills, cells, strict=True)))
        details, advice = contents.checksums(row, page.rule)
        if advice != page.advice and not parts:
            parts.append("The next steps, the progress or the teacher's words")
        if details != page.details:
            parts.append("The name, ID, class or test at the top")
        return "; ".join(parts)

    def _differences(self, was: dict[str, np.void], now: dict[str, np.void]) -> list[str]:
        """Return the skills that differ in words, those with another state first."""
        words = self.test.project.criteria.words
        differing = [skill for skill in now | was if not says_the_same(was.get(skill), now.get(skill))]
        differing.sort(key=lambda k: k in was and k in now and bool(was[k]["state"] == now[k]["state"]))
        parts = [
            f"{skill}: {worded(was.get(skill), words)} → {worded(now.get(skill), words)}"
            for skill in differing[:_MOST_SKILLS]
        ]
        return [*parts, counted(more, "other skill")] if (more := len(differing) - len(parts)) else parts
