"""The Q-matrix and the skills' words, written so that they read back."""

from pathlib import Path

from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.reports.sheets import Book, Column, Kind, Sheet, Value
from cdm_desktop.reports.workbook import write_book
from cdm_desktop.storage.drafts import replacing


def export_qmatrix(test: AssessmentView, path: Path, task: Task | None = None) -> None:
    if not test.ticks.needs.size:
        raise InputError("There is no Q-matrix to export yet. Open the responses and add the skills first.")
    with replacing(Path(path)) as (draft,):
        write_book(Book([_ticks(test), glossary(test)]), draft, task)


def glossary(test: AssessmentView) -> Sheet:
    languages = list(dict.fromkeys(["", *(each.language for s in test.skills for each in s.translations)]))
    columns = [
        Column(f"{heading} ({language})" if language else heading, Kind.PROSE)
        for language in languages
        for heading in ("Description", "Try at home")
    ]
    rows = [
        [skill.name, *(text for w in map(skill.wording, languages) for text in (w.description, w.at_home))]
        for skill in test.skills
    ]
    return Sheet("Skills", [Column("Skill"), *columns], rows)


def _ticks(test: AssessmentView) -> Sheet:
    """Return the Q-matrix's sheet. A left-out question with no skill gets no row, which would be a fault."""
    ticks, texts = test.ticks, test.question_texts
    ticks = ticks.without(set(ticks.untagged).intersection(wanted_marking(test.assessment).left_out))
    columns = [Column("Question"), *[Column("Question text")] * bool(texts)]
    rows: list[list[Value]] = [
        [name, *[texts.get(name, "")] * bool(texts), *(1 if needed else None for needed in needs.tolist())]
        for name, needs in zip(ticks.questions, ticks.needs, strict=True)
    ]
    return Sheet("Q-matrix", columns + [Column(s, Kind.NUMBER) for s in ticks.skills], rows)
