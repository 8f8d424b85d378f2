"""Several forms of one test: putting each form's questions in one order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cdm_desktop.domain.assessments.responses import AnswerKey, Gap, Question
from cdm_desktop.domain.errors import InputError, briefly, counted, quoted
from cdm_desktop.domain.notices import Notice, NoticeKind, Remedy
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.marking.form_map import FormMap, read_form_map
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows, pick
from cdm_desktop.importing.vocabulary.headings import question_key

_ORDERS = (("same", "Yes, in the same order"), ("map", "No, a file gives each question's place"))
_AS_BEFORE = ("before", "No, the map that I gave before holds for these too")


def chosen_map(choices: Choices) -> FormMap | None:
    if isinstance(choices.forms, Path):
        return read_form_map(choices.forms)
    return choices.earlier_map if choices.forms == "before" else None


def ask_about_forms(
    by_table: Sequence[ResponseRows], tables: Sequence[Table], choices: Choices, log: ReadingLog
) -> None:
    """Add a query on the order of the questions if there are several forms, or one that had a map before."""
    with_forms = [each for each in by_table if any(each.students.forms) and not each.from_log]
    forms, earlier = (sorted({form for each in with_forms for form in each.forms_sat}), choices.earlier_map)
    if len(forms) > 1:
        doubt = (
            f"there are {counted(len(forms), 'form')} ({quoted(forms)}). "
            "Do they ask the same questions in the same order?"
        )
    elif earlier and (choices.forms or earlier.reorders(forms)) and forms:
        doubt = f"all sat form {quoted(forms)}. Does it ask the questions in the order of the Q-matrix?"
    else:
        return
    answer = "map" if isinstance(choices.forms, Path) else choices.forms
    titles = briefly(dict.fromkeys(tables[each.tables[0]].grid.file for each in with_forms))
    log.queries.append(
        Query(
            "forms",
            f"{titles}: {doubt}",
            (*_ORDERS, _AS_BEFORE) if earlier else _ORDERS,
            "map" if earlier else "same",
            answer,
            "Say so, or else give a file with each question's place on each form.",
            (Remedy.FORMS_SAME, Remedy.FORMS_FILE),
        )
    )
    if answer == "same" and len(forms) > 1:
        log.add(Notice(NoticeKind.FORMS_IN_ONE_ORDER, values=tuple(forms)))


def _printed_numbers(questions: Sequence[Question]) -> list[str]:
    """Return each question's number on the paper: by its heading if all have one, and else by its column."""
    numbers = [question_key(question.name) for question in questions]
    if all(number.isdecimal() for number in numbers):
        return numbers
    in_order = [str(at + 1) for at in range(len(numbers))]
    last = [re.findall("[1-9][0-9]*|$", number)[-2:][0] for number in numbers]
    return last if set(last) == set(in_order) else in_order


def in_map_order(responses: ResponseRows, form_map: FormMap, table: Table, log: ReadingLog) -> ResponseRows:
    """Return the rows with each form's questions in the map's order. A key for no form follows the map."""
    if not table.having(Role.FORM):
        raise InputError(
            f"{table.grid.title} does not say who sat which form, so {form_map.title} cannot be used. "
            'Add a column named "Form". If it is another test, open it on its own or add a retest first.'
        )
    numbers = _printed_numbers(responses.questions)
    column_of = {number: at for at, number in enumerate(numbers)}
    shape, forms = (len(responses.rows), len(form_map.questions)), np.array(responses.students.forms, object)
    scores, gaps = np.full(shape, np.nan, np.float32), np.full(shape, Gap.NOT_GIVEN, np.int8)
    chosen = None if responses.chosen is None else np.full(shape, -1, np.int32)
    questions = list(form_map.questions)
    common = [column_of.get(question_key(each.name), -1) for each in form_map.questions]
    keys = [AnswerKey("", tuple(responses.key("")[at] if at >= 0 else () for at in common))]
    for form in sorted(responses.forms_sat, reverse=True):
        rows = forms == form
        if form not in form_map.forms:
            for row in responses.rows[rows & (responses.gaps == Gap.NONE).any(axis=1)]:
                problem = f'{form_map.title} has no form "{form}". Correct this cell, or give a fuller map.'
                problem = problem if form else "this student has no form. Type the one that they sat."
                log.fault(table, row, table.having(Role.FORM)[0], problem)
            continue
        places = [each.place_on(form) for each in form_map.questions]
        columns = np.array([column_of.get(str(place), -1) for place in places])
        answered = np.flatnonzero((responses.gaps[rows] == Gap.NONE).any(axis=0))
        wrong = [numbers[at] for at in answered if at not in columns]
        if wrong := wrong + [str(place) for place in places if place and str(place) not in column_of]:
            raise InputError(
                f"{table.grid.title} and {form_map.title} differ in the places {quoted(wrong)} "
                f'of form "{form}". '
                "Give each question on the form one row of the map."
            )
        scores[rows] = pick(responses.scores[rows], columns, np.nan, 1)
        gaps[rows] = pick(responses.gaps[rows], columns, Gap.NOT_GIVEN, 1)
        if chosen is not None and responses.chosen is not None:
            chosen[rows] = pick(responses.chosen[rows], columns, -1, 1)
        keys.append(AnswerKey(form, tuple(responses.key(form)[at] if at >= 0 else () for at in columns)))
        for number, (each, at) in enumerate(zip(form_map.questions, columns, strict=True)):
            if at >= 0:
                questions[number] = replace(responses.questions[at], name=each.name, places=each.places)
    log.notice(table, NoticeKind.FORMS_REORDERED, values=(form_map.title,))
    known = tuple(key for key in keys if any(key.answers))
    return replace(responses, questions=tuple(questions), keys=known, scores=scores, gaps=gaps, chosen=chosen)
