"""Joining responses that have been read already, such as a project's own and a late student's."""

from dataclasses import replace

import numpy as np

from cdm_desktop.domain.assessments.gaps import gap_notices
from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.errors import briefly
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.students.matching import match_students, same_id
from cdm_desktop.importing.layouts import plain
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices, Join
from cdm_desktop.importing.responses.joining.same_test import join
from cdm_desktop.importing.responses.marking.form_map import kept_map
from cdm_desktop.importing.responses.marking.forms import ask_about_forms
from cdm_desktop.importing.responses.reader import as_responses
from cdm_desktop.importing.responses.reading import Reading, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.student_details import Known


class _StoredGrid(ArrangedGrid):
    def place(self, row: int, column: int) -> str:
        return f"{self.title}, student {row + 1}"


def review_join(first: Responses, added: Responses, how: Join | None, choices: Choices) -> Reading:
    """Return the reading that joins two sets of responses by the rules for several files.

    With no `how`, the guess of its first query is the likeliest way to join them.
    """
    both, log = (first, added), ReadingLog()
    labels = tuple(dict.fromkeys(first.labels + added.labels))
    by_table = [_as_rows(each, index, labels) for index, each in enumerate(both)]
    for each, rows in zip(both, by_table, strict=True):
        for notice in each.notices:
            log.add(notice, rows.origins[list(notice.students)] if notice.students else None)
    grids = [
        _StoredGrid(briefly(each.sources) or "The answers", "", np.empty((0, 0), object), header_at=0)
        for each in both
    ]
    tables = tuple(Table(index, grid, plain.LAYOUT) for index, grid in enumerate(grids))
    answers = {query: value for query, value in choices.answers.items() if not query.startswith("join:")}
    choices = replace(choices, join=how, answers=answers)
    if how == "students":
        by_table[1] = _with_stored_ids(by_table[1], by_table[0])
    # The order of a form is settled once the stored answers have it, and `join` holds the others to it.
    if how == "students" and not by_table[1].forms_sat <= set(first.students.forms) | _mapped_forms(first):
        ask_about_forms(by_table, tables, choices, log)
    joined, _ = join(by_table, tables, choices, log)
    notices, responses = tuple(dict.fromkeys(log.notices(joined))), None
    if not log.blocked:
        responses = as_responses(joined, tuple(dict.fromkeys(first.sources + added.sources)), labels)
        numbered = first.numbered or added.numbered
        responses = replace(responses, notices=notices, numbered=numbered)
        notices += gap_notices(responses)
    return Reading(tables, notices, joined.students, tuple(log.faults), tuple(log.queries), responses)


def _with_stored_ids(added: ResponseRows, stored: ResponseRows) -> ResponseRows:
    """A child whose ID has lost its leading zeros, or who is only named, must not become a second child."""
    if Known.PLACE in (added.known[0], stored.known[0]):
        return added
    rows = match_students(added.students, stored.students).rows
    ids, known = list(added.students.ids), added.known.copy()
    for at in np.flatnonzero(rows != NOBODY).tolist():
        was = stored.students.ids[rows[at]]
        same = known[at] == Known.NAME or same_id(ids[at], was)
        if same and stored.known[rows[at]] == Known.ID:
            ids[at], known[at] = was, Known.ID
    return replace(added, students=replace(added.students, ids=tuple(ids)), known=known)


def _mapped_forms(responses: Responses) -> set[str]:
    return form_map.forms if (form_map := kept_map(responses.questions)) else set()


def _as_rows(responses: Responses, index: int, labels: tuple[str, ...]) -> ResponseRows:
    count, code = len(responses.students), {label: at for at, label in enumerate(labels)}
    recoded = np.array([*(code[label] for label in responses.labels), -1], np.int32)
    unscored = np.where(np.isnan(responses.scores), Gap.NOT_GIVEN, Gap.NONE).astype(np.int8)
    return ResponseRows(
        responses.students,
        responses.questions,
        responses.keys,
        responses.from_log,
        responses.scores,
        unscored if responses.gaps is None else responses.gaps,
        None if responses.chosen is None else recoded[responses.chosen],
        np.full(count, index),
        np.arange(count),
        np.array(_known_by(responses), np.int8),
        np.full(count, "", object),
        np.full(count, np.nan),
        np.zeros(count, bool),
        responses.blanks,
    )


def _known_by(responses: Responses) -> list[Known]:
    students = responses.students
    return [
        Known.NAME
        if name and own.startswith(name)
        else Known.PLACE
        if responses.numbered and own == str(at)
        else Known.ID
        for at, (own, name) in enumerate(zip(students.ids, students.names, strict=True), 1)
    ]
