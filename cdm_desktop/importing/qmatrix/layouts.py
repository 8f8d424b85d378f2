"""The two shapes of a Q-matrix: ticks in a table either way round, and skills named beside questions."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.files.grid import Texts, error_problem
from cdm_desktop.importing.files.headed_grid import HeadedGrid, Problem, refuse
from cdm_desktop.importing.qmatrix.skill_lists import names_nothing, skills_in
from cdm_desktop.importing.qmatrix.skill_texts import SKILL, text_kind
from cdm_desktop.importing.vocabulary.headings import keyword, plain, question_number
from cdm_desktop.importing.vocabulary.ticks import not_a_tick, ticks_in

SkillTexts = dict[str, list[tuple[str, str]]]
"""The (heading, text) pairs that stand beside each skill, by its plain name."""

QUESTION = "(question|item|problem|exercise|task|qn?)s?(id|name|no|nr|num|number|code|label)?"
SKILL_NAME = f"(primary|secondary|main|first|second|third|other|required)?{SKILL}"
SKILL_NAME += r"(name|id|code|needed|tested|assessed|required)?s?\d*"

_TOPIC = r"(topic|concept|strand|domain|tag|categor(y|ie))s?\d*"
_TEXT = "(question|item)?(text|wording|stem|prompt)"
_TOTAL = "(grand|sub)?totals?((number)?(of|per)?(question|item|skill)s?)?|sum|count"
_TOTAL += "|(number|no|count)of(question|item|skill)s|(questions|items)perskill|skillsper(question|item)"
_NEVER_A_SKILL = (
    f"{_TEXT}|{_TOTAL}|(max(imum)?|total)?(points?|pts|marks?|score)(possible|available)?|max(imum)?|weight"
    "|(correct|right)?answer(key)?|key|(question|item)?type|difficulty|dok(level)?|notes?|comments?|remarks?"
)
_RUNNING = "no|nr|number|order|id|level|page|part|section|"
_PART = r"(part|section)\w{1,3}"
_MOSTLY = 0.7


def question_column(table: HeadedGrid) -> int:
    """Return the column of the questions' names: "No.", if the "Question" beside it holds the wording."""
    headed = table.headed(QUESTION)
    for at in headed + (table.headed("no|nr|number|id|") if headed else []):
        names = [name for name in table.under(at) if name]
        short = np.mean([len(name.split()) < 3 for name in names] or [False]) > _MOSTLY
        if short and (at in headed or len(set(names)) == len(names) > len(table.rows) * _MOSTLY):
            return at
    return (headed or table.columns)[0]


def is_never_a_skill(heading: str) -> bool:
    return bool(re.fullmatch(_NEVER_A_SKILL, keyword(heading)) or text_kind(heading))


def skill_columns(table: HeadedGrid) -> list[int]:
    """Return the columns whose cells name skills. A table of ticks has none."""
    others = [at for at in table.columns if at != question_column(table)]
    ticks = dict(zip(others, ticks_in(table.grid.cells[table.rows][:, others]).T, strict=True))
    worded = [at for at in others if np.isnan(ticks[at]).mean() > 1 - _MOSTLY]
    figures = [
        at for at in table.headed(_NEVER_A_SKILL) if not _is_a_topic(table.headings[at], table.under(at))
    ]
    ticked = [at for at in others if at not in worded + figures and any(ticks[at] == 1)]
    named = [at for at in table.headed(SKILL_NAME) if at in others]
    named = [at for at in named if "skill" in keyword(table.headings[at])] or named
    named = [at for at in named if not re.search("(id|code)$", keyword(table.headings[at]))] or named
    if not set(named) & set(worded):
        if ticked:
            return []
        unknown = [at for at in worded if at not in figures]
        named = table.headed(_TOPIC)[:1] or (unknown if len(unknown) == 1 or table.top < 0 else [])
    # A list may run on into columns that have no heading.
    return named and named + [at for at in others if at > named[-1] and not table.headings[at]]


def read_listed(table: HeadedGrid, columns: list[int], texts: SkillTexts) -> QMatrix:
    """Return the Q-matrix of a table that names skills, in a row per question or per question and skill."""
    cells, label = table.grid.cells, question_column(table)
    rows = [row for row in table.rows.tolist() if not _is_aside(cells[row, label], cells[row, columns])]
    places = [(row, column) for row in rows for column in columns if not names_nothing(cells[row, column])]
    repeats = len({plain(cells[row, label]) for row in rows}) < len(rows)
    one_each = repeats or len(places) > len(rows) or columns[0] < label
    found = skills_in([cells[place] for place in places], texts, one_each=one_each)
    in_row: dict[int, list[str]] = defaultdict(list)
    for (row, _), names in zip(places, found, strict=True):
        in_row[row] += names

    problems = [(*place, problem) for place in places if (problem := error_problem(cells[place]))]
    questions: dict[str, str] = {}
    skills: dict[str, str] = {}
    wording: dict[str, str] = {}
    pairs = []
    text_column, name = _text_column(table, label), ""
    for row in rows:
        # A question's cell may be merged over the rows of its skills.
        continued = not any(np.delete(cells[row], columns))
        name = cells[row, label] or (name if continued else "")
        if not name:
            problems.append((row, label, "this question has no name. Type one in."))
        elif not in_row[row]:
            problems.append((row, columns[0], f'the question "{name}" has no skill. Type one in.'))
        for question in _questions_in(
            name, ranges=columns[0] < label and table.headings[label].lower().endswith("s")
        ):
            questions.setdefault(plain(question), question)
            wording.setdefault(plain(question), "" if text_column is None else cells[row, text_column])
            pairs += [(plain(question), plain(skill)) for skill in in_row[row]]
        for skill in in_row[row]:
            skills.setdefault(plain(skill), skill)
    refuse(table.grid, problems)
    _gather_texts(table, {row: plain(names[0]) for row, names in in_row.items() if len(names) == 1}, texts)

    row_of, column_of = ({key: at for at, key in enumerate(keys)} for keys in (questions, skills))
    needs = np.zeros((len(questions), len(skills)), bool)
    needs[[row_of[question] for question, _ in pairs], [column_of[skill] for _, skill in pairs]] = True
    notices = [
        Notice(NoticeKind.COMMA_IN_SKILL, names=(skill,), sources=(table.grid.file,))
        for skill in skills.values()
        if "," in skill and not one_each and plain(skill) not in texts
    ]
    return QMatrix(
        tuple(questions.values()),
        tuple(skills.values()),
        needs,
        table.grid.file,
        texts=tuple(wording.values()),
        notices=tuple(notices),
    )


def read_ticked(table: HeadedGrid, texts: SkillTexts, *, turned: bool) -> QMatrix:
    grid, cells = table.grid, table.grid.cells
    if table.top < 0:
        raise InputError(f"{grid.title} has no headings. Put the skills' names in a row above the ticks.")
    label = (table.headed(SKILL_NAME) or table.columns)[0] if turned else question_column(table)
    others = [at for at in table.columns if at != label]

    def is_left_out(row: int) -> bool:
        name, line = cells[row, label], cells[row, others]
        if turned and _is_a_topic(name, line):
            return False
        return _is_aside(name, line) or bool(turned and re.fullmatch(_NEVER_A_SKILL, keyword(name)))

    rows = [row for row in table.rows.tolist() if not is_left_out(row)]
    ticks = ticks_in(cells[rows])
    columns = [at for at in others if not _is_extra(table.headings[at], cells[rows, at], ticks[:, at])]
    if not rows or not columns:
        raise InputError(
            f"{grid.title} has no ticks and no column of skills. Put 1 under each skill that a question "
            'needs, or name its skills in a column headed "Skills".'
        )
    ticks = ticks[:, columns]
    problems: list[Problem] = [
        (rows[r], columns[c], error_problem(text := cells[rows[r], columns[c]]) or not_a_tick(text))
        for r, c in np.argwhere(np.isnan(ticks)).tolist()
    ]
    down, across = [(row, label) for row in rows], [(table.top, column) for column in columns]
    questions, skills, ticks = (across, down, ticks.T) if turned else (down, across, ticks)
    problems += _name_problems(cells, questions, "question") + _name_problems(cells, skills, "skill")
    for (row, column), untagged in zip(questions, (ticks == 0).all(axis=1).tolist(), strict=True):
        if untagged and (name := cells[row, column]):
            problems.append((row, column, f'the question "{name}" has no skill. Tick each that it needs.'))
    refuse(grid, problems)

    for row, column in skills:
        beside = (table.headings, cells[row]) if turned else (table.under(label), table.under(column))
        texts.setdefault(plain(cells[row, column]), []).extend(zip(*beside, strict=True))
    text_column = None if turned else _text_column(table, label)
    unused = [table.headings[at] for at in others if at not in columns and at != text_column]
    unused = [heading for heading in unused if heading and not (turned and text_kind(heading))]
    passed_over = [cells[row, label] for row in sorted({*table.rows.tolist()} - {*rows})] if turned else []
    left_out = {
        NoticeKind.QMATRIX_COLUMNS_LEFT_OUT: tuple(unused),
        NoticeKind.QMATRIX_ROWS_LEFT_OUT: tuple(filter(None, passed_over)),
    }
    return QMatrix(
        tuple(cells[place] for place in questions),
        tuple(cells[place] for place in skills),
        ticks == 1,
        grid.file,
        texts=() if text_column is None else tuple(cells[rows, text_column]),
        notices=tuple(
            Notice(kind, names=names, sources=(grid.file,)) for kind, names in left_out.items() if names
        ),
    )


def _text_column(table: HeadedGrid, label: int) -> int | None:
    return next((at for at in table.headed(_TEXT) + table.headed(QUESTION) if at != label), None)


def _is_aside(label: str, cells: Texts) -> bool:
    """Return whether a row holds totals, descriptions or the heading of a part."""
    if not label:
        counts = [text for text in cells if text]
        return all(text.isdecimal() for text in counts) and any(int(text) > 1 for text in counts)
    word = keyword(label)
    return bool(
        re.fullmatch(_TOTAL, word) or text_kind(label) or (re.fullmatch(_PART, word) and not any(cells))
    )


def _is_a_topic(name: str, cells: Texts) -> bool:
    """Return whether a "Weight" or "Sum" is a topic in mathematics, as it is if many questions lack it."""
    if keyword(name) not in ("weight", "count", "sum", "points"):
        return False
    ticks = ticks_in(cells[:, None])
    return bool((ticks == 1).any() and (ticks == 0).mean() > 1 - _MOSTLY)


def _is_extra(heading: str, cells: Texts, ticks: Floats) -> bool:
    """Return whether a column holds something other than ticks. A few slips among ticks do not count."""
    if (is_never_a_skill(heading) and not _is_a_topic(heading, cells)) or not (heading or any(cells)):
        return True
    strange = cells[np.isnan(ticks)]
    if re.fullmatch(f"{_RUNNING}|{QUESTION}", keyword(heading)) and len(strange) > len(cells) / 2:
        return True
    words = [text for text in strange if not text[0].isdigit() and not error_problem(text)]
    filled = len(words) == len(cells) or (len(set(words)) > 1 and len(words) > len(cells) / 2)
    return filled and not any(ticks == 1)


def _name_problems(cells: Texts, places: Sequence[tuple[int, int]], noun: str) -> list[Problem]:
    problems, seen = [], set()
    for place in places:
        name = cells[place]
        if not name or error_problem(name):
            problems.append((*place, error_problem(name) or f"this {noun} has no name. Type one in."))
        elif plain(name) in seen:
            problems.append((*place, f'the {noun} "{name}" comes twice. Rename or remove one.'))
        seen.add(plain(name))
    return problems


def _questions_in(text: str, *, ranges: bool) -> list[str]:
    """Return the questions that a cell lists, as in "1, 5, 9". Without `ranges`, "1-3" is one name."""
    parts = []
    for part in filter(None, map(str.strip, re.split("[,;，、]", text))):
        ends = [question_number(end) for end in re.split("[-–]", part)]
        if ranges and len(ends) == 2 and all(end.isdecimal() and len(end) < 5 for end in ends):
            parts += [str(number) for number in range(int(ends[0]), int(ends[1]) + 1)] or [part]
        else:
            parts.append(part)
    return parts if all(map(question_number, parts)) else [text]


def _gather_texts(table: HeadedGrid, skill_in_row: dict[int, str], texts: SkillTexts) -> None:
    """Add the table's descriptions of skills to `texts`. A column that varies within a skill is skipped."""
    for column in (at for at in table.columns if text_kind(table.headings[at])):
        said = {
            (skill, text) for row, skill in skill_in_row.items() if (text := table.grid.cells[row, column])
        }
        if len(dict(said)) == len(said):
            for skill, text in said:
                texts.setdefault(skill, []).append((table.headings[column], text))
