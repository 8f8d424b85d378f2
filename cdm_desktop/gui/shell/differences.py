"""How two states of a project differ: in which step that shows, and what it costs to keep both."""

from dataclasses import fields, is_dataclass, replace
from itertools import chain, repeat

import numpy as np

from cdm_desktop.domain.assessments.view import AssessmentView

RESPONSES, SKILLS, PREREQUISITES, RESULTS = range(4)
"""These are the steps' places in the sidebar."""
_SMALL_VALUE = 64


def steps_showing(old: AssessmentView, new: AssessmentView) -> list[int]:
    """Return the steps in which an edit shows, the likeliest first. A new title, for one, shows in none."""
    was, now = old.assessment, new.assessment

    def differ(*names: str) -> bool:
        return any(getattr(was, name) != getattr(now, name) for name in names)

    words = [[replace(skill, position=None) for skill in each.skills] for each in (old, new)]
    rosters = [[listed.roster for listed in each.project.class_lists] for each in (old, new)]
    changed = (
        (differ("responses"), [RESPONSES, SKILLS]),
        (rosters[0] != rosters[1] or differ("settled", "class_source"), [RESPONSES]),
        (differ("items", "qmatrix_source") or words[0] != words[1], [SKILLS]),
        (old.skills != new.skills or differ("arrows"), [PREREQUISITES]),
        (differ("method", "dismissed", "adjustments"), [RESULTS]),
        (old.project.criteria != new.project.criteria, [RESULTS]),
        (old.project.amendments != new.project.amendments, [RESULTS]),
        (differ("fit"), [RESULTS, PREREQUISITES]),
    )
    return [step for differs, steps in changed if differs for step in steps]


def unshared_bytes(old: object, new: object) -> int:
    """Return roughly how much memory `old` holds that `new` does not."""
    if old is new:
        return 0
    if isinstance(old, np.ndarray):
        return old.nbytes
    if is_dataclass(old):
        return sum(unshared_bytes(getattr(old, f.name), getattr(new, f.name, None)) for f in fields(old))
    if isinstance(old, dict) and isinstance(new, dict):
        return sum(unshared_bytes(value, new.get(key)) for key, value in old.items())
    if not isinstance(old, tuple):
        return _SMALL_VALUE
    if old and is_dataclass(old[0]):
        return sum(
            map(unshared_bytes, old, chain(new if isinstance(new, tuple) else (), repeat(None)), strict=False)
        )
    return _SMALL_VALUE * len(old)
