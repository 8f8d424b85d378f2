"""Several tables as one: more students, or more questions for the same students."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.responses import AnswerKey, Gap, Question, Students
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.names import names_agree, plain
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.importing.responses.joining.repeats import place_of
from cdm_desktop.importing.responses.marking.form_map import misplaced, with_places_of
from cdm_desktop.importing.responses.reading import ReadingLog, Table
from cdm_desktop.importing.responses.response_rows import ResponseRows, columns_of, pick
from cdm_desktop.importing.responses.tables.column_roles import question_key
from cdm_desktop.importing.responses.tables.row_roles import Known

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
    places = {question_key(question.name): at for at, question in enumerate(questions)}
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
        list(chain(*column)) for column in zip(*(columns_of(each.students) for each in by_table), strict=True)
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


def same_children(part: ResponseRows, other: ResponseRows) -> Integers:
    """(part's rows,): each child's row in the other part, or -1. Only a sign that no one shares counts."""
    found = np.full(len(part.rows), -1)
    for mine, theirs in zip(signs(part), signs(other), strict=True):
        free, taken = np.flatnonzero(found < 0).tolist(), set(found.tolist())
        here, there = Counter(mine), Counter(theirs)
        row_of = {sign: at for at, sign in enumerate(theirs) if sign and there[sign] == 1 and at not in taken}
        for at in free:
            row = row_of.get(mine[at], -1) if here[mine[at]] == 1 else -1
            # Two IDs that differ are two children, whatever their names.
            by_name = mine[at].startswith("\n")
            if row >= 0 and not (by_name and part.known[at] == other.known[row] == Known.ID):
                found[at] = row
    return found


def signs(part: ResponseRows) -> list[list[str]]:
    """What tells each row's child apart, from the surest sign to the bare name. Empty where unknown."""
    students = part.students
    ids = [
        text.lower() if known == Known.ID else ""
        for text, known in zip(students.ids, part.known.tolist(), strict=True)
    ]
    names = [name and f"\n{plain(name)}" for name in students.names]
    places = zip(names, students.schools, students.classes, strict=True)
    return [
        ids,
        [text.lstrip("0") or text[:1] for text in ids],
        [email.lower() for email in students.emails],
        [name and f"{name}\n{plain(school)}\n{plain(group)}" for name, school, group in places],
        names,
    ]


def more_questions(
    first: ResponseRows, added: ResponseRows, tables: Sequence[Table], log: ReadingLog
) -> ResponseRows:
    title = tables[added.tables[0]].grid.title
    if Known.PLACE in (first.known[0], added.known[0]):
        raise InputError(
            f"{title} cannot be joined as more questions without IDs or names. Add them to both."
        )
    first, added = _all_with_answers([first, added])
    partner = same_children(added, first)
    for at in np.flatnonzero(partner >= 0).tolist():
        here, there = added.students.names[at], first.students.names[partner[at]]
        if here != there and not names_agree(here, there):
            table, row, column = place_of(first, partner[at], tables)
            problem = (
                f'this is "{here}", but "{there}" in {table.grid.place(row, column)}. Correct the ID or name.'
            )
            log.fault(*place_of(added, at, tables), problem)
    new = np.flatnonzero(partner < 0)
    left = np.concatenate([np.arange(len(first.rows)), np.full(len(new), -1)])
    right = np.concatenate([np.full(len(first.rows), -1), new])
    right[partner[partner >= 0]] = np.flatnonzero(partner >= 0)

    lefts, rights = _matrices(first, left, 0), _matrices(added, right, 0)
    arrays: dict[str, Any] = {name: np.hstack([lefts[name], rights[name]]) for name in lefts}
    for name in first.arrays().keys() - arrays.keys():
        arrays[name] = np.concatenate([first.arrays()[name], added.arrays()[name][new]])
    ones, twos = (
        [np.array([*column, ""], object)[rows] for column in columns_of(responses.students)]
        for responses, rows in ((first, left), (added, right))
    )
    students = Students(*(tuple(np.where(a == "", b, a)) for a, b in zip(ones, twos, strict=True)))
    pairs = list(zip(Students(*map(tuple, ones)).forms, Students(*map(tuple, twos)).forms, strict=True))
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
