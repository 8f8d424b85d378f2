"""Which tables are the same paper, which are another paper of the test, and which another test."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.notices import Notice, NoticeKind, Remedy
from cdm_desktop.domain.students.matching import bare_id
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.concatenation import (
    differences,
    more_questions,
    more_students,
)
from cdm_desktop.importing.responses.joining.repeats import one_row_each
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.student_details import Known
from cdm_desktop.importing.vocabulary.headings import question_key

_OPTIONS = (("students", "More students"), ("questions", "More questions"), ("new", "A new test"))


@dataclass
class _PaperTables:
    """The tables with the same questions. A workbook may have hundreds, so each is looked at only once."""

    by_table: list[ResponseRows] = field(default_factory=list)
    examples: dict[tuple[str, ...], ResponseRows] = field(default_factory=dict)
    """One table for each set of forms with a key."""
    sat: int = 0
    seen: set[str] = field(default_factory=set)

    def add(self, responses: ResponseRows) -> _PaperTables:
        self.by_table.append(responses)
        self.examples.setdefault(tuple(key.form for key in responses.keys), responses)
        self.sat += len(responses.rows)
        for number, email, name in _who_sat(responses):
            self.seen |= {number, email, name, "" if number else f"?{name}"} - {"", "?"}
        return self

    def shared(self, responses: ResponseRows) -> float:
        """Return the share of the smaller side's students who answered on both. Two IDs outweigh one name."""
        both = sum(
            number in self.seen or email in self.seen or (f"?{name}" if number else name) in self.seen
            for number, email, name in _who_sat(responses)
        )
        return both / min(len(responses.rows), self.sat)

    def renumbered(self, responses: ResponseRows) -> bool:
        """Return whether most of a table's names are here already, under other IDs."""
        again = sum(
            bool(number) and name in self.seen and number not in self.seen
            for number, _, name in _who_sat(responses)
        )
        return again > max(1, len(responses.rows) / 2)

    def difference(self, responses: ResponseRows) -> tuple[ResponseRows, str] | None:
        found = ((example, differences(responses, example)) for example in self.examples.values())
        return next((each for each in found if each[1]), None)


def _who_sat(responses: ResponseRows) -> Iterator[tuple[str, str, str]]:
    """Return each ID, address and name. They only estimate how far two tables overlap, and match nobody."""
    students = responses.students
    known = zip(students.ids, responses.known.tolist(), strict=True)
    numbers = [bare_id(own) if by == Known.ID else "" for own, by in known]
    emails, names = map(str.lower, students.emails), (name and f"\n{plain(name)}" for name in students.names)
    answered = np.asarray((responses.gaps == Gap.NONE).any(axis=1))
    return compress(zip(numbers, emails, names, strict=True), answered)


def join(
    by_table: Sequence[ResponseRows],
    tables: Sequence[Table],
    choices: Choices,
    log: ReadingLog,
    settle: Callable[[ResponseRows, Sequence[Table], Choices, ReadingLog], ResponseRows] | None = None,
) -> tuple[ResponseRows, tuple[int, ...]]:
    """Return the tables joined into one, with a row per child, and the indices of those of another test.

    `settle` is a last step for each paper, once all its students are together.
    """

    def whole(paper: ResponseRows) -> ResponseRows:
        paper = one_row_each(paper, tables, choices, log)
        return settle(paper, tables, choices, log) if settle else paper

    if len(by_table) == 1:
        return whole(by_table[0]), ()
    papers, new_tests = [_PaperTables().add(by_table[0])], []
    for responses in by_table[1:]:
        table = tables[responses.tables[0]]
        shared = [paper.shared(responses) for paper in papers]
        fitting = [at for at, paper in enumerate(papers) if not paper.difference(responses)]
        answer = _ask(responses, papers, shared, fitting, tables, choices, log)
        if answer == "students" and fitting:
            paper = papers[min(fitting, key=shared.__getitem__)]
            if paper.renumbered(responses):
                log.notice(table, NoticeKind.NAMES_UNDER_NEW_IDS)
            paper.add(responses)
        elif answer == "students" and (difference := papers[0].difference(responses)):
            other, found = difference
            log.refuse(
                table,
                f"{table.grid.title} and {tables[other.tables[0]].grid.title} differ in {found}. "
                "Join as more students only tables of the same test.",
            )
        elif answer == "questions":
            papers.append(_PaperTables().add(responses))
        elif answer == "new":
            new_tests.append(table.index)
            log.notice(table, NoticeKind.ANOTHER_TEST)
    joined, *others = (whole(_stacked(paper.by_table, tables, log)) for paper in papers)
    for other in others:
        joined = more_questions(joined, other, tables, log)
    return joined, tuple(new_tests)


def _ask(
    responses: ResponseRows,
    papers: list[_PaperTables],
    shared: list[float],
    fitting: list[int],
    tables: Sequence[Table],
    choices: Choices,
    log: ReadingLog,
) -> str | None:
    table, first = tables[responses.tables[0]], tables[papers[0].by_table[0].tables[0]]
    names = {question_key(question.name) for question in responses.questions}
    clashes = any(question_key(q.name) in names for paper in papers for q in paper.by_table[0].questions)
    roomy = [at for at in fitting if shared[at] <= 0.5 or responses.from_log]
    if roomy:
        guess, safe, reason = "students", len(roomy) == 1, "has the same questions as"
    elif max(shared) > 0.5:
        guess, safe, reason = "new" if fitting else "questions", not clashes, "has the same students as"
    else:
        guess, safe, reason = "new", False, "has other students than"
    found = differences(responses, papers[0].by_table[0])
    contrast = f", and they differ in {found}" if found else ""
    query = f"join:{table.index}"
    answer = choices.answers.get(query) or choices.join or (guess if safe else None)
    log.queries.append(
        Query(
            query,
            f"{table.grid.title} {reason} {first.grid.title}{contrast}. "
            "Is it more students, more questions or a new test?",
            _OPTIONS,
            guess,
            answer,
            "Diagnose a new test on its own, or else say what it adds.",
            (Remedy.JOIN_STUDENTS, Remedy.JOIN_QUESTIONS),
        )
    )
    return answer


def _stacked(paper: list[ResponseRows], tables: Sequence[Table], log: ReadingLog) -> ResponseRows:
    """Return one paper's tables as one. Each of a workbook's sheets is a class, unless it names classes."""
    grids = [tables[each.tables[0]].grid for each in paper]
    for at, (each, grid) in enumerate(zip(paper, grids, strict=True)):
        one_students_log = each.from_log and len(each.rows) == 1
        if (
            grid.sheet
            and not one_students_log
            and not any(each.students.classes)
            and sum(g.file == grid.file for g in grids) > 1
        ):
            paper[at] = replace(each, students=replace(each.students, classes=(grid.sheet,) * len(each.rows)))
    if len(paper) > 1 and not tables[0].stored:
        log.add(Notice(NoticeKind.JOINED_AS_STUDENTS, count=len(paper)))
    return more_students(paper)
