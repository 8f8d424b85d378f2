"""Keys: reading a file of them, and marking answers by them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cdm_desktop.domain.assessments.responses import AnswerKey, Gap
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.notices import NoticeKind, Remedy
from cdm_desktop.importing.files.grid import Grid, error_problem
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.responses.reading import ReadingLog, Table
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.vocabulary.cell_values import (
    answer_label,
    compared,
    holds_nothing,
    is_letters,
    mostly,
    number,
)
from cdm_desktop.importing.vocabulary.headings import (
    QUESTION_WORD,
    form_name,
    keyword,
    question_key,
    question_number,
)

_ANSWER = re.compile("(correct|right)?(answer|response|option|key)s?(key)?|correct")
_LETTERED_OPTION = re.compile(r"[a-z][).] ")
_POINTS = re.compile("(max)?(points|marks?)|pointvalue|weight|max(imum)?")


@dataclass(frozen=True)
class KeyFile:
    title: str
    answers: dict[str, dict[str, tuple[str, ...]]]
    """The accepted answers by form ("" for every form), and then by `question_key`."""
    points: dict[str, float]

    def first(self, question: str) -> str:
        found = (answers.get(question_key(question), ()) for answers in self.answers.values())
        return next((accepted[0] for accepted in found if accepted), "")


def accepted_answers(text: str) -> tuple[str, ...]:
    """Return the answers that a key's cell accepts: either letter of "A/C" or "A or C", both of "A,C"."""
    either = re.split(r"\s*(?:[/|]|\bor\b)\s*", text, flags=re.IGNORECASE)
    if all(map(is_letters, either)):
        return tuple(map(answer_label, either))
    return () if holds_nothing(text) else (answer_label(text),)


def read_key_file(path: Path) -> KeyFile:
    """Return the keys in a file that has a row or a column for each question.

    Several forms may have a key each, or a column that names them.
    """
    grid = max(read_grids(path), key=_is_headed_as_a_key)
    rows, columns = grid.filled_rows[grid.filled_rows >= grid.header_row].tolist(), grid.filled_columns
    places = np.array([[(row, column) for column in columns] for row in rows])
    headings = [heading for heading in grid.header if heading]
    if sum(question_key(heading).isdigit() for heading in headings) > max(len(rows) - 1, 1):
        places = places.transpose(1, 0, 2)
    texts = grid.cells[places[..., 0], places[..., 1]]
    if texts.shape[1] < 2:
        raise InputError(f'{grid.title} is no key. Give it the columns "Question" and "Answer".')
    headed = not re.search(r"\d", texts[0, 0])
    words = [keyword(text) for text in texts[0]] if headed else ["question", "answer"]
    asking = [at for at, word in enumerate(words) if re.match(f"{QUESTION_WORD}|(q|no|nr|number|)$", word)]
    # Where "No." stands beside a "Question" that holds the wording, the number is the name.
    asked = max(
        asking or [0], key=lambda at: (mostly(question_number, texts[1:, at].tolist()), len(words[at]) > 2)
    )
    points = next((at for at, word in enumerate(words) if _POINTS.fullmatch(word)), None)
    named = next((at for at, word in enumerate(words) if at != asked and role_of(word) is Role.FORM), None)
    rest = [at for at in range(len(words)) if at not in (asked, points, named)]
    # Beside a column of answers, ZipGrade's "Key" is the version.
    keyed = sorted((at for at in rest if _ANSWER.fullmatch(words[at])), key=lambda at: words[at] == "key")[:1]
    forms = (
        dict.fromkeys(keyed or rest, "")
        if keyed or len(rest) == 1
        else {at: form_name(texts[0, at]) for at in rest}
    )
    key = KeyFile(grid.title, {}, {})
    for line, cells in list(zip(texts, places, strict=True))[headed:]:
        question = question_key(line[asked])
        for at, form in forms.items():
            answers = key.answers.setdefault(form if named is None else form_name(line[named]), {})
            _add(grid, cells[at], answers, question, line[at])
        if points is not None and number(line[points]) > 0:
            key.points[question] = number(line[points])
    return key


def _is_headed_as_a_key(grid: Grid) -> bool:
    return any(_ANSWER.fullmatch(keyword(heading)) for heading in grid.header)


def _add(
    grid: Grid, cell: Sequence[int], answers: dict[str, tuple[str, ...]], question: str, text: str
) -> None:
    if problem := error_problem(text):
        raise grid.refusal(cell[0], cell[1], problem)
    if answers.setdefault(question, accepted_answers(text)) != accepted_answers(text):
        raise grid.refusal(
            cell[0], cell[1], 'this question has a key already. If both are right, write "A/C".'
        )


def with_key_file(responses: ResponseRows, key: KeyFile, table: Table, log: ReadingLog) -> ResponseRows:
    """Return the rows with the file's keys in place of their own, for the questions still to be marked."""
    waiting = np.asarray(_unmarked(responses).any(axis=0))
    if not waiting.any():
        log.notice(table, NoticeKind.KEY_FILE_UNUSED, values=(key.title,))
        return responses
    names = [question_key(question.name) for question in responses.questions]
    listed = {name for answers in key.answers.values() for name in answers}
    if not listed & {*names} and listed == {str(at + 1) for at in range(len(names))}:
        log.notice(table, NoticeKind.KEY_PAIRED_BY_PLACE, values=(key.title,))
        names = [str(at + 1) for at in range(len(names))]
    keys = {own.form: own for own in responses.keys}
    for form, answers in key.answers.items():
        pairs = zip(names, responses.key(form), waiting, strict=True)
        keys[form] = AnswerKey(
            form, tuple(answers.get(name, own) if waits else own for name, own, waits in pairs)
        )
    questions = tuple(
        replace(question, points=key.points.get(name, question.points)) if waits else question
        for question, name, waits in zip(responses.questions, names, waiting, strict=True)
    )
    return replace(responses, keys=tuple(keys.values()), questions=questions)


def marked(responses: ResponseRows, labels: Sequence[str], table: Table, log: ReadingLog) -> ResponseRows:
    """Return the rows with a score for every answer, and a key under each form's own name."""
    if responses.chosen is None:
        return responses
    waiting, forms = _unmarked(responses), np.array(responses.students.forms, object)
    folded = np.array([compared(label) for label in labels], object)
    # The key "A" also accepts the option as a form words it: "A) 12".
    letters = np.array([label[0] if _LETTERED_OPTION.match(label) else "" for label in folded], object)
    keys, keyless = [], {}
    for form in dict.fromkeys(responses.students.forms):
        answers = [own or common for own, common in zip(responses.key(form), responses.key(""), strict=True)]
        on_form = forms == form
        for at in np.flatnonzero(waiting[on_form].any(axis=0)).tolist():
            rows = on_form & waiting[:, at]
            accepted, chosen = [compared(label) for label in answers[at]], responses.chosen[rows, at]
            right = (np.isin(folded, accepted) | np.isin(letters, accepted))[chosen]
            responses.scores[rows, at] = right
            if not accepted:
                keyless[responses.questions[at].name] = form
            # The analysis of wrong answers knows a right one by the key's spellings.
            spelt = {label.casefold() for label in answers[at]}
            answers[at] += tuple(
                labels[c] for c in np.unique(chosen[right]) if labels[c].casefold() not in spelt
            )
        keys.append(AnswerKey(form, tuple(answers)))
    if not keyless and waiting.any() and not responses.scores[waiting].any():
        _refuse_another_kind(
            keys, [labels[code] for code in np.unique(responses.chosen[waiting])], table, log
        )
    if keyless:
        which = f' on form "{form}"' if (form := next(iter(keyless.values()))) else ""
        log.refuse(
            table,
            f"{table.grid.title} has answers with no key{which}: {quoted(keyless)}. Add a row named "
            '"KEY", or give a file with the columns "Question" and "Answer".',
            (Remedy.KEY_FILE,),
        )
    return replace(responses, keys=tuple(key for key in keys if any(key.answers)))


def _refuse_another_kind(keys: list[AnswerKey], given: list[str], table: Table, log: ReadingLog) -> None:
    """Record a fault if only one of the key and the answers is letters, so that none could be right."""
    accepted = [label for key in keys for answers in key.answers for label in answers]
    if mostly(is_letters, [*map(compared, accepted)]) != mostly(is_letters, [*map(compared, given)]):
        log.refuse(
            table,
            f"{table.grid.title} has answers such as {quoted(given[:1])}, and the key has "
            f"{quoted(accepted[:1])}, so none is right. Write the key as the answers are written.",
        )


def _unmarked(responses: ResponseRows) -> np.ndarray:
    """Return which cells hold an answer that has no score yet: (rows, questions)."""
    if responses.chosen is None:
        return np.zeros(responses.scores.shape, bool)
    return np.asarray((responses.chosen >= 0) & (responses.gaps == Gap.NONE) & np.isnan(responses.scores))
