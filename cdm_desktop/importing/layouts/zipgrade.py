"""ZipGrade's full format, from the website, the phone or a custom export: several columns a question."""

import re

from cdm_desktop.importing.layouts.layout import Claims, Layout, headed
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.headings import keyword

_PARTS = {
    "stu": Role.ANSWER,
    "key": Role.KEY,
    "prikey": Role.KEY,
    "points": Role.SCORE,
    "earnedpt": Role.SCORE,
    "posspt": Role.MAXIMUM,
    "studentresponse": Role.ANSWER,
    "primaryanswer": Role.KEY,
    "pointsearned": Role.SCORE,
    "pointspossible": Role.MAXIMUM,
}
_PART = re.compile(rf"({'|'.join(_PARTS)})(\d+)")
_EXTERNAL = ("customid", "externalid", "externalref")
_BUBBLED = ("studentid", "zipgradeid")
_OWN = {"quizclass": Role.CLASS, "earnedpts": Role.TOTAL, "earnedpoints": Role.TOTAL}


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    # A custom export puts the number first: "#1 Student Response".
    words = [re.sub(r"^(\d+)(\D+)$", r"\2\1", keyword(heading)) for heading in grid.header]
    parts = {at: match for at, word in enumerate(words) if (match := _PART.fullmatch(word))}
    if not {Role.ANSWER, Role.KEY} <= {_PARTS[match[1]] for match in parts.values()}:
        return None
    # The printed sheet has a fixed number of places, and those past the test's end have no key.
    used = {
        match[2]
        for at, match in parts.items()
        if _PARTS[match[1]] is Role.KEY and any(grid.columns[at].cells)
    }
    # The school's own ID is optional, and the number that students bubble stands in for it.
    external = [at for at, word in enumerate(words) if word in _EXTERNAL]
    has_external = any(all(grid.cells[grid.body_rows, at]) for at in external)
    own = _OWN | dict.fromkeys(_EXTERNAL, Role.ID if has_external else Role.OTHER)
    own |= dict.fromkeys(_BUBBLED, Role.STUDENT if has_external else Role.ID)
    # Where nobody bubbled a number, everyone's is 0.
    own |= {
        word: Role.OTHER
        for at, word in enumerate(words)
        if word in _BUBBLED and {*grid.columns[at].counts} == {"0"}
    }
    return headed(grid, own) | {
        at: ColumnRole(_PARTS[match[1]], f"Q{match[2]}") if match[2] in used else ColumnRole(Role.OTHER)
        for at, match in parts.items()
    }


LAYOUT = Layout("ZipGrade", _claims, hides_maxima=True, has_penalties=True)
