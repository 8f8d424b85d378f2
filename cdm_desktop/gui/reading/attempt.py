"""One try at reading the open files into a project. It runs off the main thread."""

from dataclasses import replace

from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.reading.draft import QMATRIX, REPLACE, Draft, Source
from cdm_desktop.gui.reading.memory import Corrections
from cdm_desktop.importing.choices import signature
from cdm_desktop.importing.reading import Query
from cdm_desktop.jobs.load import with_responses
from cdm_desktop.jobs.review import review_responses

NEW_TEST = ("new", "A new test, with its own Q-matrix")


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
    source, responses, stored = draft.source, draft.reading.responses, project.sitting.responses
    if responses is None:
        return draft, None
    if source.over_stored and stored is not None:
        text = (
            f"These answers will replace those from {quoted(stored.sources)}. "
            "To join the two instead, drop the earlier files here too. What are the new answers?"
        )
        same = stored.questions == responses.questions
        return _asking(
            draft, REPLACE, text, ("same", "The same test"), NEW_TEST, guess=0 if same else 1
        ), None
    try:
        project = with_responses(
            project.with_sitting(qmatrix=None) if source.new_test else project, responses
        )
    except InputError as error:
        text = f"{error}\n\nIf a column is no question, leave it out. Or are these answers to another test?"
        return _asking(draft, QMATRIX, text, NEW_TEST), None
    return replace(draft, source=replace(source, new_test=False)), project


def _asking(draft: Draft, name: str, text: str, *options: tuple[str, str], guess: int = 0) -> Draft:
    return replace(draft, query=Query(name, text, options, options[guess][0], None, ""))
