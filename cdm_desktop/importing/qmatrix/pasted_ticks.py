"""Ticks copied from a spreadsheet, with or without the names of their skills and questions."""

import csv
import io
import re

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits import skill_edits
from cdm_desktop.domain.errors import InputError, counted, quoted
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.files.grid import Texts
from cdm_desktop.importing.files.limits import check_bytes
from cdm_desktop.importing.qmatrix.layouts import QUESTION, is_never_a_skill
from cdm_desktop.importing.qmatrix.pairing import likely_rows
from cdm_desktop.importing.vocabulary.headings import keyword, plain
from cdm_desktop.importing.vocabulary.ticks import not_a_tick, ticks_in


def paste_ticks(test: AssessmentView, text: str, selected: Flags) -> AssessmentView | None:
    """Names say where ticks go; without them, they start at the corner of `selected` (questions, skills).

    None for a table that is more than named ticks, and is to be read as a file would be.
    """
    cells = _cells(text)
    ticks = ticks_in(cells)
    worded, corner = np.isnan(ticks), bool(re.fullmatch(QUESTION, keyword(cells[0, 0])))
    only_corner = worded[0, 0] and not worded[1:, 0].any() and not _questions(test, [cells[0, 0]])
    top = int(corner or worded[0, 1:].any() or only_corner)
    left = int(corner or worded[top:, 0].any() or (top and not cells[0, 0]))
    labels, skills, block = list(cells[top:, 0]), list(cells[0, left:]), ticks[top:, left:]
    questions = _questions(test, labels) if left else []
    strays = np.argwhere(worded[top:, left:])
    if top and left and (len(strays) or not questions or any(map(is_never_a_skill, skills))):
        return None
    if len(strays) or not block.shape[1]:
        row, column = strays[0] + (top, left) if len(strays) else np.argwhere(worded)[0]
        raise InputError(
            f"Pasted cells, row {row + 1}, column {column + 1}: {not_a_tick(cells[row, column])}"
        )
    if left and not questions:
        raise InputError(
            f"The pasted rows {quoted(labels)} are not each a question of this test. "
            "Name them as the responses do, or copy the ticks alone."
        )
    if cells.size == 1 and not top and selected.any():
        needs = np.where(selected, block == 1, test.ticks.needs)
        return skill_edits.tick(test, test.question_names, test.skill_names, needs)

    row, column = np.argwhere(selected)[0].tolist() if selected.any() else (0, 0)
    questions = questions or _run(test.question_names, row, len(block), "row", "question")
    if top:
        if len(set(map(plain, skills))) < len(skills):
            raise InputError("Two of the pasted columns have the same name. Rename or remove one.")
        known = {plain(name) for name in test.skill_names}
        test = skill_edits.add_skills(test, [name for name in skills if plain(name) not in known])
        spelt = {plain(name): name for name in test.skill_names}
        skills = [spelt[plain(name)] for name in skills]
    else:
        skills = _run(test.skill_names, column, block.shape[1], "column", "skill")
    return skill_edits.tick(test, questions, skills, block == 1) if questions else test


def _cells(text: str) -> Texts:
    """Empty rows and columns are kept, since they say where the other ticks go."""
    check_bytes("The clipboard", len(text))
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), csv.excel_tab))
    except csv.Error:
        rows = []
    if not rows:
        raise InputError("The clipboard holds no cells. Select the ticks in your spreadsheet, and copy them.")
    width = max(1, *map(len, rows))
    return np.array([[*map(str.strip, row), *[""] * (width - len(row))] for row in rows], object)


def _questions(test: AssessmentView, labels: list[str]) -> list[str]:
    """The question that each label names; none at all unless every label names one."""
    pasted = QMatrix(tuple(labels), (), np.zeros((len(labels), 0), bool))
    responses = test.assessment.responses
    rows, _ = likely_rows(pasted, responses.questions if responses else [*map(Question, test.question_names)])
    return sorted(rows, key=rows.__getitem__) if len(rows) == len(labels) else []


def _run(names: tuple[str, ...], start: int, length: int, line: str, noun: str) -> list[str]:
    if start + length > len(names):
        raise InputError(
            f"The pasted cells have {counted(length, line)}, and from the selected cell on there is room for "
            f"{len(names) - start}. Select the cell where they begin, or copy the {noun}s' names with them."
        )
    return list(names[start : start + length])
