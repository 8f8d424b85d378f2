"""A file of keys: a row or a column for each question, or only the answers in order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.files.grid import Grid, Texts, error_problem
from cdm_desktop.importing.files.reader import grids_of
from cdm_desktop.importing.mapping.known_headings import part_of, role_of
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.vocabulary.cell_values import (
    answer_label,
    holds_nothing,
    is_letters,
    is_yes_or_no,
    mostly,
    number,
)
from cdm_desktop.importing.vocabulary.headings import (
    QUESTION_WORD,
    form_name,
    keyword,
    plain,
    question_number,
    series_numbers,
    without_point_zero,
)
from cdm_desktop.importing.vocabulary.question_matching import (
    Matches,
    by_leading_number,
    by_place,
    by_wording,
    matched,
)

_QUESTION = re.compile(f"{QUESTION_WORD}.*|q|no|nr|number")
_ANSWER = re.compile("(correct|right)?(answer|response|option|key)s?(key)?|correct")
_NAMED_FORM = re.compile(r"(form|version|booklet)\w{1,3}")
_ASIDE = re.compile(r"(source)?file(name)?|totals?|sum|difficulty|level|dok|page|section|part|skill|topic")
_UNBROKEN = re.compile(r"[A-KT]{2,}|[a-kt]{2,}|\d{2,}")
_NUMBERED_LETTER = re.compile(r"(\w*\d)[.):\s-]+([A-Za-z])")


@dataclass(frozen=True)
class KeyFile:
    title: str
    answers: dict[str, dict[str, tuple[str, ...]]]
    """The accepted answers by form ("" for every form), and then by the question's name in the key."""
    points: dict[str, float]
    named: bool = True
    """False if the file has only the answers in order. Their places, from "1", then stand for names."""

    @cached_property
    def questions(self) -> list[str]:
        return list(
            dict.fromkeys([*(name for names in self.answers.values() for name in names), *self.points])
        )

    def first(self, question: str) -> str:
        """Return an accepted answer to a question, which is named as `paired` names it, or else ""."""
        found = (answers.get(question, ()) for answers in self.answers.values())
        return next((accepted[0] for accepted in found if accepted), "")

    def paired(self, names: Sequence[str]) -> list[str | None]:
        """Return each question's name in `answers` and `points`, or None if neither has anything for it."""
        filled = [name for name in self.questions if self.first(name) or name in self.points]
        # A question with no answer may be a written one, which has its place, or an unused one.
        own = self.questions if len(names) == len(self.questions) else filled
        if self.named:
            found = self.by_name(names, own)
            found = by_place(names, own, found) if all(map(question_number, own)) else found
        else:
            found = {at: at for at in range(len(own))} if len(own) == len(names) and _in_order(names) else {}
        return [
            own[found[at]] if at in found and own[found[at]] in filled else None for at in range(len(names))
        ]

    def by_name(self, names: Sequence[str], own: Sequence[str]) -> Matches:
        """Return the matches of these names with the key's `own` that do not rest on their places."""
        found = by_leading_number(names, own, by_wording(names, own, matched(names, own)))
        return found if self.named else {}


def accepted_answers(text: str) -> tuple[str, ...]:
    """Return the answers that a key's cell accepts: either letter of "A/C" or "A or C", both of "A,C"."""
    either = re.split(r"\s*(?:[/|]|\bor\b)\s*", text, flags=re.IGNORECASE)
    if all(map(is_letters, either)):
        return tuple(map(answer_label, either))
    return () if holds_nothing(text) else (answer_label(text),)


def read_key_file(file: Path | Sequence[Grid]) -> KeyFile:
    """Return the keys in a file. Several forms may have a key each, or a column that names them."""
    grid = max(grids_of(file), key=lambda grid: any(map(_heads_answers, grid.header)))
    texts, places = _line_per_question(grid)
    asked = _name_column(texts)
    headings, top = _headings(texts, asked)
    lines, places = texts[top:], places[top:]
    forms, points, named = _roles(headings, lines, asked)
    if len(lines) < (2 if asked is None else 1) or (not forms and points is None):
        raise InputError(f'{grid.title} is no key. Give it the columns "Question" and "Answer".')

    key = KeyFile(grid.title, {}, {}, asked is not None)
    spelling: dict[str, str] = {}
    for row, (line, cells) in enumerate(zip(lines, places.tolist(), strict=True)):
        name = str(row + 1) if asked is None else spelling.setdefault(plain(line[asked]), line[asked])
        if not name or _ASIDE.fullmatch(keyword(name)):
            continue
        for at, form in forms.items():
            answers = key.answers.setdefault(form if named is None else form_name(line[named]), {})
            accepted = accepted_answers(line[at])
            if problem := error_problem(line[at]):
                raise grid.refusal(cells[at][0], cells[at][1], problem)
            if answers.setdefault(name, accepted) != accepted:
                problem = 'this question has a key already. If both are right, write "A/C".'
                raise grid.refusal(cells[at][0], cells[at][1], problem)
        if points is not None and number(line[points]) > 0:
            key.points[name] = number(line[points])
    return key


def _in_order(names: Sequence[str]) -> bool:
    """Return whether the nth name is question n, as it may not be in "Q1", "Q10", "Q2"."""
    numbers = [int(each) for each in series_numbers(names) if each.isdecimal()]
    return numbers == sorted(numbers)


def _line_per_question(grid: Grid) -> tuple[Texts, Integers]:
    """Return the cells with the questions running down, and each one's row and column in the grid."""
    columns = grid.filled_columns
    places = np.moveaxis(np.indices(grid.cells.shape), 0, -1)
    area = np.s_[grid.header_row : grid.filled_rows[-1] + 1, columns[0] : columns[-1] + 1]
    texts, places = grid.cells[area], places[area]
    if len(spelt := _spelt_out([text for text in texts.flat if text])):
        return spelt, np.broadcast_to(places[-1, -1], (*spelt.shape, 2))
    across, down = _count_numbers(texts[0]), max(map(_count_numbers, texts.T))
    wide = len(columns) > len(texts) and not any(map(_heads_answers, texts[0, 1:]))
    turned = len(texts) == 1 or (across > down if max(across, down) > 1 else wide)
    if len(texts) > 1 and not texts[0, -1] and all(texts[0, :-1]) and all(texts[1:, -1]):
        # R writes no heading above its rows' numbers.
        counted = texts[1:, 0].tolist() == [str(row) for row in range(1, len(texts))]
        if counted and (turned or _count_numbers(texts[1:, 1]) == len(texts) - 1):
            texts = np.vstack([np.roll(texts[0], 1), texts[1:]])
    return (texts.T, places.swapaxes(0, 1)) if turned else (texts, places)


def _spelt_out(cells: list[str]) -> Texts:
    """Return the lines of a key such as "BADC", "B A D C" or "1. B", "2. A". Other keys give none."""
    numbered = [match.groups() for text in cells if (match := _NUMBERED_LETTER.fullmatch(text))]
    if len(numbered) >= max(len(cells) - 1, 2):
        return np.array(numbered, object)
    if len(cells) > 2 or (len(cells) == 2 and (_is_option(cells[0]) or re.search(r"\d$", cells[0]))):
        return np.empty((0, 1), object)
    parts = re.split(r"[\s,;]+", cells[-1].rpartition(":")[2].strip())
    # Long keys are written in groups of five.
    if _UNBROKEN.fullmatch("".join(parts)) and all(len(part) >= 5 for part in parts[:-1]):
        parts = list("".join(parts))
    return np.array(parts if len(parts) > 1 and all(map(_is_option, parts)) else [], object)[:, None]


def _name_column(texts: Texts) -> int | None:
    """Return the column of the questions' names, or None if there are only answers."""
    words = [keyword(text) for text in texts[0]]
    free = [at for at, word in enumerate(words) if not (_ANSWER.fullmatch(word) or _heads_points(word))]
    asking = [at for at in free if _QUESTION.fullmatch(words[at])]
    if len(words) < 2 or not (asking or 0 in free):
        return None
    # Where "No." stands beside a "Question" that holds the wording, the number is the name.
    counts = {at: _count_numbers(texts[:, at]) for at in asking or free}
    asked = max(counts, key=lambda at: (counts[at] > 1 and counts[at], at in asking and len(words[at]) > 2))
    first = [text for text in texts[1:, 0] if text]
    if asking or (2 * counts[asked] > len(set(first)) and (asked == 0 or counts[asked] >= len(first))):
        return asked
    return None if mostly(_is_letter, first) and first != sorted(set(first)) else 0


def _headings(texts: Texts, asked: int | None) -> tuple[list[str], int]:
    """Return each column's heading, which is "" if there are none, and the first question's line."""
    if asked is None:
        options = [any(map(_is_option, line)) for line in texts]
        known = [row for row, line in enumerate(texts[:2], 1) if any(map(_heads_answers, line))]
        top = options.index(True) if 2 * sum(options) >= len(options) else max(known, default=0)
    elif any(numbers := series_numbers(texts[:, asked].tolist())) and len(set(numbers)) > len(texts) / 2:
        top = next(row for row, found in enumerate(numbers) if found)
    else:
        name, others = texts[0, asked], [text for text in np.delete(texts[0], asked) if text]
        answered = len(others) == 1 and _is_letter(others[0]) and not _QUESTION.fullmatch(keyword(name))
        top = int(not (answered or re.search(r"\d", name)))
    if not top:
        return [""] * texts.shape[1], 0
    # A scanner writes the form's code and other details ahead of each key.
    row = next((row for row in range(top) if role_of(texts[row, asked or 0]) is Role.FORM), None)
    if row is None:
        return texts[0].tolist(), top
    return [f"Form {text}" if 0 < len(text) < 4 else text for text in texts[row]], top


def _roles(
    headings: list[str], lines: Texts, asked: int | None
) -> tuple[dict[int, str], int | None, int | None]:
    """Return the columns of answers with their forms, the column of points, and that of forms' names."""
    words = {at: keyword(text) for at, text in enumerate(headings) if at != asked and any(lines[:, at])}
    points = next((at for at, word in words.items() if _heads_points(word)), None)
    named = next((at for at, word in words.items() if role_of(word) is Role.FORM), None)
    rest = [at for at, word in words.items() if at not in (points, named) and not _ASIDE.fullmatch(word)]
    if headed := [at for at in rest if _ANSWER.fullmatch(words[at])]:
        # Beside a column of answers, ZipGrade's "Key" is the version.
        return {min(headed, key=lambda at: words[at] == "key"): ""}, points, named
    cells = {at: [text for text in lines[:, at] if text] for at in rest}
    keyed = [at for at in rest if mostly(_is_letter, cells[at])]
    keyed = keyed or [at for at in rest if len(set(cells[at])) > 1] or rest
    if not any(headings) and len(keyed) > 1:
        keyed = [] if mostly(_is_letter, cells[keyed[1]]) else keyed[:1]
    figures = [at for at in rest if at not in keyed and all(number(text) > 0 for text in cells[at])]
    # Figures that differ from line to line number the questions.
    figures = [at for at in figures if len(set(cells[at])) < len(lines) or len(lines) < 4]
    if points is None and keyed and len(figures) == 1:
        points = figures[0]
    forms = {
        at: form_name(headings[at]) if len(keyed) > 1 or _NAMED_FORM.fullmatch(words[at]) else ""
        for at in keyed
    }
    return forms, points, named


def _heads_answers(text: str) -> bool:
    return bool(_ANSWER.fullmatch(keyword(text)))


def _heads_points(text: str) -> bool:
    return part_of(text) in (Role.MAXIMUM, Role.SCORE) or keyword(text) in ("pointvalue", "weight")


def _count_numbers(texts: Texts) -> int:
    return len(set(series_numbers(texts.tolist())) - {""})


def _is_letter(text: str) -> bool:
    return is_yes_or_no(text) or all(map(is_letters, accepted_answers(text) or [""]))


def _is_option(text: str) -> bool:
    return _is_letter(text) or without_point_zero(text).isdecimal()
