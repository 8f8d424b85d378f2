"""What a family's page says, as the values that a project keeps of it once it is sent."""

import datetime
import hashlib
import json

import numpy as np

from cdm_desktop.analysis.evidence import marks_of, printed_marks
from cdm_desktop.analysis.first_rule import FirstVerdicts
from cdm_desktop.analysis.marks import left_blank, not_reached
from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.progress import History
from cdm_desktop.analysis.states import Verdicts
from cdm_desktop.domain.assessments.sent import CELLS, FIRST_RULE, RULE
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.reports.progress import progress_told


def checksum(*values: object) -> int:
    """Return a hash of the values as JSON, which is the same on every version of Python."""
    return _hashed(json.dumps(values, default=datetime.date.isoformat))


def repr_checksum(*values: object) -> int:
    """Return a hash of the values' `repr`, as folders of reports and pages of the first rule hold it."""
    return _hashed(repr(values))


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


class PageContents:
    """Students are rows of the scored answers. The language and the letterhead are no part of it."""

    def __init__(self, test: AssessmentView, judged: Verdicts, past: History | None) -> None:
        self._test, self._judged, self._past = test, judged, past
        self._responses, self._qmatrix = test.inputs()
        self._steps = readiness(test, judged)
        self.rule = FIRST_RULE if isinstance(judged, FirstVerdicts) else RULE

    def cells(self, row: int) -> np.ndarray:
        """Return what the student's page says of each skill: (skills,) of the rule's `CELLS`."""
        judged, cells = self._judged, np.zeros(len(self._test.skills), CELLS[self.rule])
        cells["state"], cells["by_teacher"] = judged.states[row], judged.overridden[row]
        earned, out_of = judged.earned[row], judged.out_of[row]
        if isinstance(judged, FirstVerdicts):
            cells["earned"], cells["excused"] = earned.round(2), judged.excused[row]
            cells["questions"] = out_of - judged.excused[row]
        else:
            cells["earned"], cells["out_of"] = printed_marks(earned, out_of, self._test.project.criteria)
            cells["blank"] = self._qmatrix.needs[left_blank(self._responses, row)].sum(axis=0)
            cells["not_reached"] = self._qmatrix.needs[not_reached(self._responses, row)].sum(axis=0)
        return cells

    def checksums(self, row: int, rule: int = RULE) -> tuple[int, int]:
        """Return those of the page's heading and of its advice, as a page of this rule holds them."""
        test, who, past = self._test, self._responses.students, self._past
        summed = checksum if rule == RULE else repr_checksum
        heading = test.assessment.title, test.assessment.date
        details = summed(heading, who.ids[row], who.names[row], who.schools[row], who.classes[row])
        advice = summed(
            sorted(self._steps.next_steps(row)),
            bool(self._steps.moving_on[row]),
            bool(self._responses.unfinished[row]),
            test.comments.get(row, ""),
            progress_told(past, row) if past else (),
        )
        return details, advice


def says_the_same(one: np.void | None, other: np.void | None) -> bool:
    """Say whether two cells give one state and one count. Under two rules, other words are no difference."""
    if one is None or other is None:
        return False
    if one.dtype == other.dtype:
        return bool(one == other)
    first = one if one.dtype == CELLS[FIRST_RULE] else other
    return bool(one.tolist()[:4] == other.tolist()[:4] and not first["excused"])


def worded(cell: np.void | None, words: tuple[str, ...]) -> str:
    """Return a cell as the office reads it, in its `words` for the states."""
    if cell is None:
        return "not on the page"
    if cell.dtype == CELLS[FIRST_RULE]:
        count, more = f"{cell['earned']:g} of {cell['questions']}", {"not counted": cell["excused"]}
    else:
        count = marks_of(float(cell["earned"]), float(cell["out_of"]))
        more = {"left blank": cell["blank"], "not reached": cell["not_reached"]}
    counts = ", ".join([count, *(f"{number} {how}" for how, number in more.items() if number)])
    return f"{words[cell['state']]}{' by the teacher' * bool(cell['by_teacher'])} ({counts})"
