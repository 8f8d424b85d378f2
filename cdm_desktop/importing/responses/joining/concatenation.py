"""Several tables as one: more students, or more questions for the same students."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.responses import AnswerKey, Gap, Question
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.matching import match_students, same_id
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.joining.repeats import place_of
from cdm_desktop.importing.responses.marking.form_map import misplaced, with_places_of
from cdm_desktop.importing.responses.reading import ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows, pick
from cdm_desktop.importing.responses.tables.student_details import Known
from cdm_desktop.importing.vocabulary.headings import question_key

_MISSING = {"scores": np.nan, "gaps": Gap.NOT_GIVEN, "chosen": -1}


def differences(first: ResponseRows, second: ResponseRows) -> str:
    """Return a phrase for what shows that two tables are not of one test, or "" if nothing does."""
    here, there = (_places(each.questions) for each in (first, second))
    pairs = [(at, there[name]) for name, at in here.items() if name in there]
    lacking = [first.questions[at].name for name, at in here.items() if name not in there]
    lacking += [second.questions[at].name for name, at in there.items() if name not in here]
    if lacking and not (first.from_log and second.from_log):
        return f"their questions: {quoted(lacking)}"
    keys = [(key.answers, second.key(key.form)) for key in first.keys]
    found: dict[str, list[str]] = {"order of questions": [], "maxima": [], "question texts": [], "keys": []}
    mapped = any(each.places for each in first.questions + second.questions)
    my_forms, their_forms = (each.forms_sat if mapped else set() for each in (first, second))
    for a, b in pairs:
        mine, theirs = first.questions[a], second.questions[b]
        if misplaced(mine, theirs, my_forms) or misplaced(theirs, mine, their_forms):
            found["order of questions"].append(mine.name)
        # A question that nobody earned points on shows no maximum where the file states none.
        if (
            mine.points != theirs.points
            and (first.scores[:, a] > 0).any()
            and (second.scores[:, b] > 0).any()
        ):
            found["maxima"].append(mine.name)
        if mine.text and theirs.text and plain(mine.text) != plain(theirs.text):
            found["question texts"].append(mine.name)
        if any(one[a] and two[b] and {*one[a]} != {*two[b]} for one, two in keys):
            found["keys"].append(mine.name)
    return next((f"their {what}: {quoted(names)}" for what, names in found.items() if names), "")


def _places(questions: Sequence[Question]) -> dict[str, int]:
    # Canvas gives a question another ID, which may stand before its text, in each copy of a course.
    names = [q.text if q.name.endswith(f": {q.text}") else q.name for q in questions]
    places = {question_key(name): at for at, name in enumerate(names)}
    return places if len(places) == len(questions) else {plain(q.name): at for at, q in enumerate(questions)}


def more_students(by_table: Sequence[ResponseRows]) -> ResponseRows:
    """Return the tables' rows one below another, with the first table's names and order of questions."""
    if len(by_table) == 1:
        return by_table[0]
    questions: dict[str, Question] = {}
    for each in by_table:
        for name, at in _places(each.questions).items():
            first = with_places_of(questions.setdefault(name, each.questions[at]), each.questions[at])
            questions[name] = replace(first, points=max(first.points, each.questions[at].points))
    keys: dict[str, AnswerKey] = {}
    aligned = []
    for responses in _all_with_answers(by_table):
        places = _places(responses.questions)
        columns = np.array([places.get(name, -1) for name in questions])
        aligned.append({**responses.arrays(), **_matrices(responses, columns, 1)})
        for key in responses.keys:
            keys.setdefault(
                key.form, AnswerKey(key.form, tuple(key.answers[at] if at >= 0 else () for at in columns))
            )
    arrays: dict[str, Any] = {name: np.concatenate([each[name] for each in aligned]) for name in aligned[0]}
    ids, *rest = (
        list(chain(*column)) for column in zip(*(each.students.columns for each in by_table), strict=True)
    )
    for at in np.flatnonzero(arrays["known"] == Known.PLACE).tolist():
        ids[at] = str(at + 1)
    students = Students(tuple(ids), *map(tuple, rest))
    joined = replace(by_table[0], students=students, **arrays)
    return replace(joined, questions=tuple(questions.values()), keys=tuple(keys.values()))


def _all_with_answers(by_table: Sequence[ResponseRows]) -> Sequence[ResponseRows]:
    if all(each.chosen is None for each in by_table):
        return by_table
    return [
        replace(each, chosen=np.full(each.scores.shape, -1, np.int32)) if each.chosen is None else each
        for each in by_table
    ]


def _matrices(responses: ResponseRows, places: Integers, axis: int) -> dict[str, np.ndarray]:
    arrays = responses.arrays()
    return {name: pick(arrays[name], places, gap, axis) for name, gap in _MISSING.items() if name in arrays}


def _partners(added: ResponseRows, first: ResponseRows, tables: Sequence[Table], log: ReadingLog) -> Integers:
    """(added rows,): each child's row in the first paper, or `NOBODY`. An ID in conflict is a fault."""
    ours, theirs = added.students, first.students
    found = match_students(ours, theirs)
    partners = found.rows
    for at, candidates in found.candidates.items():
        # Both papers are of one day, so a sheet's other word for the class is no sign of another child.
        if at in found.by_name_alone and candidates[0] not in partners:
            partners[at] = candidates[0]
        for other in candidates:
            if added.known[at] == Known.ID and same_id(ours.ids[at], theirs.ids[other]):
                table, row, column = place_of(first, other, tables)
                there = f'"{theirs.called(other)}" in {table.grid.place(row, column)}'
                problem = f'this is "{ours.called(at)}", but {there}. Correct the ID or name.'
                log.fault(*place_of(added, at, tables), problem)
    return partners


def more_questions(
    first: ResponseRows, added: ResponseRows, tables: Sequence[Table], log: ReadingLog
) -> ResponseRows:
    title = tables[added.tables[0]].grid.title
    if Known.PLACE in (first.known[0], added.known[0]):
        raise InputError(
            f"{title} cannot be joined as more questions without IDs or names. Add them to both."
        )
    first, added = _all_with_answers([first, added])
    partner = _partners(added, first, tables, log)
    new = np.flatnonzero(partner < 0)
    left = np.concatenate([np.arange(len(first.rows)), np.full(len(new), -1)])
    right = np.concatenate([np.full(len(first.rows), -1), new])
    right[partner[partner >= 0]] = np.flatnonzero(partner >= 0)

    lefts, rights = _matrices(first, left, 0), _matrices(added, right, 0)
    arrays: dict[str, Any] = {name: np.hstack([lefts[name], rights[name]]) for name in lefts}
    for name in first.arrays().keys() - arrays.keys():
        arrays[name] = np.concatenate([first.arrays()[name], added.arrays()[name][new]])
    ones, twos = first.students.take(left), added.students.take(right)
    students, pairs = ones.filled_from(twos), list(zip(ones.forms, twos.forms, strict=True))
    several = len({pair for pair in pairs if any(pair)}) > 1
    forms = {pair: "+".join(pair) if several else max(pair) for pair in dict.fromkeys(pairs)}
    keys = {form: AnswerKey(form, first.key(a) + added.key(b)) for (a, b), form in forms.items()}

    log.merge(added.origins[partner >= 0], first.origins[partner[partner >= 0]])
    log.add(Notice(NoticeKind.JOINED_AS_QUESTIONS, sources=(title,)))
    if (alone := (left < 0) | (right < 0)).any():
        log.add(Notice(NoticeKind.SAT_ONE_PART), np.concatenate([first.origins, added.origins[new]])[alone])
    return replace(
        first,
        students=replace(students, forms=tuple(forms[pair] for pair in pairs)),
        questions=first.questions + _renamed(added.questions, first.questions, title, log),
        keys=tuple(key for key in keys.values() if any(key.answers)),
        **arrays,
    )


def _renamed(
    added: tuple[Question, ...], earlier: tuple[Question, ...], title: str, log: ReadingLog
) -> tuple[Question, ...]:
    """Return the added questions, numbered on from the earlier ones if both papers have, say, a "Q1"."""
    taken = _places(earlier).keys()
    if not taken & _places(added).keys():
        return added
    start = max([len(earlier), *(int(name) for name in taken if name.isdecimal())])
    renamed = tuple(replace(question, name=f"Q{start + at}") for at, question in enumerate(added, 1))
    log.add(Notice(NoticeKind.QUESTIONS_RENAMED, names=(renamed[0].name, renamed[-1].name), sources=(title,)))
    return renamed
