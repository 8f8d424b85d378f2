"""A reading's sentences, shortened for the narrow panel beside its table."""

from collections.abc import Sequence

from cdm_desktop.domain.assessments.responses import Students
from cdm_desktop.domain.errors import listed
from cdm_desktop.domain.notices import Notice
from cdm_desktop.gui.responses.draft import Draft
from cdm_desktop.reports.notices import sentence

MOST_NOTICES = 60


def notice_lines(draft: Draft | None, notices: Sequence[Notice], students: Students) -> list[str]:
    """Return the panel's sentences. They leave out the file's name where only one sheet can be meant."""
    lines, only = _users_part(draft) if draft else [], None
    if draft and len(draft.reading.tables) == 1 and not draft.source.stored:
        only = (draft.reading.tables[0].grid.title,)
    for notice in sorted(notices, key=lambda notice: notice.sources == only):
        lines.append(sentence(notice, students, with_source=notice.sources != only))
    more = len(lines) - MOST_NOTICES
    return [*lines[:MOST_NOTICES], f"And {more:,} more."] if more > 0 else lines


def fault_lines(draft: Draft) -> list[str]:
    """Without the file's name, where there is only one sheet that it could be."""
    alone = len(draft.reading.tables) == 1
    return [fault.brief if alone and fault.brief else fault.message for fault in draft.faults]


def _users_part(draft: Draft) -> list[str]:
    source, tables = draft.source, draft.reading.tables
    lines = []
    if source.recalled:
        titles = listed(tables[index].grid.title for index in sorted(source.recalled))
        lines.append(f"Your corrections to an earlier file with the same headers were applied to {titles}.")
    if any(chosen.cells for chosen in source.choices.tables.values()):
        lines.append("What you typed here counts in the project. Your file itself is unchanged.")
    return lines
