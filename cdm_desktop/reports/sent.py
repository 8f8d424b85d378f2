"""What each child's page would say now, beside what their family was last sent."""

import hashlib
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.progress import history
from cdm_desktop.analysis.states import Verdicts
from cdm_desktop.domain.assessments.sent import CELL, SentPage
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.details import Register
from cdm_desktop.reports.family import gets_page
from cdm_desktop.reports.progress import progress_told

_MOST_SKILLS = 6


def checksum(*values: object) -> int:
    """Return a hash of the values' `repr`, which must not change, as projects and report folders store it."""
    return int.from_bytes(hashlib.blake2b(repr(values).encode(), digest_size=7).digest())


class Ledger:
    """Which families' pages have changed, have yet to go out, or no longer hold.

    Students are rows of the scored answers. A new language or letterhead does not count as a change.
    """

    def __init__(self, test: AssessmentView, judged: Verdicts) -> None:
        self.test, self._judged, self._responses = test, judged, test.inputs()[0]
        self._steps, self._past = readiness(test, judged), history(test)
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
        self.changed = {row: how for row in sorted(self.last) if (how := self._change(row))}
        self.waiting = [row for row in self.due if row not in self.last] if sent else []
        """The rows of those who have had no page, though others have."""

    def pages(self, rows: Iterable[int], corrections: Collection[int] = ()) -> dict[int, SentPage]:
        """Return the pages as the next export would record them, by row.

        A page stays marked as corrected for as long as it says the same.
        """
        export, key = len(self.test.assessment.exports), self.test.assessment.enrolment.key

        def marked(row: int) -> bool:
            return (
                row in corrections if row in self.changed else row in self.last and self.last[row].corrected
            )

        return {row: SentPage(key(row), export, *self._says(row), marked(row)) for row in rows}

    def stamp(self, row: int) -> int:
        """Return a checksum that two pages share only if they tell one child the same."""
        return checksum(self._skills, self._says(row))

    def notices(self) -> list[Notice]:
        return [Notice(NoticeKind.PAGE_WITHDRAWN, count=len(self.lost), values=tuple(self.lost))] * bool(
            self.lost
        )

    @cached_property
    def _skills(self) -> int:
        return checksum(self.test.skill_names)

    def _cells(self, row: int) -> np.ndarray:
        """Return what the student's page says of each skill: (skills,) of `CELL`."""
        judged, cells = self._judged, np.zeros(len(self.test.skills), CELL)
        cells["state"], cells["right"] = judged.states[row], judged.right[row].round(2)
        cells["asked"], cells["put_down"] = judged.asked[row], judged.put_down[row]
        cells["by_teacher"] = judged.overridden[row]
        return cells

    def _says(self, row: int) -> tuple[bytes, int, int]:
        test, who, past = self.test, self._responses.students, self._past
        heading = test.assessment.title, test.assessment.date
        details = checksum(heading, who.ids[row], who.names[row], who.schools[row], who.classes[row])
        advice = checksum(
            sorted(self._steps.next_steps(row)),
            bool(self._steps.moving_on[row]),
            bool(self._responses.unfinished[row]),
            test.comments.get(row, ""),
            progress_told(past, row) if past else (),
        )
        return self._cells(row).tobytes(), details, advice

    def _change(self, row: int) -> str:
        page, (verdicts, details, advice) = self.last[row], self._says(row)
        names, skills = self.test.assessment.exports[page.export].skills, self.test.skill_names
        parts = []
        if (names, page.verdicts) != (skills, verdicts):
            was = dict(zip(names, np.frombuffer(page.verdicts, CELL).tolist(), strict=True))
            now = dict(zip(skills, np.frombuffer(verdicts, CELL).tolist(), strict=True))
            differing = [skill for skill in now | was if was.get(skill) != now.get(skill)]
            differing.sort(key=lambda skill: was.get(skill, ())[:1] == now.get(skill, ())[:1])
            parts = [
                f"{skill}: {self._worded(was.get(skill))} → {self._worded(now.get(skill))}"
                for skill in differing[:_MOST_SKILLS]
            ]
            if more := len(differing) - len(parts):
                parts.append(counted(more, "other skill"))
        if advice != page.advice and not parts:
            parts.append("The next steps, the progress or the teacher's words")
        if details != page.details:
            parts.append("The name, ID, class or test at the top")
        return "; ".join(parts)

    def _worded(self, cell: tuple[int, bool, float, int, int] | None) -> str:
        if cell is None:
            return "not on the page"
        state, by_teacher, right, asked, put_down = cell
        whose, more = (
            " by the teacher" if by_teacher else "",
            f", {put_down} put down to others" if put_down else "",
        )
        return f"{self.test.project.criteria.words[state]}{whose} ({right:g} of {asked}{more})"
