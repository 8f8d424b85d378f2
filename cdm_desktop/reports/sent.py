"""What each child's page would say now, beside what their family was last sent."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.progress import history
from cdm_desktop.analysis.states import Verdicts
from cdm_desktop.domain.assessments.sent import CELL, Export, SentPage
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.tags import Tag
from cdm_desktop.reports.family import gets_page
from cdm_desktop.reports.progress import progress_told

_MOST_NAMED, _MOST_SKILLS = 20, 6


def checksum(*values: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(values).encode(), digest_size=7).digest())


class Ledger:
    """Students are rows of `Project.responses`. The language and the letterhead change no page's meaning."""

    def __init__(self, project: Project, judged: Verdicts) -> None:
        self.project, self._judged, self._responses = project, judged, project.inputs()[0]
        self._steps, self._past = readiness(project, judged), history(project)
        self.due: list[int] = np.flatnonzero(gets_page(project)).tolist()
        sent = project.sitting.sent
        found = list(zip(project.rows_of([page.student for page in sent]), sent, strict=True))
        due = set(self.due)
        self.last = {row: page for row, page in found if row is not None and row in due}
        """The latest page of each child who still gets one."""
        self.lost: list[Tag] = list({p.student.who: p.student for row, p in found if row not in due}.values())
        """Those who were sent a page, and now get none."""
        self.changed = {row: how for row in sorted(self.last) if (how := self._change(row))}
        self.waiting = [row for row in self.due if row not in self.last] if sent else []
        """Those who have had no page, though others have."""

    def pages(self, rows: Iterable[int], corrections: Collection[int] = ()) -> dict[int, SentPage]:
        """As the next export would record them. A page stays marked for as long as it says the same."""
        export, tag = len(self.project.sitting.exports), self.project.tag

        def marked(row: int) -> bool:
            return (
                row in corrections if row in self.changed else row in self.last and self.last[row].corrected
            )

        return {row: SentPage(tag(row), export, *self._says(row), marked(row)) for row in rows}

    def stamp(self, row: int) -> int:
        """The same for two pages only if they tell one child the same."""
        return checksum(self._skills, self._says(row))

    def notices(self) -> list[str]:
        if not self.lost:
            return []
        names = quoted((tag.who.called for tag in self.lost), _MOST_NAMED)
        return [
            f"Sent a page earlier, but now given none: {counted(len(self.lost), 'student')} ({names}). "
            "Tell the family that it no longer holds."
        ]

    @cached_property
    def _skills(self) -> int:
        return checksum(self.project.skill_names)

    def _cells(self, row: int) -> np.ndarray:
        """(skills,) of `CELL`."""
        judged, cells = self._judged, np.zeros(len(self.project.skills), CELL)
        cells["state"], cells["right"] = judged.states[row], judged.right[row].round(2)
        cells["asked"], cells["put_down"] = judged.asked[row], judged.put_down[row]
        cells["by_teacher"] = judged.overridden[row]
        return cells

    def _says(self, row: int) -> tuple[bytes, int, int]:
        project, who, past = self.project, self._responses.students, self._past
        test = project.sitting.title, project.sitting.date
        details = checksum(test, who.ids[row], who.names[row], who.schools[row], who.classes[row])
        advice = checksum(
            sorted(self._steps.next_steps(row)),
            bool(self._steps.moving_on[row]),
            bool(self._responses.unfinished[row]),
            project.comments.get(row, ""),
            progress_told(past, row) if past else (),
        )
        return self._cells(row).tobytes(), details, advice

    def _change(self, row: int) -> str:
        page, (verdicts, details, advice) = self.last[row], self._says(row)
        names, skills = self.project.sitting.exports[page.export].skills, self.project.skill_names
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
        return f"{self.project.criteria.words[state]}{whose} ({right:g} of {asked}{more})"


def recorded(project: Project, export: Export, pages: Iterable[SentPage]) -> Project:
    """Family pages freeze the sitting's model."""
    sitting = project.sitting
    new = tuple(replace(page, export=len(sitting.exports)) for page in pages)
    return project.with_sitting(
        exports=(*sitting.exports, export), sent=sitting.sent + new, frozen=sitting.frozen or bool(new)
    )
