"""A reading's notices and faults, worded for the narrow panel beside its table."""

from collections.abc import Sequence

from cdm_desktop.domain.errors import listed
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.students.details import Students
from cdm_desktop.gui.widgets.fault_list import leading_on
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.jobs.intake.draft import Draft
from cdm_desktop.reports.notices import sentence

MOST_NOTICES = 60

Line = tuple[Notice | None, str]
"""This is a sentence, with the notice that it words if there is one."""


def notice_lines(draft: Draft | None, notices: Sequence[Notice], students: Students) -> list[Line]:
    """Return the panel's lines, the weightiest first. They name no file where only one can be meant."""
    only = None
    if draft and len(draft.reading.tables) == 1 and not draft.source.stored:
        only = (draft.reading.tables[0].grid.title,)
    ordered = sorted(notices, key=lambda each: (-each.weight, not each.remedies, each.sources == only))
    lines: list[Line] = [(None, text) for text in _users_part(draft)] if draft else []
    lines += [(n, sentence(n, students, with_source=n.sources != only)) for n in ordered[:MOST_NOTICES]]
    more = len(ordered) - MOST_NOTICES
    return [*lines, (None, f"And {more:,} more.")] if more > 0 else lines


def fault_lines(draft: Draft) -> list[str]:
    """Return a line for each kind of fault. They name no file where only one can be meant."""
    alone = len(draft.reading.tables) == 1
    return [
        leading_on((alone and alike[0].brief) or alike[0].message, draft.reading.also_in(alike))
        for alike in draft.grouped_faults
    ]


def role_name(role: Role) -> str:
    """Return a role's name without its explanation."""
    return role.value.partition(" (")[0]


def _users_part(draft: Draft) -> list[str]:
    source, tables = draft.source, draft.reading.tables
    lines = []
    if source.recalled:
        titles = listed(tables[index].grid.title for index in sorted(source.recalled))
        cut = any(source.choices.table(index).fields for index in source.recalled)
        alike = "lines as long" if cut else "the same headers"
        lines.append(f"Your corrections to an earlier file with {alike} were applied to {titles}.")
    uninformed = not (source.choices.qmatrices or source.new_test or all(g.fixed_width for g in source.grids))
    if uninformed and draft.reading.responses is None and not any(fault.cell for fault in draft.faults):
        lines.append("If the questions were not found, open the Q-matrix in Skills. It helps to find them.")
    if any(chosen.cells for chosen in source.choices.tables.values()):
        lines.append("What you typed here counts in the project. Your file itself is unchanged.")
    return lines
