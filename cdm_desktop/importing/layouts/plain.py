"""A row per student, and a column of scores or of answers per question."""

import re
from collections.abc import Iterator

from cdm_desktop.importing.layouts.further_columns import variants
from cdm_desktop.importing.layouts.layout import Claims, Layout, question_column
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.expected import Expected, stem
from cdm_desktop.importing.mapping.known_headings import heads_questions, names_a_question, part_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import marks_in, mostly
from cdm_desktop.importing.vocabulary.headings import keyword, question_number

_BRACKETED = re.compile(r"(.+?)\s?[(\[（]([1-9]\d?) ?[^\W\d]{0,6}\.?[)\]）]")
_ABOUT = re.compile(r"[ _.-]+(rt|time|sec(ond)?s|duration|comments?|feedback|confidence)$", re.IGNORECASE)
_TOPICS = ("time", "number", "mean", "average", "percent", "percentage")
_has_digit = re.compile(r"\d").search
_is_a_sentence = re.compile(r"[?？=]|\S+\s+\S+\s+\S").search


def _claims(grid: ArrangedGrid, expected: Expected) -> Claims:
    columns = {at: c for at, c in enumerate(grid.columns) if c.heading or c.counts}
    for at in grid.sources.values():
        columns.pop(at, None)
    asking = _by_look(columns)
    if named := _named(columns, expected, len(asking)):
        asking = sorted({*named, *_forgotten(columns, named)})
    marked = marks_in({text for at in asking for text in columns[at].counts})
    lettered = not marked and sum(columns[at].has_letters for at in asking) > len(asking) / 2

    def role(column: Column) -> Role:
        scored = column.has_scores or column.mostly(marked.__contains__) if column.counts else not lettered
        return Role.SCORE if scored else Role.ANSWER

    claims = {at: question_column(columns[at].heading, role(columns[at])) for at in asking}
    return _with_bracketed_maxima(claims, columns)


def _named(columns: dict[int, Column], expected: Expected, likely: int) -> list[int]:
    """Return the columns that the Q-matrix or the key names, unless they are too few to go by."""
    names = {
        at: question_column(c.heading).question
        for at, c in columns.items()
        if c.heading and c.role not in IDENTIFYING
    }
    found = expected.named(list(dict.fromkeys(names.values())))
    enough = 2 * len(found) >= min(likely or len(columns), *expected.counts, len(columns))
    return [at for at, name in names.items() if name in found] if enough else []


def _forgotten(columns: dict[int, Column], named: list[int]) -> Iterator[int]:
    """Yield the other columns that hold answers and continue the questions' naming. Pairing refuses them."""
    headings = [columns[at].heading for at in named]
    stems, worded = {stem(each) for each in headings if _has_digit(each)}, mostly(_is_a_sentence, headings)
    usual = {text for at in named for text in columns[at].counts}
    for at, column in columns.items():
        if at in named or column.role or not column.counts:
            continue
        if _has_digit(column.heading) and stems:
            continues = stem(column.heading) in stems or _is_numbered_question(column)
            # "B1" after "A7" begins another section, and "Q1 time" only tells of Q1.
            section = len(stem(column.heading)) < 3 and {*column.counts} <= usual
            if (continues or section) and not _ABOUT.search(column.heading):
                yield at
        elif (worded or not stems) and _may_be_asked(column):
            # What stands before the questions usually describes the student.
            beside = named[0] < at <= named[-1] + 1
            if _is_a_sentence(column.heading) if worded else beside:
                yield at


def _is_numbered_question(column: Column) -> bool:
    return bool(question_number(column.heading)) or names_a_question(column.heading)


def _is_numbered(column: Column) -> bool:
    if _is_numbered_question(column):
        return True
    named = _has_digit(column.heading) and not _is_a_sentence(column.heading)
    return bool(named) and (_may_be_asked(column) or not column.counts or column.heading[0].isdigit())


def _may_be_asked(column: Column) -> bool:
    return column.has_scores or column.has_letters or bool(marks_in(column.counts))


def _by_look(columns: dict[int, Column]) -> list[int]:
    """Return the columns that look like questions, going by the file alone."""
    unknown = [at for at, column in columns.items() if not (column.role or part_of(column.heading))]
    if not mostly(_has_digit, [columns[at].heading for at in unknown]):
        topics = [
            at for at, c in columns.items() if keyword(c.heading) in _TOPICS and {*c.counts} == {"0", "1"}
        ]
        unknown = sorted(unknown + topics)
    numbered = [at for at in unknown if _is_numbered(columns[at])]
    others = [at for at in unknown if at not in numbered and _may_be_asked(columns[at])]
    first = next(iter(columns), None)
    others = [at for at in others if not (at == first and _tells_students_apart(columns[at], columns))]
    if len(numbered) >= max(len(others), 2):
        # Among numbered questions, a column with no number has to follow them and look like one of them.
        lettered = sum(columns[at].has_letters for at in numbered) > len(numbered) / 2
        like = [at for at in others if at > numbered[0] and columns[at].is_right_or_wrong and not lettered]
        return sorted(numbered + like)
    lettered = sum(columns[at].has_letters for at in others) >= len(others) / 2
    sentences = [at for at in unknown if at not in numbered and _is_a_sentence(columns[at].heading)]
    if len(sentences) > len(others) / 2:
        return sorted(numbered + sentences)
    alike = [at for at in others if columns[at].has_letters == lettered or marks_in(columns[at].counts)]
    return sorted(numbered + [at for at in alike if not _is_an_id(columns[at])])


def _is_an_id(column: Column) -> bool:
    return column.has_codes and min(column.numbers, default=0) > 100


def _tells_students_apart(column: Column, columns: dict[int, Column]) -> bool:
    """Return whether a first column with an unknown heading holds the students' IDs or names."""
    if any(other.role in IDENTIFYING for other in columns.values()):
        return len(column.counts) == len(column.cells) > 4
    if not keyword(column.heading) or heads_questions(column.heading):
        return True
    return column.is_distinct and not (column.has_letters or column.is_right_or_wrong)


def _with_bracketed_maxima(claims: Claims, columns: dict[int, Column]) -> Claims:
    """Return the claims with "Q1 (2)" read as a maximum of 2.

    That needs every question to be so headed, no two to share a name, and some score to pass 1.
    """
    scored = [at for at, claim in claims.items() if claim.role is Role.SCORE]
    found = {at: match for at in scored if (match := _BRACKETED.fullmatch(claims[at].question))}
    all_differ = len({match[1] for match in found.values()}) == len(scored)
    if all_differ and any(1 < value <= int(found[at][2]) for at in scored for value in columns[at].numbers):
        return claims | {at: ColumnRole(Role.SCORE, match[1], float(match[2])) for at, match in found.items()}
    return claims


LAYOUT = Layout("Table", _claims, variants, is_sure=lambda _: False, typed=True)
