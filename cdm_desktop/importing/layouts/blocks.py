"""A block of columns that repeats for each question: Canvas New Quizzes, Blackboard, answers and scores."""

import re
from dataclasses import replace
from itertools import pairwise

from cdm_desktop.importing.layouts.block_parts import BlockPart, block_parts
from cdm_desktop.importing.layouts.layout import Claims, Layout, question_column, worded
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.known_headings import part_of
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import number
from cdm_desktop.importing.vocabulary.headings import plain

# pandas numbers repeated headings as "Score.1", which is not the question's number.
_NUMBER = re.compile(r"(?<![\d.])0*(\d+(?:\.\d+)*(?:[a-z]\b)?)|(?<=\. )(\d+)")
_MOST_POINTS = 100


def _claims(grid: ArrangedGrid, expected: Expected) -> Claims | None:
    parts = block_parts(grid)
    by_role = _roles(parts) if len(parts) > 1 else {}
    if len(by_role) < 2 or not (Role.SCORE in by_role or {Role.ANSWER, Role.KEY} <= by_role.keys()):
        return None
    claims = {at: ColumnRole(Role.OTHER) for part in parts for at in part.places}
    for block in range(len(parts[0].places)):
        question = _question(by_role, parts, block, claims, expected)
        claims |= {part.places[block]: replace(question, role=role) for role, part in by_role.items()}
    return claims | (_form_column(grid, by_role[Role.KEY], claims) if Role.KEY in by_role else {})


def _roles(parts: list[BlockPart]) -> dict[Role, BlockPart]:
    """Return the part that has each role: by its heading, or else by its cells."""
    headed = {part: _by_heading(part) for part in parts}
    by_role: dict[Role, BlockPart] = {
        role: part for part, role in reversed(headed.items()) if role and role is not Role.OTHER
    }
    unknown = [part for part, role in headed.items() if role is None]
    for automatic, following in pairwise(parts):
        if (
            following in unknown
            and (automatic.has_marks or headed[automatic] is Role.SCORE)
            and _is_by_hand(following)
        ):
            by_role[Role.MANUAL_SCORE] = following
            unknown.remove(following)
    marks = [part for part in unknown if part.has_marks and not part.is_constant]
    if Role.SCORE not in by_role and len(marks) == 1:
        by_role[Role.SCORE] = marks[0]
    elif Role.SCORE not in by_role and Role.VERDICT in by_role:
        by_role[Role.SCORE] = by_role.pop(Role.VERDICT)
    for part in unknown:
        if part not in marks and (role := _by_cells(part, by_role.get(Role.SCORE))):
            by_role.setdefault(role, part)
    return by_role


def _is_by_hand(part: BlockPart) -> bool:
    """Return whether it has only some scores, as marks given by hand have beside the automatic ones."""
    filled = [column for column in part.columns if column.counts]
    shares = [column.counts.total() / len(column.cells) for column in filled]
    return (
        bool(filled)
        and all(column.has_scores for column in filled)
        and sum(shares) < 0.75 * len(part.columns)
    )


def _by_heading(part: BlockPart) -> Role | None:
    if (role := part_of(part.stem or "")) is not Role.QUESTION:
        return role
    if re.search("id|number|no|code", part.stem or ""):
        return Role.OTHER
    # "Question 3" heads its wording in one export, and its answer or score in another.
    return (
        Role.TEXT
        if all(column.mostly(lambda text: len(text.split()) > 2) for column in part.columns)
        else None
    )


def _by_cells(part: BlockPart, scores: BlockPart | None) -> Role | None:
    columns = part.columns
    if not part.is_constant:
        return Role.ANSWER if scores and _are_answers(part, scores) else None
    if part.most([column.has_letters for column in columns]):
        return Role.KEY
    if not part.has_figures:
        return Role.TEXT if 2 * len({column.usual for column in columns}) > len(columns) else None
    pairs = zip(scores.columns if scores else (), columns, strict=False)
    bounded = [max(own.numbers, default=0) <= number(most.usual) <= _MOST_POINTS for own, most in pairs]
    return Role.MAXIMUM if bounded and all(bounded) else None


def _are_answers(part: BlockPart, scores: BlockPart) -> bool:
    """Return whether the cells are the answers behind the scores, and not further questions or times."""
    if part.has_figures or not part_of(scores.stem or ""):
        decides = []
        for given, earned in zip(part.columns, scores.columns, strict=True):
            pairs = {pair for pair in zip(given.cells, earned.cells, strict=False) if all(pair)}
            # One answer earns one score, apart from a slip in the marking or a written question.
            decides.append(
                len(pairs) <= len({answer for answer, _ in pairs}) + 1
                and (given.has_letters or not given.is_distinct)
            )
        return 3 * sum(decides) >= len(decides)
    return not any(column.has_dates for column in part.columns)


def _question(
    by_role: dict[Role, BlockPart], parts: list[BlockPart], block: int, claims: Claims, expected: Expected
) -> ColumnRole:
    """Return a block's question: by the name that is expected, by a heading of its own, or by its number."""
    wording = by_role[Role.TEXT].columns[block] if Role.TEXT in by_role else None
    text = wording.usual if wording and wording.is_constant else ""
    for part in (by_role[role] for role in (Role.ANSWER, Role.SCORE) if role in by_role):
        heading = part.columns[block].heading
        if len(heading.split()) > 2 and (part.stem is None or re.search("[?？=]", heading)):
            return ColumnRole(Role.SCORE, worded(heading, claims), text=heading)
        own = question_column(heading)
        if (part.stem is None and heading) or plain(own.question) in expected.names:
            return replace(own, text=text)
    headings = [part.columns[block].heading for part in parts if part.stem]
    numbers = [found[1] or found[2] for heading in headings if (found := _NUMBER.search(heading))]
    maximum = next(filter(None, (question_column(heading).maximum for heading in headings)), None)
    return ColumnRole(Role.SCORE, f"Q{numbers[0] if numbers else block + 1}", maximum, text)


def _form_column(grid: ArrangedGrid, keys: BlockPart, claims: Claims) -> Claims:
    """Return a claim on the column that the keys go by, if they differ between students as forms do."""
    papers = list(zip(*(column.cells for column in keys.columns), strict=False))
    if 1 < (count := len({paper for paper in papers if any(paper)})) < len(papers) / 2:
        for at, column in enumerate(grid.columns):
            pairs = {pair for pair in zip(column.cells, papers, strict=False) if any(pair[1])}
            if at not in claims and len(pairs) == len({form for form, _ in pairs}) == count:
                return {at: ColumnRole(Role.FORM)}
    return {}


LAYOUT = Layout(
    "A block of columns for each question", _claims, is_sure=lambda _: False, typed=True, has_penalties=True
)
