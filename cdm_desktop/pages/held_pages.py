"""The pages that must wait, because no installed font has some of their letters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.domain.errors import briefly, counted, listed
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.students.enrolment import family_languages
from cdm_desktop.domain.task import Task
from cdm_desktop.pages.fonts import advice_on, lacking_by_script
from cdm_desktop.pages.lettering import lacking
from cdm_desktop.pages.report_pages import ReportPages
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.family import family_reports
from cdm_desktop.reports.order import Order
from cdm_desktop.reports.wording import language_named, languages

MOST_NAMED = 40


@dataclass(frozen=True)
class HeldPages:
    families: frozenset[int] = frozenset()
    """The rows of the children whose pages wait."""
    classes: frozenset[ClassResult] = frozenset()
    """The classes whose pages wait. Their workbooks need no font here."""
    sentences: tuple[str, ...] = ()
    """For each script: whose pages wait, and which font they need."""

    @property
    def summary(self) -> str:
        """Return one line that counts the pages, or an empty text if none waits."""
        counts = (("family page", len(self.families)), ("class page", len(self.classes)))
        parts = [counted(count, kind) for kind, count in counts if count]
        return f"Held back {listed(parts)}, for lack of a font." if parts else ""


def held_pages(
    report_pages: ReportPages, order: Order, rows: Iterable[int], classes: Sequence[ClassResult], task: Task
) -> HeldPages:
    """Return which of these children's and classes' pages cannot be drawn on this computer."""
    test, cohort = report_pages.test, report_pages.cohort
    who = cohort.responses.students
    # Most pages are cleared by a look at their sources, which is far quicker than wording each of them.
    shared, columns = lacking(_shared_text(report_pages)), (who.ids, who.names, who.schools, who.classes)
    doubted = lacking("".join(map("".join, columns)))
    if not (shared or doubted):
        return HeldPages()

    def in_doubt(row: int) -> bool:
        return bool(shared) or any(not doubted.isdisjoint(column[row]) for column in columns)

    by_row, by_class = {}, {}
    for report in family_reports(test, filter(in_doubt, rows), order.language(test)):
        task.check()
        by_row[report.row] = lacking("".join(_texts(replace(report, letterhead=Letterhead()))))
    for group in classes:
        task.check()
        if any(map(in_doubt, group.rows.tolist())):
            names = "".join(cohort.labels(group.rows).values())
            by_class[group] = lacking(names) or report_pages.class_pages(group).lacking

    sentences = []
    for script, letters in lacking_by_script(set().union(*by_row.values(), *by_class.values())).items():
        children = [who.caption(row) for row, own in by_row.items() if own & letters]
        rooms = [_room(cohort, group, letters) for group, own in by_class.items() if own & letters]
        parts = (
            f"Held back {counted(len(names), kind)}: {briefly(names, MOST_NAMED)}."
            for kind, names in (("family page", children), ("class page", rooms))
            if names
        )
        sentences.append(" ".join([*parts, advice_on(script, letters)]))
    return HeldPages(
        frozenset(filter(by_row.get, by_row)), frozenset(filter(by_class.get, by_class)), tuple(sentences)
    )


def _room(cohort: Cohort, group: ClassResult, letters: set[str]) -> str:
    """Return the class's name, with the children whose names have these letters."""
    room = cohort.class_title(group)
    names = [name for name in cohort.labels(group.rows).values() if not letters.isdisjoint(name)]
    return f"{room} (which names {briefly(names)})" if names else room


def _shared_text(report_pages: ReportPages) -> str:
    """Return all that a page can print, apart from the students' own details."""
    test, responses = report_pages.test, report_pages.cohort.responses
    project = test.project
    known = languages(project.letterhead.wording_folder)
    spoken = [
        language_named(entry, known) for entry in {project.letterhead.language, *family_languages(test)}
    ]
    sources = (
        (project.skills, project.criteria, project.letterhead.school, project.letterhead.contact, spoken),
        [(each.title, each.subject) for each in project.assessments.values()],
        (test.assessment.adjustments, test.question_names, responses.labels, set(responses.students.forms)),
    )
    return "".join(_texts(sources))


def _texts(value: object) -> Iterator[str]:
    """Yield every text within a value."""
    if isinstance(value, str):
        yield value
    elif is_dataclass(value):
        yield from _texts([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, Mapping):
        yield from _texts(list(value.values()))
    elif isinstance(value, tuple | list | set):
        for part in value:
            yield from _texts(part)
