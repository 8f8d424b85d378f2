"""Whether a diagnosis of format 1 was current. That format stored only a hash of some Python `repr`s."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from cdm_desktop.domain.assessments.marking import Marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.students.details import Register
from cdm_desktop.storage.formats.model import marking_of
from cdm_desktop.storage.formats.project_1 import Sitting
from cdm_desktop.storage.formats.records import MarkingRecord, Record


@dataclass(frozen=True, repr=False)
class _Shown:
    """A record, with the `repr` of the class that format 1 had for it."""

    class_name: str
    record: Record

    def __repr__(self) -> str:
        return self.class_name + repr(self.record).removeprefix(type(self.record).__name__)


def marking_by_ids(stored: MarkingRecord, ids: Sequence[str], papers: Register) -> Marking:
    """Return a sitting's marking, whose flips know the papers by the first of these IDs."""
    keys = papers.keys.tolist()
    return marking_of(stored, dict(zip(ids[: len(keys)], map(StudentKey, keys), strict=True)))


def was_current(sitting: Sitting, test: AssessmentView, all_tests: Sequence[AssessmentView]) -> bool:
    """`test` is the migrated sitting, and `all_tests` are in the file's order."""
    read, qmatrix = test.assessment.responses, test.qmatrix
    if sitting.diagnosis is None or read is None or qmatrix is None:
        return False
    place = {name: at for at, name in enumerate(test.skill_names)}
    arrows = sorted((place[before], place[after]) for before, after in test.prerequisites.arrows)
    method = sorted(msgspec.structs.asdict(sitting.method).items())
    scores = hashlib.sha256(np.ascontiguousarray(read.scores).data).hexdigest()
    text = repr((scores, qmatrix.needs.shape, arrows, method))

    scored, stored, papers = test.scored, sitting.marking, test.assessment.papers
    marking = marking_by_ids(stored, read.students.ids, papers).fitting(read, papers)
    changed = {(name, change.form) for name, change in marking.key_changes}
    left_out = tuple(name for name in stored.left_out if name in read.question_names)
    keys = tuple(_Shown("KeyChange", key) for key in stored.keys if (key.question, key.form) in changed)
    flips = tuple(_Shown("Flip", flip) for flip in stored.flips if flip.question in marking.flipped)
    text += f"Marking({left_out=}, {keys=}, {flips=})" if left_out or keys or flips else ""

    cells = sorted((*cell, each.answer, each.score) for cell, each in scored.corrections.items())
    set_aside = tuple(
        row for row in sorted(scored.statuses) if row < len(read.students) and not read.absent[row]
    )
    text += repr((cells, set_aside)) if cells or set_aside else ""

    for each in sitting.recurring:
        if each.question in qmatrix.questions:
            fit = all_tests[each.sitting].assessment.fit
            model = fit and fit.diagnosis.model
            at = (
                [n for n, name in enumerate(model.qmatrix.questions) if name == each.earlier] if model else []
            )
            text += repr((each.question, each.earlier, model and (model.table(at[0]).tolist() if at else [])))
    return (
        hashlib.sha256(text.encode() + qmatrix.needs.tobytes()).hexdigest() == sitting.diagnosis.fingerprint
    )
