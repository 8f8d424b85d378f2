"""One try at reading the open files into a project. It runs off the main thread."""

from dataclasses import replace

import numpy as np

from cdm_desktop.domain.assessments.marking import Marking
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.edits.assessment_edits import add_retest, begin_test
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.responses.draft import BY_HAND, QMATRIX, REPLACE, RETEST, Draft, Source
from cdm_desktop.gui.responses.remembered_choices import Corrections
from cdm_desktop.importing.responses.choices import signature
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.importing.responses.reading import Fault, Query
from cdm_desktop.jobs.late import review_late, with_joined
from cdm_desktop.jobs.load import with_responses
from cdm_desktop.jobs.review import review_responses
from cdm_desktop.jobs.score import rescored

NEW_TEST = ("new", "A new test, with its own Q-matrix")
BESIDE_STORED = (
    ("students", "More students"),
    ("questions", "More questions"),
    ("same", "The same test, in place of the stored answers"),
    ("new", "A new test, or a retest"),
)
BESIDE_RESULTS = (
    ("own", "Add it as a retest with its own Q-matrix"),
    ("same", "Add it as a retest with the earlier Q-matrix"),
    ("instead", "Put it in place of the earlier test"),
)


def read(source: Source, task: Task) -> Draft:
    reading = review_responses(source.grids, source.choices, task)
    if reading.new_tests:
        return read(source.as_new_test(reading.new_tests), task)
    return Draft(source, reading)


def recalling(draft: Draft, corrections: Corrections, first: int, task: Task) -> Draft:
    """With earlier corrections applied to the sheets from `first` on, where they find the same headings."""
    tables = draft.reading.tables[first:]
    known = {table.index: corrections[table.signature] for table in tables if table.signature in corrections}
    while known:
        chosen = {**draft.source.choices.tables, **{index: choices for index, (_, choices) in known.items()}}
        source = replace(draft.source.choosing(tables=chosen), recalled=draft.source.recalled.union(known))
        corrected = read(source, task)
        found = [signature(table.grid.header) for table in corrected.reading.tables]
        fitting = {index: each for index, each in known.items() if each[0] == found[index]}
        if len(fitting) == len(known):
            return corrected
        known = fitting
    return draft


def settle(draft: Draft, project: Project) -> tuple[Draft, Project | None]:
    """The project with the draft's responses, or else None and the draft with what holds it up."""
    source, responses = draft.source, draft.reading.responses
    if responses is None:
        return draft, None
    if source.late:
        return _settle_late(draft, project, responses)
    if source.stored is not None:
        joined = _joined(source, source.stored, responses)
        if isinstance(joined, Query):
            return replace(draft, query=joined), None
        responses = joined
    if source.new_test and source.retest is None and project.sitting.diagnosis and source.join != "questions":
        text = "The earlier test has results. A retest keeps them and shows progress."
        return replace(draft, query=Query(RETEST, text, BESIDE_RESULTS, "own", None)), None
    before = project
    try:
        if source.retest in ("same", "own"):
            project = add_retest(project, same_qmatrix=source.retest == "same")
        elif source.new_test and source.stored is None:
            project = begin_test(project)
        elif source.new_test:
            project = project.with_sitting(qmatrix=None, marking=Marking())
        project = with_responses(project, responses, source.pairs)
    except InputError as error:
        text = f"{error}\n\nIf a column is no question, leave it out. Otherwise, what are these answers?"
        options = NEW_TEST, (BY_HAND, "The same test: pair the questions by hand")
        if source.join == "questions":
            options = ("new", "More questions: I will open a Q-matrix with all of them"), options[1]
        query = Query(QMATRIX, text, options, "new", None)
        return replace(draft, source=replace(source, pairs=None), query=query, unpaired=responses), None
    if before.settled and _only_corrected(before, project):
        project = rescored(before, project)
    return replace(draft, source=replace(source, new_test=False, retest=None, pairs=None)), project


def _only_corrected(before: Project, after: Project) -> bool:
    """Whether the same students' answers at the same sitting are all that differs."""
    old, new = before.sitting.responses, after.sitting.responses
    if before.current != after.current or not (old and new and old.students == new.students):
        return False
    same_test = Paper.of(old) == Paper.of(new) and before.marking == after.marking
    return same_test and np.array_equal(before.ticks.needs, after.ticks.needs)


def _settle_late(draft: Draft, project: Project, late: Responses) -> tuple[Draft, Project | None]:
    assert draft.source.stored
    try:
        joined = review_late(project, draft.source.stored, late, draft.source.choices)
        if not joined.faults and joined.responses is None:
            query = next(query for query in joined.queries if query.answer is None)
            return replace(draft, query=query), None
        return draft, with_joined(project, joined.accepted())
    except InputError as error:
        return replace(draft, reading=replace(draft.reading, faults=(Fault(str(error)),))), None


def _joined(source: Source, stored: Responses, added: Responses) -> Responses | Query:
    text, guess = f"The project holds answers from {quoted(stored.sources)}. What are the new ones?", "new"
    try:
        reading = review_join(stored, added, source.join, source.choices)
        if source.join is None:
            guess = reading.queries[0].guess
        elif not reading.faults and reading.responses is None:
            return next(query for query in reading.queries if query.answer is None)
        else:
            return reading.accepted()
    except InputError as error:
        text = f"{error}\n\n{text}" if source.join else text
    return Query(REPLACE, text, BESIDE_STORED, guess, None)
