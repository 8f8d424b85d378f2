"""Reading files of responses for a user to look over and correct."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.code_pages import decoding
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.reader import decoded
from cdm_desktop.importing.responses.choices import Choices, TableChoices, signature
from cdm_desktop.importing.responses.marking.form_map import FormMap, kept_map
from cdm_desktop.importing.responses.reader import read_tables
from cdm_desktop.importing.responses.reading import Reading
from cdm_desktop.jobs.diagnose import needs_consent
from cdm_desktop.jobs.intake.draft import Draft, Source
from cdm_desktop.jobs.intake.recoding import recoded
from cdm_desktop.jobs.load import own_qmatrices

Corrections = Mapping[str, tuple[str, TableChoices]]
"""It maps the signature of headings as first found to that of the corrected ones, and to the correction."""


def review_responses(grids: Sequence[Grid], choices: Choices, task: Task | None = None) -> Reading:
    """Return the reading of every sheet of every file. Bad input comes back as faults, never raised."""
    return read_tables(grids, choices, task or Task())


def may_be_late(test: AssessmentView) -> bool:
    """Say whether further answers may be late students', because people rely on the test's results."""
    return needs_consent(test) and not test.stale


def base_source(test: AssessmentView, draft: Draft | None, *, adding: bool, late: bool) -> Source:
    """Return what new files are added to: the files that are open, the stored answers, or nothing."""
    stored = test.assessment.responses if adding else None
    if late and stored:
        return Source(choices=Choices().for_paper(Paper.of(stored), test.ticks), stored=stored)
    base = draft.source if adding and draft and not draft.source.late else Source(stored=stored)
    return base.choosing(earlier_map=base.choices.earlier_map or _latest_map(test))


def informed(source: Source, test: AssessmentView) -> Source:
    """Return the source with the test's Q-matrix as evidence, unless its files are another test's."""
    if source.late:
        return source
    return source.choosing(
        qmatrices=() if source.new_test and source.retest != "same" else own_qmatrices(test)
    )


def read(source: Source, task: Task) -> Draft:
    """Return the draft of these files. If the user has called some a new test, it holds just those."""
    source = recoded(source, task)
    with decoding(source.choices.encoding) as others:
        reading = review_responses(source.grids, source.choices, task)
    if reading.new_tests:
        return read(source.as_new_test(reading.new_tests), task)
    return Draft(source, reading, decoded=(*decoded(source.grids), *others))


def recalling(draft: Draft, corrections: Corrections, first: int, task: Task) -> Draft:
    """Return the draft with earlier corrections made to the sheets from `first` on that they fit."""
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


def _latest_map(test: AssessmentView) -> FormMap | None:
    """Return the test's own map of forms, or else that of the latest test that has one."""
    read = (each.responses for each in (test.assessment, *reversed(test.project.by_date)))
    return next(filter(None, (kept_map(each.questions) for each in read if each)), None)
