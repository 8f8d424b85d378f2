"""What questions are worth where the file does not say."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.errors import briefly, counted, quoted
from cdm_desktop.domain.notices import NoticeKind, Remedy
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.known_paper import paper_places
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows

_MOST_SLIPS = 2
_SLIP_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class TableRows:
    """One table's rows, in which the `unbounded` questions still have points in place of shares."""

    table: Table
    rows: ResponseRows
    unbounded: list[int]
    called_wrong: Flags | None = None
    """(rows, questions): where a verdict beside the score says that the answer was not right."""


def with_maxima(read: Sequence[TableRows], choices: Choices, log: ReadingLog) -> list[ResponseRows]:
    """Return each table's rows with every score as a share. A workbook's sheets of one test go together."""
    papers = defaultdict(list)
    for each in read:
        grid, names = each.table.grid, tuple(question.name for question in each.rows.questions)
        papers[grid.file if grid.sheet else each.table.index, names, tuple(each.unbounded)].append(each)
    worth = {
        each: maxima
        for paper in papers.values()
        for maxima in [_maxima(paper, choices, log)]
        for each in paper
    }
    return [_as_shares(each, worth[each], log) for each in read]


def _maxima(paper: Sequence[TableRows], choices: Choices, log: ReadingLog) -> Floats:
    """Return what each of the unbounded questions is worth: (unbounded,)."""
    table, questions, unbounded = paper[0].table, paper[0].rows.questions, paper[0].unbounded
    highest = np.max([np.nanmax(each.rows.scores, axis=0, initial=0)[unbounded] for each in paper], axis=0)
    hidden = table.layout.hides_maxima
    if isinstance(choices.maxima, tuple):
        if len(choices.maxima) in (1, len(questions)):
            return np.broadcast_to(choices.maxima, len(questions))[unbounded]
        if len(choices.maxima) == len(unbounded):
            return np.array(choices.maxima)
        given = counted(len(choices.maxima), "maximum", "maxima")
        log.refuse(
            table,
            f"{table.grid.title} has {counted(len(questions), 'question')}, and {given} were given.",
            (Remedy.MAXIMA,),
        )
        return np.maximum(highest, 1)
    if not unbounded or not (hidden or (highest > 1).any()):
        return np.ones(len(unbounded))
    highest = np.where(highest > 0, highest if hidden else np.maximum(highest, 1), 1)
    if choices.paper:
        places = np.array(paper_places(questions, choices.paper), object)[unbounded]
        known = np.array([np.nan if at is None else choices.paper.questions[at].points for at in places])
        return np.fmax(known, highest) if hidden else np.where(np.isnan(known), highest, known)
    points = np.concatenate([each.rows.scores[:, unbounded] for each in paper])
    if not (hidden or all(_is_full_marks(paper, at) for at in np.array(unbounded)[highest > 1].tolist())):
        above = (points > 1).sum(axis=0)
        slips = above.sum() <= _MOST_SLIPS or (above <= _SLIP_SHARE * len(points)).all()
        if slips and not choices.maxima and not paper[0].rows.from_log:
            return np.ones(len(unbounded))
        _ask(paper, highest, choices, log)
    for each in paper:
        log.notice(
            each.table, NoticeKind.MAXIMA_GUESSED, values=tuple(f"{most:g}" for most in sorted({*highest}))
        )
    return highest


def _is_full_marks(paper: Sequence[TableRows], question: int) -> bool:
    """Return whether an export shows that the highest score is the maximum, by being the usual one for it."""
    points = np.concatenate([each.rows.scores[:, question] for each in paper])
    top = points == np.nanmax(points)
    wrong = [each.called_wrong[:, question] for each in paper if each.called_wrong is not None]
    if len(wrong) == len(paper) and np.concatenate(wrong)[top].any():
        return False
    counts = np.unique(points[points > 0], return_counts=True)[1]
    beside = [
        column.role
        for column in paper[0].table.columns
        if column.question in ("", paper[0].rows.questions[question].name)
    ]
    return bool({Role.ANSWER, Role.VERDICT} & {*beside}) and bool(counts[-1] >= counts.sum() / 2)


def _ask(paper: Sequence[TableRows], highest: Floats, choices: Choices, log: ReadingLog) -> None:
    if any(query.id == "maxima" for query in log.queries):
        return
    table, questions = paper[0].table, paper[0].rows.questions
    above = [questions[at].name for at, most in zip(paper[0].unbounded, highest, strict=True) if most > 1]
    may_be_options = not any((each.rows.scores == 0).any() for each in paper)
    log.queries.append(
        Query(
            "maxima",
            f"{table.grid.file} has scores above 1 for {quoted(above)}, and no maxima. "
            "What is each question worth?",
            (
                (
                    "highest",
                    f"The most that anyone earned on it ({briefly((f'{most:g}' for most in highest), 12)})",
                ),
            ),
            "highest",
            "highest" if choices.maxima else None,
            'Add a row named "Max marks", or give the maxima, or take the most that anyone earned on each.'
            + " If they are the options chosen, give a key." * may_be_options,
            (Remedy.MAXIMA, *[Remedy.KEY_FILE] * may_be_options),
        )
    )


def _as_shares(read: TableRows, maxima: Floats, log: ReadingLog) -> ResponseRows:
    rows, questions = read.rows, list(read.rows.questions)
    tops = np.nanmax(rows.scores, axis=0, initial=0)
    for at, most in zip(read.unbounded, maxima.tolist(), strict=True):
        if most == 1 and tops[at] <= 1:
            continue
        points = rows.scores[:, at]
        _refuse_above(read, at, most, log)
        points[:] = np.minimum(points / _on_each_form(read, at, most), 1)
        questions[at] = replace(questions[at], points=float(f"{most:.6g}"))
    return replace(rows, questions=tuple(questions))


def _on_each_form(read: TableRows, question: int, most: float) -> Floats:
    """Return each row's maximum (rows,). On another form, this place may hold a question worth less."""
    rows = read.rows
    maxima, points = np.full(len(rows.rows), most), rows.scores[:, question]
    if len(rows.keys) > 1 and rows.chosen is not None and read.table.layout.hides_maxima:
        forms = np.array(rows.students.forms, object)
        for key in rows.keys:
            if key.answers[question] and (points[forms == key.form] > 0).any():
                maxima[forms == key.form] = np.nanmax(points[forms == key.form])
    return maxima


def _refuse_above(read: TableRows, question: int, most: float, log: ReadingLog) -> None:
    table, name = read.table, read.rows.questions[question].name
    above = read.rows.rows[read.rows.scores[:, question] > most * (1 + 1e-6)]
    if len(above) and read.rows.from_log:
        log.refuse(
            table,
            f'{table.grid.title} has scores above {most:g} for "{name}". Give its maximum.',
            (Remedy.MAXIMA,),
        )
    elif len(above):
        column = next(at for at in table.having(Role.SCORE) if table.columns[at].question == name)
        log.refuse_above(table, above, column, f'"{name}"', most)
