"""Several forms of one test: putting each form's questions in one order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cdm_desktop.domain.errors import InputError, counted, listed, quoted
from cdm_desktop.domain.responses import Gap, Key, Question
from cdm_desktop.importing.choices import Choices
from cdm_desktop.importing.files import read_grids
from cdm_desktop.importing.part import Part, pick
from cdm_desktop.importing.reading import Findings, Query, Table
from cdm_desktop.importing.roles import Role, form_name, question_key
from cdm_desktop.importing.scores import holds_nothing


@dataclass(frozen=True)
class FormMap:
    title: str
    questions: tuple[str, ...]
    places: dict[str, list[int]]
    """For each form, each question's number on it; 0 where the form does not ask it."""


def read_form_map(path: Path) -> FormMap:
    grid = read_grids(path)[0]
    first, *columns = grid.filled_columns
    if not columns or not len(grid.body_rows):
        raise InputError(
            f'{grid.title} is no map of forms. Give it a "Question" column, and one for each form.'
        )
    questions = grid.names(((row, first) for row in grid.body_rows), "question")
    places: dict[str, list[int]] = {}
    for name, column in zip(
        grid.names(((grid.header_row, at) for at in columns), "form"), columns, strict=True
    ):
        numbers = places[form_name(name)] = []
        for row in grid.body_rows:
            text = "0" if holds_nothing(grid.cells[row, column]) else question_key(grid.cells[row, column])
            if not text.isdecimal() or len(text) > 6:
                raise grid.refusal(row, column, "this is no place. Type the question's number on this form.")
            if int(text) and int(text) in numbers:
                raise grid.refusal(row, column, f"two questions have place {text} on this form. Correct one.")
            numbers.append(int(text))
    return FormMap(grid.title, questions, places)


def ask_about_forms(
    parts: Sequence[Part], tables: Sequence[Table], choices: Choices, findings: Findings
) -> None:
    with_forms = [part for part in parts if any(part.students.forms) and not part.from_log]
    forms = sorted({form for part in with_forms for form in _forms_sat(part)})
    if len(forms) < 2:
        return
    answer = "same" if choices.answers.get("forms") == "same" else None
    if choices.forms is not None:
        answer = "same" if choices.forms == "same" else "map"
    titles = listed(dict.fromkeys(tables[part.tables[0]].grid.file for part in with_forms))
    findings.queries.append(
        Query(
            "forms",
            f"{titles}: there are {counted(len(forms), 'form')} ({quoted(forms)}). "
            "Do they ask the same questions in the same order?",
            (("same", "Yes, in the same order"), ("map", "No, a file gives each question's place")),
            "same",
            answer,
            "If so, give --forms same. If not, give --forms FILE with each question's place on each form.",
        )
    )
    if answer == "same":
        findings.notices.append(f"The forms {quoted(forms)} were taken to ask the questions in one order.")


def _forms_sat(part: Part) -> set[str]:
    return set(np.array(part.students.forms, object)[(part.gaps == Gap.NONE).any(axis=1)])


def in_map_order(part: Part, form_map: FormMap, table: Table, findings: Findings) -> Part:
    """A key that is for no form in particular is taken to follow the map's own questions."""
    if not table.having(Role.FORM):
        raise InputError(
            f"{table.grid.title} does not say who sat which form, so {form_map.title} cannot be used. "
            'Add a column named "Form", or leave the map out.'
        )
    numbers = [question_key(question.name) for question in part.questions]
    if not all(number.isdecimal() for number in numbers):
        numbers = [str(at + 1) for at in range(len(numbers))]
    column_of = {number: at for at, number in enumerate(numbers)}
    shape, forms = (len(part.rows), len(form_map.questions)), np.array(part.students.forms, object)
    scores, gaps = np.full(shape, np.nan, np.float32), np.full(shape, Gap.NOT_GIVEN, np.int8)
    chosen = None if part.chosen is None else np.full(shape, -1, np.int32)
    questions = {name: Question(name) for name in form_map.questions}
    common = [column_of.get(question_key(name), -1) for name in form_map.questions]
    keys = [Key("", tuple(part.key("")[at] if at >= 0 else () for at in common))]
    for form in sorted(_forms_sat(part), reverse=True):
        rows = forms == form
        if form not in form_map.places:
            for row in part.rows[rows & (part.gaps == Gap.NONE).any(axis=1)]:
                problem = f'{form_map.title} has no form "{form}". Correct this cell, or add the form there.'
                findings.fault(table, row, table.having(Role.FORM)[0], problem)
            continue
        places = form_map.places[form]
        columns = np.array([column_of.get(str(place), -1) for place in places])
        answered = np.flatnonzero((part.gaps[rows] == Gap.NONE).any(axis=0))
        wrong = [numbers[at] for at in answered if at not in columns]
        if wrong := wrong + [str(place) for place in places if place and str(place) not in column_of]:
            raise InputError(
                f"{form_map.title} and {table.grid.title} differ in the places {quoted(wrong)} "
                f'of form "{form}". '
                "Give each question on the form one row of the map."
            )
        scores[rows] = pick(part.scores[rows], columns, np.nan, 1)
        gaps[rows] = pick(part.gaps[rows], columns, Gap.NOT_GIVEN, 1)
        if chosen is not None and part.chosen is not None:
            chosen[rows] = pick(part.chosen[rows], columns, -1, 1)
        keys.append(Key(form, tuple(part.key(form)[at] if at >= 0 else () for at in columns)))
        for name, at in zip(form_map.questions, columns, strict=True):
            if at >= 0:
                questions[name] = replace(part.questions[at], name=name)
    findings.notice(table, f"each form's questions were put in the order of {form_map.title}.")
    return replace(
        part, questions=tuple(questions.values()), keys=tuple(keys), scores=scores, gaps=gaps, chosen=chosen
    )
