"""Where a sound reading goes: into the test, beside its answers, in their place, or into a retest."""

from dataclasses import replace

import numpy as np

from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import add_retest, emptied, with_answers
from cdm_desktop.domain.edits.question_edits import without_qmatrix
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.importing.responses.reading import Fault, Query
from cdm_desktop.jobs.diagnose import needs_consent
from cdm_desktop.jobs.intake.draft import BY_HAND, QMATRIX, REPLACE, RETEST, Draft, Source
from cdm_desktop.jobs.late import review_late, with_joined
from cdm_desktop.jobs.load import with_responses
from cdm_desktop.jobs.score import rescored, scored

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


def place(draft: Draft, test: AssessmentView) -> tuple[Draft, AssessmentView | None]:
    """Return the draft, and the test with its responses. With None for the test, the draft says why not."""
    source, responses = draft.source, draft.reading.responses
    if responses is None:
        return draft, None
    if source.late:
        return _place_late(draft, test, responses)
    if source.stored is not None:
        joined = _joined(source, source.stored, responses)
        if isinstance(joined, Query):
            return replace(draft, query=joined), None
        responses = joined
    if source.new_test and source.retest is None and test.assessment.fit and source.join != "questions":
        text = "The earlier test has results. A retest keeps them and shows progress."
        return replace(draft, query=Query(RETEST, text, BESIDE_RESULTS, "own", None)), None
    before = test
    try:
        if source.retest in ("same", "own"):
            test = add_retest(test, same_qmatrix=source.retest == "same")
        elif source.new_test and source.stored is None:
            test = emptied(test)
        elif source.new_test:
            test = without_qmatrix(test)
        test = with_responses(test, responses, source.pairs, source.left_out)
    except InputError as error:
        text = f"{error}\n\nIf a column is no question, leave it out. Otherwise, what are these answers?"
        options = NEW_TEST, (BY_HAND, "The same test: pair the questions by hand")
        if source.join == "questions":
            options = ("new", "More questions: I will open a Q-matrix with all of them"), options[1]
        query = Query(QMATRIX, text, options, "new", None)
        return replace(
            draft, source=replace(source, pairs=None, left_out=frozenset()), query=query, unpaired=responses
        ), None
    if needs_consent(before) and _only_corrected(before, test):
        test = rescored(before, test)
    return replace(
        draft, source=replace(source, new_test=False, retest=None, pairs=None, left_out=frozenset())
    ), test


def _only_corrected(before: AssessmentView, after: AssessmentView) -> bool:
    """Say whether the same students' answers to the same test are all that differs."""
    old, new = before.assessment.responses, after.assessment.responses
    if before.key != after.key or not (old and new and old.students == new.students):
        return False
    same_marking = wanted_marking(before.assessment) == wanted_marking(after.assessment)
    same_ticks = np.array_equal(before.ticks.needs, after.ticks.needs)
    return Paper.of(old) == Paper.of(new) and same_marking and same_ticks


def _place_late(draft: Draft, test: AssessmentView, late: Responses) -> tuple[Draft, AssessmentView | None]:
    stored = draft.source.stored
    assert stored
    try:
        earlier, rows = test, len(stored.students)
        if test.assessment.responses is not stored:
            # The late students' files are being read again, and their first reading must give way.
            earlier = with_answers(test, stored, test.assessment.paper_keys[:rows])
            earlier = scored(earlier, test.current_diagnosis())
        joined = review_late(earlier, late, draft.source.choices)
        if not joined.faults and joined.responses is None:
            query = next(query for query in joined.queries if query.answer is None)
            return replace(draft, query=query), None
        return draft, with_joined(test, joined.accepted(), stored_rows=rows)
    except InputError as error:
        fault = Fault(str(error), remedies=error.remedies)
        return replace(draft, reading=replace(draft.reading, faults=(fault,))), None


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
