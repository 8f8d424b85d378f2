"""A reading's sentences, shortened for the narrow panel beside its table."""

from collections.abc import Sequence

from cdm_desktop.domain.errors import listed
from cdm_desktop.gui.reading.draft import Draft
from cdm_desktop.importing.reading import Table

MOST_NOTICES = 60


def notice_lines(draft: Draft | None, notices: Sequence[str]) -> list[str]:
    lines = [*_users_part(draft), *_merged(notices, draft.reading.tables)] if draft else list(notices)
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


def _merged(notices: Sequence[str], tables: Sequence[Table]) -> list[str]:
    """What concerns the whole test comes first, and what several sheets share is said once."""
    general: list[str] = []
    sheets: dict[str, list[str]] = {}
    for notice in notices:
        grid = next((table.grid for table in tables if notice.startswith(f"{table.grid.title}: ")), None)
        if grid:
            sheets.setdefault(notice.removeprefix(f"{grid.title}: "), []).append(grid.sheet or grid.file)
        else:
            general.append(notice)
    if len(tables) == 1:
        return general + [sentence[:1].upper() + sentence[1:] for sentence in sheets]
    return general + [f"{listed(names)}: {sentence}" for sentence, names in sheets.items()]
