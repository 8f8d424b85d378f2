"""How two values of a project differ: where that shows, and what it costs to keep both."""

from dataclasses import fields, is_dataclass
from itertools import chain, repeat

import numpy as np

from cdm_desktop.domain.project import Project

RESPONSES, SKILLS, PREREQUISITES, RESULTS = range(4)
"""The steps' places in the sidebar."""
_SMALL_VALUE = 64


def steps_showing(old: Project, new: Project) -> list[int]:
    """The likeliest first. Empty for a change that belongs to no step, such as the title's."""
    was, now = old.sitting, new.sitting
    words = [[(s.name, s.description, s.at_home, s.translations) for s in each.skills] for each in (old, new)]
    changed = (
        (was.responses is not now.responses, [RESPONSES, SKILLS]),
        (old.roster is not new.roster or was.pairs != now.pairs, [RESPONSES]),
        (was.qmatrix is not now.qmatrix or was.marking != now.marking or words[0] != words[1], [SKILLS]),
        (old.skills != new.skills or old.prerequisites != new.prerequisites, [PREREQUISITES]),
        (was.method != now.method or was.dismissed != now.dismissed, [RESULTS]),
        (old.criteria != new.criteria, [RESULTS]),
        ((was.statuses, was.corrections) != (now.statuses, now.corrections), [RESULTS]),
        ((was.amendments, was.overrides) != (now.amendments, now.overrides), [RESULTS]),
        (was.diagnosis is not now.diagnosis, [RESULTS, PREREQUISITES]),
    )
    return [step for differs, steps in changed if differs for step in steps]


def unshared_bytes(old: object, new: object) -> int:
    """Roughly, the memory that `old` holds and `new` does not."""
    if old is new:
        return 0
    if isinstance(old, np.ndarray):
        return old.nbytes
    if is_dataclass(old):
        return sum(unshared_bytes(getattr(old, f.name), getattr(new, f.name, None)) for f in fields(old))
    if not isinstance(old, tuple):
        return _SMALL_VALUE
    if old and is_dataclass(old[0]):
        return sum(map(unshared_bytes, old, chain(new if isinstance(new, tuple) else (), repeat(None))))
    return _SMALL_VALUE * len(old)
