"""From a file to a Q-matrix: which sheet it is on, which way round it is, and what it says of skills."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.domain.errors import InputError, listed, quoted
from cdm_desktop.domain.notices import Notice, NoticeKind, Remedy
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.headed_grid import FaultyCellsError, HeadedGrid, below_headings
from cdm_desktop.importing.files.reader import grids_of
from cdm_desktop.importing.qmatrix.layouts import (
    QUESTION,
    SKILL_NAME,
    SkillTexts,
    question_column,
    read_listed,
    read_ticked,
    skill_columns,
)
from cdm_desktop.importing.qmatrix.pairing import likely_rows
from cdm_desktop.importing.qmatrix.skill_texts import SKILL, described, text_kind
from cdm_desktop.importing.vocabulary.headings import keyword, plain, question_number, series_numbers
from cdm_desktop.importing.vocabulary.ticks import ticks_in


@dataclass(frozen=True, eq=False)
class Blueprint:
    qmatrix: QMatrix
    texts: SkillTexts

    def describe(self, skill: Skill) -> Skill:
        return described(skill, self.texts.get(plain(skill.name), ()))


class SeveralSheetsError(InputError):
    """A refusal because different Q-matrices in one workbook fit the responses equally well."""

    def __init__(self, file: str, sheets: Sequence[str]) -> None:
        super().__init__(
            f"{file}: the sheets {quoted(sheets)} fit the responses' questions equally well. "
            "Choose the one that is this test's Q-matrix.",
            (Remedy.QMATRIX_SHEET,),
        )
        self.file, self.sheets = file, tuple(sheets)

    def __reduce__(self) -> tuple[type, tuple[str, tuple[str, ...]]]:
        return type(self), (self.file, self.sheets)


@dataclass(frozen=True, eq=False)
class _Candidate:
    """One sheet, read one way round."""

    table: HeadedGrid
    turned: bool
    glossaries: Sequence[HeadedGrid]

    @cached_property
    def outcome(self) -> Blueprint | InputError:
        try:
            return _blueprint(self.table, self.glossaries, turned=self.turned)
        except InputError as error:
            return error

    @cached_property
    def qmatrix(self) -> QMatrix:
        """Return what was read. A sheet with faulty cells keeps its questions, to be chosen by."""
        if isinstance(self.outcome, Blueprint):
            return self.outcome.qmatrix
        table, faulty = self.table, isinstance(self.outcome, FaultyCellsError)
        names = table.headings[table.columns[0] + 1 :] if self.turned else table.under(question_column(table))
        questions = tuple(dict.fromkeys(filter(None, names))) if faulty else ()
        return QMatrix(questions, (), np.zeros((len(questions), 0), bool))

    @property
    def ticks(self) -> frozenset[tuple[str, str]]:
        questions, skills = self.qmatrix.questions, self.qmatrix.skills
        return frozenset((questions[row], skills[at]) for row, at in np.argwhere(self.qmatrix.needs))

    def fit(self, questions: Sequence[Question]) -> tuple[int, bool]:
        """Return how many of the questions it pairs with, and whether it has no others."""
        paired = len(likely_rows(self.qmatrix, questions)[0])
        return paired, 0 < paired == len(self.qmatrix.questions)


def possible_qmatrices(grids: Sequence[Grid]) -> tuple[QMatrix, ...]:
    """Return each Q-matrix that a file may hold, the likeliest first. Faulty sheets are passed over."""
    tables = [_table(grid) for grid in grids if len(grid.filled_rows)]
    candidates = [
        _Candidate(table, turned, ()) for table in _likeliest(tables) for turned in _ways_round(table)
    ]
    return tuple(each.qmatrix for each in candidates if isinstance(each.outcome, Blueprint))


def read_blueprint(
    file: Path | Sequence[Grid],
    task: Task | None = None,
    questions: Sequence[str | Question] = (),
    sheet: str | None = None,
) -> Blueprint:
    """Return a file's Q-matrix and its words on each skill.

    The responses' `questions` say which way round it lies, and on which sheet unless `sheet` names one.
    """
    tables = [_table(grid) for grid in grids_of(file, task)]
    asked = [Question(each) if isinstance(each, str) else each for each in questions]
    candidates = [
        _best_way_round(
            table, [other for other in tables if other is not table and _is_glossary(other)], asked
        )
        for table in (_likeliest(tables) if sheet is None else [_named(tables, sheet)])
    ]
    fits = {candidate: candidate.fit(asked) for candidate in candidates}
    best = max(fits.values())
    chosen, *rivals = (each for each in candidates if fits[each] == best)
    grid, sheets = chosen.table.grid, tuple(each.table.grid.sheet for each in rivals)
    if best[0] and any(each.ticks != chosen.ticks for each in rivals):
        raise SeveralSheetsError(grid.file, (grid.sheet, *sheets))
    if isinstance(chosen.outcome, InputError):
        raise chosen.outcome
    notices = chosen.qmatrix.notices
    if others := tuple(each.table.grid.sheet for each in candidates if each is not chosen and not best[1]):
        notices += (Notice(NoticeKind.QMATRIX_SHEET_CHOSEN, sources=(grid.title,), values=others),)
    return replace(chosen.outcome, qmatrix=replace(chosen.qmatrix, notices=notices))


def _named(tables: Sequence[HeadedGrid], sheet: str) -> HeadedGrid:
    if named := [table for table in tables if plain(table.grid.sheet) == plain(sheet)]:
        return max(named, key=lambda table: table.grid.sheet == sheet)
    sheets = [table.grid.sheet for table in tables if table.grid.sheet]
    remedy = f"Choose {listed((f'"{name}"' for name in sheets), 'or')}." if sheets else "Name no sheet."
    raise InputError(f'{tables[0].grid.file} has no sheet "{sheet}". {remedy}', (Remedy.QMATRIX_SHEET,))


def _best_way_round(
    table: HeadedGrid, glossaries: Sequence[HeadedGrid], questions: Sequence[Question]
) -> _Candidate:
    turned = _ways_round(table)[0]
    likelier, other = (_Candidate(table, way, glossaries) for way in (turned, not turned))
    paired = likelier.fit(questions)[0]
    if paired == len(questions) or other.fit(questions)[0] <= max(paired, len(questions) / 2):
        return likelier
    return other


def _blueprint(table: HeadedGrid, glossaries: Sequence[HeadedGrid], *, turned: bool) -> Blueprint:
    if not len(table.rows) or len(table.columns) < 2:
        raise InputError(
            f"{table.grid.title} is not a Q-matrix. Give it a row per question and a column per skill, "
            "with 1 where the question needs the skill."
        )
    texts: SkillTexts = defaultdict(list)
    glossed = [name for glossary in glossaries for name in _read_glossary(glossary, texts)]
    if not turned and (columns := skill_columns(table)):
        qmatrix = read_listed(table, columns, texts)
    else:
        qmatrix = read_ticked(table, texts, turned=turned)

    notices = list(qmatrix.notices)
    tagged = set(map(plain, qmatrix.skills))
    further = {plain(name): name for name in glossed if plain(name) not in tagged}
    qmatrix = qmatrix.with_skills((*qmatrix.skills, *further.values()))
    if idle := [qmatrix.skills[at] for at in np.flatnonzero(~qmatrix.needs.any(axis=0))]:
        notices.append(Notice(NoticeKind.SKILLS_NOT_ASSESSED, names=tuple(idle), sources=(table.grid.file,)))
    return Blueprint(replace(qmatrix, notices=tuple(notices)), texts)


def _table(grid: Grid) -> HeadedGrid:
    table = below_headings(grid, lambda text: re.fullmatch(f"{QUESTION}|{SKILL_NAME}", keyword(text)))
    if _is_one_heading_short(table):
        cells = grid.cells.copy()
        cells[table.top] = np.roll(cells[table.top], 1)
        return HeadedGrid(replace(grid, cells=cells), table.top)
    first = table.headings[table.columns[0]]
    bare = question_number(first) and len(table.rows) and question_number(table.under(table.columns[0])[0])
    headless = bare and table.top == grid.filled_rows[0] == 0 and not table.headed(f"{QUESTION}|{SKILL}")
    return HeadedGrid(grid, -1) if headless else table


def _is_one_heading_short(table: HeadedGrid) -> bool:
    """Return whether the headings stand one cell to the left, as R writes them beside its rows' names."""
    *named, last = table.headings
    if table.grid.sheet or last or len(named) < 2 or not all(named) or not len(table.rows):
        return False
    body = table.grid.cells[table.rows]
    if set(body[:, -1]) not in ({"0", "1"}, {"FALSE", "TRUE"}) or len(set(body[:, 0])) < len(body):
        return False
    # "Question" above the questions' names is in its place, and then the last skill lacks a name.
    return 0 not in table.headed(f"{QUESTION}|{SKILL}s?") or bool(np.isnan(ticks_in(body[:, 1:2])).any())


def _likeliest(tables: Sequence[HeadedGrid]) -> list[HeadedGrid]:
    likeness = [_likeness(table) for table in tables]
    return [table for table, own in zip(tables, likeness, strict=True) if own == max(likeness)]


def _likeness(table: HeadedGrid) -> tuple[bool, ...]:
    ticks = ticks_in(table.grid.cells[table.rows][:, table.columns])
    ticked = ((ticks == 1).any(axis=0) & ~np.isnan(ticks[:-1]).any(axis=0)).any()
    lists = table.headed(QUESTION) and table.headed(SKILL_NAME)
    headed = bool(table.headed(f"{QUESTION}|{SKILL_NAME}"))
    # A sheet of scores would pass for a Q-matrix on its side, with a skill for each student.
    scores = not headed and len(table.rows) > len(table.columns) and _ways_round(table)[0]
    return bool(ticked or lists), not _is_glossary(table), headed, not scores


def _is_glossary(table: HeadedGrid) -> bool:
    return any(map(text_kind, table.headings)) and not table.headed(QUESTION)


def _read_glossary(table: HeadedGrid, texts: SkillTexts) -> list[str]:
    """Add a sheet's descriptions of skills to `texts`, and return the names of those skills."""
    column = (table.headed(SKILL_NAME) or table.columns)[0]
    rows = [row for row in table.grid.cells[table.rows] if row[column]]
    for row in rows:
        texts[plain(row[column])] += zip(table.headings, row, strict=True)
    return [row[column] for row in rows] if table.headed(SKILL_NAME) else []


def _ways_round(table: HeadedGrid) -> tuple[bool, ...]:
    """Return whether the questions run across the top, or both answers, the likelier first."""
    top = [table.headings[at] for at in table.columns[1:]]
    side = table.under(question_column(table)).tolist()
    across, down = (
        _most([question_number(name) and name[0].isalpha() for name in names if name])
        for names in (top, side)
    )
    if across != down:
        return (across,)
    if table.headed(QUESTION):
        return (False, True) if _most(series_numbers(top)) and not _most(series_numbers(side)) else (False,)
    if len({question_number(name) for name in side} - {"", "0"}) > len(side) / 2:
        return (False, True) if _most(series_numbers(top)) else (False,)
    if table.columns[0] in table.headed(SKILL_NAME):
        return (True,)
    return (True, False) if _most([*map(question_number, top)]) else (False, True)


def _most(found: Sequence[object]) -> bool:
    return 2 * sum(map(bool, found)) > len(found)
