"""A reading's sentences, shortened for the narrow panel beside its table."""

from collections.abc import Sequence

from cdm_desktop.domain.errors import listed
from cdm_desktop.gui.responses.draft import Draft

MOST_NOTICES = 60


def notice_lines(draft: Draft | None, notices: Sequence[str]) -> list[str]:
    lines = [*_users_part(draft), *_shortened(notices, draft)] if draft else list(notices)
    more = len(lines) - MOST_NOTICES
    return [*lines[:MOST_NOTICES], f"And {more:,} more."] if more > 0 else lines


def fault_lines(draft: Draft) -> list[str]:
    """Without the file's name, where there is only one sheet that it could be."""
    first, *others = draft.reading.tables
    start = "" if others else f"{first.grid.title}, cell "
    return [fault.message.removeprefix(start) for fault in draft.faults]


def _users_part(draft: Draft) -> list[str]:
    source, tables = draft.source, draft.reading.tables
    lines = []
    if source.recalled:
        titles = listed(tables[index].grid.title for index in sorted(source.recalled))
        lines.append(f"Your corrections to an earlier file with the same headers were applied to {titles}.")
    if any(chosen.cells for chosen in source.choices.tables.values()):
        lines.append("What you typed here counts in the project. Your file itself is unchanged.")
    return lines


def _shortened(notices: Sequence[str], draft: Draft) -> list[str]:
    """Without the file's name, where there is only one that a notice could be about."""
    first, *others = draft.reading.tables
    if others or draft.source.stored:
        return list(notices)
    start = f"{first.grid.title}: "
    own = [notice.removeprefix(start) for notice in notices if notice.startswith(start)]
    return [each for each in notices if not each.startswith(start)] + [s[:1].upper() + s[1:] for s in own]
