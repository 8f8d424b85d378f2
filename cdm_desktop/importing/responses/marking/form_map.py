"""The map of forms: each question's printed number on each form."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.vocabulary.cell_values import holds_nothing
from cdm_desktop.importing.vocabulary.headings import form_name, question_key


@dataclass(frozen=True)
class FormMap:
    title: str
    questions: tuple[Question, ...]
    """The questions, with their names and places only."""

    @property
    def forms(self) -> set[str]:
        return {form for question in self.questions for form, _ in question.places}

    def reorders(self, forms: Collection[str]) -> bool:
        """Return whether any of these forms would be misread without the map."""
        return any(misplaced(Question(each.name), each, forms) for each in self.questions)


def kept_map(questions: Sequence[Question]) -> FormMap | None:
    """Return the map of forms that these questions were read by, if any."""
    placed = tuple(Question(each.name, places=each.places) for each in questions if each.places)
    return FormMap("the map of forms that was given before", placed) if placed else None


def misplaced(own: Question, known: Question, forms: Collection[str]) -> bool:
    """Return whether `own` was read from another place than `known` has on one of these forms."""
    read_from = {form: str(place) for form, place in own.places}
    return any(
        read_from.get(form, question_key(own.name)) != str(place)
        for form, place in known.places
        if form in forms
    )


def with_places_of(question: Question, other: Question) -> Question:
    """Return the question with its places on the forms that only `other` knows of added."""
    return replace(question, places=tuple(sorted((dict(other.places) | dict(question.places)).items())))


def read_form_map(path: Path) -> FormMap:
    grid = read_grids(path)[0]
    first, *columns = grid.filled_columns
    if not columns or not len(grid.body_rows):
        raise InputError(
            f'{grid.title} is no map of forms. Give it a "Question" column, and one for each form.'
        )
    questions = grid.names(((row, first) for row in grid.body_rows), "question")
    places: dict[str, list[int]] = {}
    for name, column in zip(
        grid.names(((grid.header_row, at) for at in columns), "form"), columns, strict=True
    ):
        numbers = places[form_name(name)] = []
        for row in grid.body_rows:
            text = "0" if holds_nothing(grid.cells[row, column]) else question_key(grid.cells[row, column])
            if not text.isdecimal() or len(text) > 6:
                raise grid.refusal(row, column, "this is no place. Type the question's number on this form.")
            if int(text) and int(text) in numbers:
                raise grid.refusal(row, column, f"two questions have place {text} on this form. Correct one.")
            numbers.append(int(text))
    placed = (
        Question(name, places=tuple((form, places[form][at]) for form in sorted(places)))
        for at, name in enumerate(questions)
    )
    return FormMap(grid.title, tuple(placed))
