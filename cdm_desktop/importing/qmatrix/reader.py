"""From a file to a Q-matrix: which sheet it is on, which way round it is, and what it says of skills."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.headed_grid import HeadedGrid, below_headings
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
from cdm_desktop.importing.qmatrix.skill_texts import SKILL, described, text_kind
from cdm_desktop.importing.vocabulary.headings import keyword, plain, question_number
from cdm_desktop.importing.vocabulary.ticks import ticks_in


@dataclass(frozen=True, eq=False)
class Blueprint:
    qmatrix: QMatrix
    texts: SkillTexts

    def describe(self, skill: Skill) -> Skill:
        return described(skill, self.texts.get(plain(skill.name), ()))


def read_qmatrix(path: Path, task: Task | None = None) -> QMatrix:
    return read_blueprint(path, task).qmatrix


def read_blueprint(
    file: Path | Sequence[Grid], task: Task | None = None, questions: Sequence[str] = ()
) -> Blueprint:
    """Return a file's Q-matrix and its words on each skill. `questions` help to tell its orientation."""
    tables = [_table(grid) for grid in grids_of(file, task)]
    table = max(tables, key=_likeness)
    if not len(table.rows) or len(table.columns) < 2:
        raise InputError(
            f"{table.grid.title} is not a Q-matrix. Give it a row per question and a column per skill, "
            "with 1 where the question needs the skill."
        )
    texts: SkillTexts = defaultdict(list)
    glossaries = [other for other in tables if other is not table and _is_glossary(other)]
    glossed = [name for glossary in glossaries for name in _read_glossary(glossary, texts)]
    turned = _is_turned(table, questions)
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
    if rivals := [t.grid.sheet for t in tables if t is not table and _likeness(t) == _likeness(table)]:
        notices.append(
            Notice(NoticeKind.QMATRIX_SHEET_CHOSEN, sources=(table.grid.title,), values=tuple(rivals))
        )
    return Blueprint(replace(qmatrix, notices=tuple(notices)), texts)


def _table(grid: Grid) -> HeadedGrid:
    table = below_headings(grid, lambda text: re.fullmatch(f"{QUESTION}|{SKILL_NAME}", keyword(text)))
    first = table.headings[table.columns[0]]
    bare = question_number(first) and len(table.rows) and question_number(table.under(table.columns[0])[0])
    headless = bare and table.top == grid.filled_rows[0] == 0 and not table.headed(f"{QUESTION}|{SKILL}")
    return HeadedGrid(grid, -1) if headless else table


def _likeness(table: HeadedGrid) -> tuple[bool, bool, bool]:
    ticks = ticks_in(table.grid.cells[table.rows][:, table.columns])
    ticked = ((ticks == 1).any(axis=0) & ~np.isnan(ticks[:-1]).any(axis=0)).any()
    listed = table.headed(QUESTION) and table.headed(SKILL_NAME)
    return bool(ticked or listed), not _is_glossary(table), bool(table.headed(f"{QUESTION}|{SKILL_NAME}"))


def _is_glossary(table: HeadedGrid) -> bool:
    return any(map(text_kind, table.headings)) and not table.headed(QUESTION)


def _read_glossary(table: HeadedGrid, texts: SkillTexts) -> list[str]:
    """Add a sheet's descriptions of skills to `texts`, and return the names of those skills."""
    column = (table.headed(SKILL_NAME) or table.columns)[0]
    rows = [row for row in table.grid.cells[table.rows] if row[column]]
    for row in rows:
        texts[plain(row[column])] += zip(table.headings, row, strict=True)
    return [row[column] for row in rows] if table.headed(SKILL_NAME) else []


def _is_turned(table: HeadedGrid, questions: Sequence[str]) -> bool:
    """Return whether the questions run across the top."""
    asked = set(map(plain, questions))

    def mostly_questions(names: Sequence[str]) -> bool:
        named = [name for name in names if name]
        found = sum(
            plain(name) in asked or bool(question_number(name) and name[0].isalpha()) for name in named
        )
        return found > len(named) / 2

    across, down = (
        mostly_questions(table.headings),
        mostly_questions(list(table.under(question_column(table)))),
    )
    if across != down:
        return across
    if table.headed(QUESTION):
        return False
    numbers = {question_number(name) for name in table.under(table.columns[0])} - {"", "0"}
    if len(numbers) > len(table.rows) / 2:
        return False
    counting = np.mean([bool(question_number(table.headings[at])) for at in table.columns[1:]]) > 0.5
    return bool(counting or table.columns[0] in table.headed(SKILL_NAME))
