"""The Q-matrix and the skills' words, written so that they read back."""

from pathlib import Path

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.reports.sheets import Book, Column, Kind, Sheet, Value
from cdm_desktop.reports.workbook import write_book
from cdm_desktop.storage.drafts import replacing


def export_qmatrix(project: Project, path: Path, task: Task | None = None) -> None:
    if not project.ticks.needs.size:
        raise InputError("There is no Q-matrix to export yet. Open the responses and add the skills first.")
    with replacing(Path(path)) as (draft,):
        write_book(Book([_ticks(project), glossary(project)]), draft, task)


def glossary(project: Project) -> Sheet:
    languages = list(dict.fromkeys(["", *(each.language for s in project.skills for each in s.translations)]))
    columns = [
        Column(f"{heading} ({language})" if language else heading, Kind.PROSE)
        for language in languages
        for heading in ("Description", "Try at home")
    ]
    rows = [
        [skill.name, *(text for w in map(skill.wording, languages) for text in (w.description, w.at_home))]
        for skill in project.skills
    ]
    return Sheet("Skills", [Column("Skill"), *columns], rows)


def _ticks(project: Project) -> Sheet:
    """A question that is left out and has no skill gets no row, since an empty row is a fault in a file."""
    ticks, texts = project.ticks, project.question_texts
    ticks = ticks.without(set(ticks.untagged).intersection(project.sitting.marking.left_out))
    columns = [Column("Question"), *[Column("Question text")] * bool(texts)]
    rows: list[list[Value]] = [
        [name, *[texts.get(name, "")] * bool(texts), *(1 if needed else None for needed in needs.tolist())]
        for name, needs in zip(ticks.questions, ticks.needs, strict=True)
    ]
    return Sheet("Q-matrix", columns + [Column(s, Kind.NUMBER) for s in ticks.skills], rows)
