"""A block of columns that repeats for each question: Canvas New Quizzes, Blackboard, answers and scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from cdm_desktop.importing.layouts.layout import Claims, Layout, worded
from cdm_desktop.importing.layouts.plain import question_column
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.known_headings import part_of
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import is_score, marks_in, number
from cdm_desktop.importing.vocabulary.headings import keyword

Part = list[int]
"""The columns that have one place in the block: one for each question."""

_NUMBER = re.compile(r"\d+(?:\.\d+)*[a-z]?\b|\d+")
_NEIGHBOURS = 3
_MOST_POINTS = 100


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    stems = _stems(grid.header)
    parts = _parts(grid, stems)
    if len(parts) < 2:
        return None
    by_role = _roles(grid, parts, stems)
    if len(by_role) < 2 or not (Role.SCORE in by_role or {Role.ANSWER, Role.KEY} <= by_role.keys()):
        return None
    claims = {at: ColumnRole(Role.OTHER) for part in parts for at in part}
    for block in range(len(parts[0])):
        places = {role: part[block] for role, part in by_role.items()}
        question = _question(grid, places, block, stems, claims)
        claims |= {
            at: ColumnRole(role, question.question, question.maximum, question.text)
            for role, at in places.items()
        }
    return claims | _form_column(grid, by_role.get(Role.KEY, []), claims)


def _form_column(grid: ArrangedGrid, keys: Part, claims: Claims) -> Claims:
    """Return a claim on the column that the keys go by, if they differ between students as forms do."""
    papers = list(zip(*(grid.columns[at].cells for at in keys), strict=False))
    if 1 < (count := len({paper for paper in papers if any(paper)})) < len(papers) / 2:
        for at, column in enumerate(grid.columns):
            pairs = {pair for pair in zip(column.cells, papers, strict=False) if any(pair[1])}
            if at not in claims and len(pairs) == len({form for form, _ in pairs}) == count:
                return {at: ColumnRole(Role.FORM)}
    return {}


def _stems(headings: Sequence[str]) -> list[str]:
    """Return each heading without its number, or without the neighbour's heading that it repeats."""
    stems = []
    for at, heading in enumerate(headings):
        near = [other for other in headings[max(at - _NEIGHBOURS, 0) : at] if other and other != heading]
        repeated = (
            [other for other in near if re.search(rf"(?<![^\W_]){re.escape(other)}(?![^\W_])", heading)]
            if len(heading) > 3
            else []
        )
        rest = heading.replace(max(repeated, key=len), "", 1) if repeated else heading
        stems.append(re.sub(r"\d+", "", keyword(rest)) or ("#" if re.search(r"\d", rest) else ""))
    return stems


def _parts(grid: ArrangedGrid, stems: list[str]) -> list[Part]:
    """Return the sets of columns whose headings repeat equally often, with any that fill the gaps between."""
    places = defaultdict(list)
    for at, stem in enumerate(stems):
        places[stem].append(at)
    repeating = [_evenly_spaced(part) for stem, part in places.items() if stem and len(part) > 1]
    count = max(map(len, repeating), default=0)
    parts = sorted(part for part in repeating if len(part) == count > 1)
    steps = {part[1] - part[0] for part in parts}
    if len(steps) != 1 or parts[-1][0] - parts[0][0] >= (step := steps.pop()):
        return parts
    # A question's own wording heads its answer, which comes before the score.
    start = max(parts[-1][0] - step + 1, 0)
    while start < parts[0][0] and (grid.columns[start].role or not stems[start]):
        start += 1
    return [
        list(range(at, at + step * count, step))
        for at in range(start, start + step)
        if at + step * (count - 1) < len(stems)
    ]


def _evenly_spaced(part: Part) -> Part:
    """Return the longest run of evenly spaced columns. The whole test may have a "Score" of its own."""
    step = Counter(after - before for before, after in pairwise(part)).most_common(1)[0][0]
    runs: list[Part] = []
    for at in part:
        if runs and at - runs[-1][-1] == step:
            runs[-1].append(at)
        else:
            runs.append([at])
    return max(runs, key=len)


def _roles(grid: ArrangedGrid, parts: list[Part], stems: list[str]) -> dict[Role, Part]:
    """Return the part that has each role: by its heading, or else by its cells."""
    by_role: dict[Role, Part] = {}
    unknown = []
    for part in parts:
        columns = [grid.columns[at] for at in part]
        role = part_of(stems[part[0]]) if len({stems[at] for at in part}) == 1 else None
        if role is Role.QUESTION:
            sentences = all(column.mostly(lambda text: len(text.split()) > 2) for column in columns)
            role = (
                Role.OTHER
                if re.search("id|number|no|code", stems[part[0]])
                else Role.TEXT
                if sentences
                else None
            )
        if role is None:
            unknown.append((part, columns))
        elif role is not Role.OTHER:
            by_role.setdefault(role, part)
    varying = [(part, columns) for part, columns in unknown if not _most(columns, "is_constant")]
    scores = [(part, columns) for part, columns in varying if _are_scores(columns)]
    if len(scores) == 1 and not by_role.keys() & {Role.SCORE}:
        by_role[Role.SCORE] = scores[0][0]
    if Role.SCORE not in by_role and Role.VERDICT in by_role:
        by_role[Role.SCORE] = by_role.pop(Role.VERDICT)
    scored = by_role.get(Role.SCORE)
    for part, columns in unknown:
        if part == scored:
            continue
        if (part, columns) in varying:
            if scored and _decides(grid, part, scored) and not any(c.has_dates for c in columns):
                by_role.setdefault(Role.ANSWER, part)
        elif _most(columns, "has_letters"):
            by_role.setdefault(Role.KEY, part)
        elif scored and all(_bounds(grid.columns[at], own) for at, own in zip(scored, columns, strict=True)):
            by_role.setdefault(Role.MAXIMUM, part)
        elif len({column.usual for column in columns}) > len(columns) / 2 and not _most(
            columns, "has_scores"
        ):
            by_role.setdefault(Role.TEXT, part)
    return by_role


def _most(columns: list[Column], quality: str) -> bool:
    return 2 * sum(getattr(column, quality) for column in columns) > len(columns)


def _are_scores(columns: list[Column]) -> bool:
    """Return whether the cells are marks, which start from 0 as options and seconds do not."""
    if marks_in({text for column in columns for text in column.counts}):
        return True
    return _most(columns, "has_scores") and 3 * sum(0 in column.numbers for column in columns) > len(columns)


def _bounds(scores: Column, maxima: Column) -> bool:
    return is_score(maxima.usual) and max(scores.numbers, default=0) <= number(maxima.usual) <= _MOST_POINTS


def _decides(grid: ArrangedGrid, answers: Part, scores: Part) -> bool:
    """Return whether the cells may be the answers behind the scores, and not further questions."""
    if not _most([grid.columns[at] for at in answers], "has_scores") and part_of(
        re.sub(r"\d", "", grid.header[scores[0]])
    ):
        return True
    decided = 0
    for answer, score in zip(answers, scores, strict=True):
        pairs = {
            pair
            for pair in zip(grid.columns[answer].cells, grid.columns[score].cells, strict=False)
            if all(pair)
        }
        decided += len(pairs) <= len({given for given, _ in pairs}) + 1 and len(pairs) < len(
            grid.columns[answer].cells
        )
    return 2 * decided > len(answers) and not _are_scores([grid.columns[at] for at in answers])


def _question(
    grid: ArrangedGrid, places: dict[Role, int], block: int, stems: list[str], claims: Claims
) -> ColumnRole:
    """Return a block's question, named by a heading of its own, or by its number."""
    text = (
        grid.columns[places[Role.TEXT]].usual
        if Role.TEXT in places and grid.columns[places[Role.TEXT]].is_constant
        else ""
    )
    for role in (Role.ANSWER, Role.SCORE):
        if role in places and not part_of(stems[places[role]]) and (heading := grid.header[places[role]]):
            if stems.count(stems[places[role]]) == 1 and len(heading.split()) > 2:
                return ColumnRole(role, worded(heading, claims), text=heading)
            if grid.header.count(heading) == 1:
                return question_column(heading)
    # pandas numbers repeated headings as "Score.1", which is not the question's number.
    numbers = [
        found[0]
        for at in places.values()
        if (found := _NUMBER.search(re.sub(r"(?<=\D)\.\d+$", "", grid.header[at])))
    ]
    return ColumnRole(Role.SCORE, f"Q{numbers[0] if numbers else block + 1}", text=text)


LAYOUT = Layout(
    "A block of columns for each question", _claims, is_sure=lambda _: False, typed=True, has_penalties=True
)
