"""Notices in words. No sentence says how to apply a remedy, since each door offers those in its own way.

A template may use these fields:

    {count:cell}         `count` with its noun: "2 cells". An odd plural follows a bar: "child|children".
    {number:student}     How many `students` there are, with a noun in the same way.
    {students}, {ids}    The students' names or IDs, as a list.
    {names}, {values}, {sources}, {cells}    Those of the notice, as lists.
    {source}             Every source, unquoted: "a.csv and b.csv".
    {where}, {it}        The sentence's start: "a.csv: " or "In each of a.csv and b.csv, "; with {it} the
                         source is the subject. {place} is as {where}, and gives the first cell too.

A list is quoted and stops after five: '"A", "B" and 3 more'. {names:8} shows eight and {names:all} all.
Any other text after the colon joins the items unquoted, as in {values: or }. {values[0]} is one item, bare.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cdm_desktop.analysis.notices import assessment_notices
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import briefly, counted, listed, quoted
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.notices import NoticeKind as Kind
from cdm_desktop.domain.students.details import Students

_UNFINISHED = "{number:student} left the paper unfinished: {students:10}. The questions after the last answer"
_EXAMPLE_ARROW = '"{names[0]}" comes before "{names[1]}".'
_OTHER_CLASS = "{number:student} had another class in the responses than in {source}"
_UNUSED = " for {values} does not fit the test as it now stands: not used."

TEMPLATES = {
    # Of one table of responses.
    Kind.TABLE_LEFT_OUT: "{source} was left out.",
    Kind.LAYOUT_USED: '{it} was read in the layout "{values[0]}".',
    Kind.TURNED: "{it} has a column for each student, so it was turned.",
    Kind.COLUMNS_LEFT_OUT: "{where}columns that hold no question's scores were left out: {names:8}.",
    Kind.ROWS_LEFT_OUT: "{where}what is no student's was left out: {values}.",
    Kind.ROW_ASSUMED: "{place}what starts here is no student's, and was read as the {values[0]}.",
    Kind.KEY_GIVES_MAXIMA: "{where}the figures in the key's row were read as maximum marks.",
    Kind.NUMBERED: "{where}there is no column of IDs or names, so the students are numbered in order.",
    Kind.READ_AS_RIGHT: "{where}{values} was read as a right answer, with no key.",
    Kind.READ_AS_NOT_GIVEN: '{where}{values} was read as "not given".',
    Kind.PENALTIES_IGNORED: "{where}{count:score} below zero counted as 0.",
    Kind.MAXIMA_GUESSED: "{it} gives no maxima, so each question is taken to be worth the most that anyone "
    "earned on it ({values:, }).",
    Kind.NOT_HANDED_IN: "{where}{count:attempt} not handed in did not count.",
    Kind.NOT_MARKED_YET: '{where}{count:answer} not marked yet counted as "not given", in {names}. '
    "Finish the marking and export again or, if it is finished, count blanks as wrong.",
    Kind.PERHAPS_NOT_MARKED: "{where}{count:answer} to {names} with no points counted as wrong. An answer "
    "that is not marked yet looks the same, so check that the marking is finished.",
    Kind.POLLS_LEFT_OUT: "{where}what has no right answer was left out: {names}.",
    Kind.REPEATED_ANSWERS: "{where}{count:repeated answer} set aside: the {values[0]} counts.",
    Kind.REPEATED_ANSWERS_UNDATED: "{where}{count:repeated answer} set aside: the {values[0]} counts, going "
    "by the order of the rows.",
    Kind.KEY_FILE_UNUSED: "{it} is marked already, so {values[0]} was not used.",
    Kind.KEY_PAIRED_BY_PLACE: "{where}its questions were paired with {values[0]} by their places.",
    Kind.FORMS_REORDERED: "{where}each form's questions were put in the order of {values[0]}.",
    Kind.TOTALS_AGREE: '{where}the scores add up to its own "{names[0]}".',
    Kind.TOTALS_DIFFER: "{place}the file's total is {values[0]}, but the scores add up to {values[1]}. The "
    "totals differ for {count:student}. Check the key, the maxima, and that no question was left out.",
    # Of joining tables and rows.
    Kind.FORMS_IN_ONE_ORDER: "The forms {values} were taken to ask the questions in one order.",
    Kind.JOINED_AS_STUDENTS: "{count:table} were joined as more students of one test.",
    Kind.JOINED_AS_QUESTIONS: "{source} was joined as more questions for the same students.",
    Kind.ANOTHER_TEST: "{it} is another test, and was left out of this one.",
    Kind.NAMES_UNDER_NEW_IDS: "{where}most names are there already under other IDs, and were added as "
    "further students. If these are the same children, take them out again and add a retest.",
    Kind.QUESTIONS_RENAMED: "{where}its questions' names were taken, so they are now {names[0]} to "
    "{names[1]}.",
    Kind.SAT_ONE_PART: '{number:student} sat one part only; the rest is "not given": {ids}.',
    Kind.RETAKES_SET_ASIDE: "{count:retake or repeated row|retakes or repeated rows} set aside: the "
    "{values[0]} finished attempt counts.",
    Kind.ABSENCE_REPLACED: "For {number:student}, a row with no answers gave way to a row with answers.",
    Kind.ADDRESS_SHARED: "Children who share an e-mail address were told apart by their names: {students}. "
    "If two of these are one child, spell the name alike.",
    # Of cells with no answer.
    Kind.ABSENT: "{number:student} had no score at all and counted as absent.",
    Kind.ABSENT_OR_NO_MARKS: "{number:student} had an empty row and counted as absent: {students:10}. "
    "For one who was there and earned nothing, type a 0 in the row.",
    Kind.BLANKS_IN_BLOCKS: "Groups of students have the very same questions empty, as with booklets or a "
    'choice of sections. Those counted as "not given".',
    Kind.BLANKS_IN_DRAW: "Each student has about the same number of a larger set of questions, as in a draw "
    'from a bank. The rest of that set counted as "not given".',
    Kind.BLANKS_IRREGULAR: "Groups of students have much the same questions empty, as when they are set "
    'different work. Skipped questions cannot be told from those, so every blank counted as "not given".',
    Kind.BLANKS_UNMARKED: "The sheet marks only what was earned, so its blanks are the wrong answers.",
    Kind.BLANKS_OUTDATED: 'Version 0.1.0 left {count:blank} out of this test as "not given", which can make '
    "a skill look secure. Read today, they would count as wrong, unless you typed a code such as NA there.",
    Kind.CELLS_NOT_GIVEN: '{count:cell} had no score and counted as "not given", not as wrong.',
    Kind.BLANKS_WRONG: "{count:blank answer} counted as wrong.",
    Kind.BLANKS_NOT_GIVEN: '{count:blank answer} counted as "not given", not as wrong.',
    Kind.UNFINISHED_NOT_REACHED: _UNFINISHED
    + " counted as not reached. They earn nothing, and stay out of the fit.",
    Kind.UNFINISHED_WRONG: _UNFINISHED + " counted as wrong.",
    # Of a Q-matrix, and its pairing with the responses.
    Kind.QMATRIX_SHEET_CHOSEN: "The Q-matrix was read from {source}, and not from {values}.",
    Kind.QMATRIX_COLUMNS_LEFT_OUT: "{where}the columns left out of the Q-matrix are {names}.",
    Kind.QMATRIX_ROWS_LEFT_OUT: "{where}the rows left out of the Q-matrix are {names}.",
    Kind.COMMA_IN_SKILL: '{where}{names} was read as one skill. If it is several, put ";" between them.',
    Kind.SKILLS_NOT_ASSESSED: "{where}no question needs {names}. Such a skill is not assessed.",
    Kind.PAIRED_BY_NUMBER: "Questions were paired with the Q-matrix by their numbers, since their names "
    "differ.",
    Kind.PAIRED_BY_TEXT: "Questions were paired with the Q-matrix by their wording.",
    Kind.PAIRED_BY_PLACE: "The responses give only each question's text, so the first column was paired with "
    "the Q-matrix's question 1, the second with question 2, and so on, in order.",
    Kind.PAIRED_BY_HAND: "Questions were paired with the Q-matrix by hand.",
    Kind.UNANSWERED_LEFT_OUT: "Nobody answered {names} and the Q-matrix has no such row: left out.",
    Kind.UNANSWERED_KEPT: "Nobody answered {count:question} of the Q-matrix, kept as not given: {names}.",
    # Of prerequisites and class lists.
    Kind.FIRST_IS_PREREQUISITE: "{where}there are no headings, so the first skill in each row was read as "
    "the prerequisite: " + _EXAMPLE_ARROW,
    Kind.ROW_IS_PREREQUISITE: "{where}a tick was read as the row's skill being a prerequisite of the "
    "column's: " + _EXAMPLE_ARROW,
    Kind.COLUMN_IS_PREREQUISITE: "{where}a tick was read as the column's skill being a prerequisite of the "
    "row's: " + _EXAMPLE_ARROW,
    Kind.LIST_SHEET_LEFT_OUT: "{source} was left out: it lists no students.",
    Kind.COLUMNS_GUESSED: "{where}the cells under {names} were taken for students' own details.",
    Kind.LIST_ROWS_REPEATED: "{where}{count:repeated row} counted once.",
    # Of who the students are.
    Kind.NOT_ON_LIST: "In the responses but not in {source}: {number:student} ({students}).",
    Kind.ONLY_ON_LIST: "Only in {source}, and so counted as absent: {number:student} ({students}).",
    Kind.IN_CONFLICT: "In conflict, and given no family page until matched: {number:student}. {values:. }.",
    Kind.HISTORY_UNCLEAR: "Taken to be new to the project until matched: {number:student}. {values:. }.",
    Kind.CLASSES_DIFFER: _OTHER_CLASS + ", whose class is used: {students}.",
    Kind.LIST_CLASSES_USED: _OTHER_CLASS + ", whose class is used: {students}.",
    Kind.SHEET_CLASSES_USED: _OTHER_CLASS + ", and the class in the responses is used: {students}.",
    # Of staff's changes.
    Kind.KEY_CHANGED: 'The key of "{names[0]}" was changed to {values: or }.',
    Kind.KEY_CHANGED_ON_FORM: 'The key of "{names[0]}" on form {names[1]} was changed to {values: or }.',
    Kind.FLIPPED: "Right and wrong were swapped: {names:all}.",
    Kind.LEFT_OUT_BY_CHOICE: "Left out by choice: {names:all}.",
    Kind.KEY_CHANGE_UNUSED: "The change of key for {names} does not fit these answers: not used.",
    Kind.ANSWERS_CORRECTED: "Corrected by hand: {count:answer}.",
    Kind.CORRECTION_UNUSED: "The corrected answer" + _UNUSED,
    Kind.AMENDMENT_UNUSED: "The corrected ID, name or class" + _UNUSED,
    Kind.STATUS_UNUSED: "The status" + _UNUSED,
    Kind.JUDGEMENT_UNUSED: "The teacher's judgement" + _UNUSED,
    Kind.LATE_STUDENTS: "Late students from {source} were scored with the model already fitted.",
    # Of reports.
    Kind.NO_PAGE: "{values[0]}, so given no page: {number:student} ({students:20}).",
    Kind.NO_PAGE_IN_CONFLICT: "In conflict, so given no page: {number:student} ({students:20}).",
    Kind.PAGE_SAYS_UNFINISHED: "Did not finish, which their page says: {number:student} ({students:20}).",
    Kind.PAGE_WITHDRAWN: "Sent a page earlier, but now given none: {count:student} ({values:20}). "
    "Tell the family that it no longer holds.",
    Kind.LANGUAGE_UNKNOWN: "There is no wording for {names}, so {count:page} will be in {values[0]}. "
    "Add a translation to the wording folder.",
    Kind.SKILLS_UNTRANSLATED: "Pages in {values[0]} show {names} in the school's own words. "
    "Give each skill a description in that language.",
    Kind.EARLIER_TEST_LEFT_OUT: "{values[0]} has no current results, so it is left out. Diagnose it.",
    # Of a project file of format 1.
    Kind.STORED_SENTENCE: "{values[0]}",
}

_NOBODY = Students.of_ids(())


def sentence(notice: Notice, students: Students = _NOBODY, *, with_source: bool = True) -> str:
    """Return the notice in words. `students` are those of the responses that carry it.

    Without its source, a sentence that would start "a.csv: it has…" starts "It has…".
    """
    template, sources = TEMPLATES[notice.kind], notice.sources if with_source else ()
    if len(sources) > 1:
        where, it = f"In each of {briefly(sources)}, ", f"Each of {briefly(sources)}"
    else:
        where = f"{sources[0]}: " if sources else ""
        it = f"{where}it"
    text = template.format(
        where=where,
        it=it,
        place=", ".join([*sources[:1], *(f"cell {cell}" for cell in notice.cells[:1])]) + ": ",
        source=listed(notice.sources),
        count=_Count(notice.count),
        number=_Count(len(notice.students)),
        students=_List(notice.students, students.called),
        ids=_List(notice.students, students.ids.__getitem__),
        **{name: _List(getattr(notice, name)) for name in ("names", "values", "sources", "cells")},
    )
    shortened = not sources and template.startswith(("{where}", "{it}", "{place}"))
    return text[:1].upper() + text[1:] if shortened else text


def sentences(notices: Iterable[Notice], students: Students = _NOBODY) -> list[str]:
    return [sentence(notice, students) for notice in notices]


def sentences_of(test: AssessmentView) -> list[str]:
    """Return all of a test's notices in words."""
    return sentences(assessment_notices(test), test.assessment.enrolment.students)


@dataclass(frozen=True)
class _Count:
    number: int

    def __format__(self, nouns: str) -> str:
        return counted(self.number, *nouns.split("|")) if nouns else f"{self.number:,}"


@dataclass(frozen=True)
class _List:
    """Items that are put into words only if they are shown, since there may be a million."""

    items: Sequence[Any]
    word: Callable[[Any], str] = str

    def __getitem__(self, at: int) -> str:
        return self.word(self.items[at])

    def __format__(self, style: str) -> str:
        words, total = map(self.word, self.items), len(self.items)
        if style not in ("", "all") and not style.isdecimal():
            return style.join(words)
        return quoted(words, total if style == "all" else int(style or 5), total)
