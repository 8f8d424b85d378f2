"""What a teacher's report says, and its workbook. It holds nothing of any other class."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.evidence import HELD_BACK, doubt_reasons, printed_marks
from cdm_desktop.analysis.mistakes import Mistake, common_mistakes
from cdm_desktop.analysis.next_steps import NO_STEP
from cdm_desktop.analysis.participation import absence_sentence, absences
from cdm_desktop.analysis.progress import history
from cdm_desktop.analysis.skills import SkillResult, skills_among
from cdm_desktop.analysis.states import ByTeacher, State
from cdm_desktop.analysis.teaching import Group, TeachingPlan, by_open_skill
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.task import Task
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.progress import ClassProgress, class_progress, progress_sheets
from cdm_desktop.reports.sheets import Book, Column, Kind, Sheet, Value
from cdm_desktop.reports.students import SUMS, adjustment_sheets, named_sheet, student_sums
from cdm_desktop.reports.tables import summary_sheet
from cdm_desktop.reports.workbook import write_book

ADVICE_COLUMNS = (Column("Skill"), Column("Students", Kind.NUMBER), Column("Who", Kind.PROSE))
MOST_LISTED = 40
"""More names than a class has would overflow a cell, so the list goes on in further rows."""


@dataclass(frozen=True)
class Pupil:
    id: str
    label: str
    """The name, with the ID where a classmate shares it."""
    name: str
    note: str
    """The student's status, "Unfinished", or nothing."""
    points: float
    out_of: float
    correct: float
    states: tuple[State, ...]
    overridden: tuple[bool, ...]

    @property
    def cells(self) -> list[Value]:
        return [ByTeacher(s) if own else s for s, own in zip(self.states, self.overridden, strict=True)]


@dataclass(frozen=True)
class Advice:
    heading: str
    explanation: str
    """What the lists are for or, where there are none, why."""
    lists: tuple[tuple[str, tuple[str, ...]], ...]
    """Pairs of a skill's name, which may be empty, and its students' names."""


@dataclass(frozen=True)
class ClassReport:
    school: str
    name: str
    test: str
    date: str
    letterhead: Letterhead
    criteria: Criteria
    sentences: tuple[str, ...]
    skills: tuple[SkillResult, ...]
    students: tuple[Pupil, ...]
    advice: tuple[Advice, ...]
    mistakes: tuple[Mistake, ...]
    progress: ClassProgress | None
    sheets: tuple[Sheet, ...]
    """The sheets that only the workbook has: doubts, progress in full, teachers' reasons and statuses."""

    @property
    def title(self) -> str:
        return f"Class report: {self.name}"

    @property
    def about(self) -> str:
        return " · ".join(filter(None, (self.school or self.letterhead.school, self.test, self.date)))


def class_report(cohort: Cohort, result: ClassResult) -> ClassReport:
    test, responses, rows = cohort.test, cohort.responses, cohort.in_name_order(result.rows)
    named, labels, away = tuple(State), cohort.labels(rows), absences(test, rows)
    students = tuple(
        Pupil(
            responses.students.ids[row],
            labels[row],
            responses.students.names[row],
            away[row].value if row in away else "Unfinished" if responses.unfinished[row] else "",
            points,
            out_of,
            correct,
            tuple(named[state] for state in cohort.judged.states[row].tolist()),
            tuple(cohort.judged.overridden[row].tolist()),
        )
        for row, (points, out_of, correct) in zip(
            rows.tolist(), student_sums(cohort, rows).tolist(), strict=True
        )
    )
    advice = class_advice(cohort, result)
    sentences = [f"{result.took_part:,} of {counted(result.students, 'student')} took part."]
    if result.took_part:
        sentences[0] += f" On average they earned {result.correct:.0%} of the marks."
    if away:
        sentences[0] += f" Of the others, {absence_sentence(test, rows, more='')}"
    if advice[0].lists:
        sentences.append(f"Teach again: {quoted(skill for skill, _ in advice[0].lists)}.")
    return ClassReport(
        result.school,
        cohort.class_name(result),
        cohort.title,
        test.assessment.date.isoformat(),
        test.project.letterhead,
        test.project.criteria,
        tuple(sentences),
        tuple(skills_among(cohort.qmatrix, cohort.judged.states[rows], cohort.mastery[rows])),
        students,
        advice,
        tuple(common_mistakes(responses, rows)),
        class_progress(cohort, result),
        (*_doubt_sheets(cohort, rows), *progress_sheets(cohort, [result]), *adjustment_sheets(test, rows)),
    )


def class_advice(cohort: Cohort, result: ClassResult) -> tuple[Advice, ...]:
    plan, skills = cohort.plan(result), cohort.test.skill_names
    labels, moving_on = (
        cohort.labels(result.rows),
        by_open_skill(history(cohort.test), cohort.steps, plan.moving_on),
    )
    shown = "These students showed every skill that they were assessed on, or earned full marks."
    if any(group.skill != NO_STEP for group in moving_on):
        shown += " A skill beside their names comes next, since it needed practice in an earlier test."

    def advice(heading: str, groups: Sequence[Group], purpose: str, otherwise: str) -> Advice:
        lists = tuple(
            (
                skills[group.skill] if group.skill != NO_STEP else "",
                tuple(labels[row] for row in cohort.in_name_order(group.students).tolist()),
            )
            for group in groups
        )
        return Advice(heading, purpose if lists else otherwise, lists)

    return (
        advice(
            "Teach again",
            plan.reteach,
            "A quarter of the class or more need practice in these. Prerequisites come first.",
            "No skill needs teaching again to the whole class.",
        ),
        advice(
            "Small groups",
            plan.groups,
            "Each student who needs practice is in the group of the first such skill to learn.",
            "No student needs a group.",
        ),
        advice(
            "Ready to move on",
            moving_on,
            shown,
            "No student has shown every skill yet.",
        ),
        _follow_up(cohort, plan, labels),
    )


def _follow_up(cohort: Cohort, plan: TeachingPlan, labels: Mapping[int, str]) -> Advice:
    """Return those to follow up and all whom another skill held back, by skill, each with the reason."""
    test, rows = cohort.test, cohort.in_name_order(plan.result.rows)
    reasons, names = doubt_reasons(test, cohort.judged, rows), defaultdict(list)
    planned = {(row, group.skill) for group in plan.follow_up for row in group.students.tolist()}
    for (row, skill), reason in reasons.items():
        if (row, skill) in planned or reason.startswith(HELD_BACK):
            names[cohort.steps.depth.item(skill), skill].append(f"{labels[row]} ({reason})")
    lists = tuple((test.skill_names[skill], tuple(own)) for (_, skill), own in sorted(names.items()))
    unsure = test.project.criteria.words[State.NOT_SURE]
    if not lists:
        return Advice("Follow up", f'The test left no student at "{unsure}".', ())
    purpose = f'A few more questions on these skills would help to settle who is left at "{unsure}".'
    if any(reason.startswith(HELD_BACK) for reason in reasons.values()):
        purpose += " Those held back seem to have the skill, but missed questions that also need another."
    return Advice("Follow up", purpose, lists)


def _doubt_sheets(cohort: Cohort, rows: Integers) -> list[Sheet]:
    """Return a sheet of each "Not sure yet" with its reason and marks, if there is any."""
    test, judged = cohort.test, cohort.judged
    earned, out_of = printed_marks(judged.earned[rows], judged.out_of[rows], test.project.criteria)
    place = {row: at for at, row in enumerate(rows.tolist())}
    lines = [
        (row, (test.skill_names[k], earned.item(place[row], k), out_of.item(place[row], k), reason))
        for (row, k), reason in doubt_reasons(test, judged, rows).items()
    ]
    columns = [
        Column("Skill"),
        Column("Marks", Kind.NUMBER),
        Column("Out of", Kind.NUMBER),
        Column("Reason", Kind.PROSE),
    ]
    return [named_sheet(test, "In doubt", columns, lines)] if lines else []


def advice_rows(advice: Advice) -> Iterator[list[Value]]:
    """Yield rows of a skill, how many students are listed, and their names."""
    for skill, names in advice.lists:
        for start in range(0, len(names), MOST_LISTED):
            part = names[start : start + MOST_LISTED]
            yield [skill, len(part), "; ".join(part)]


def write_class_workbook(report: ClassReport, path: Path, task: Task | None = None) -> None:
    sentences = [report.title, report.about, *report.sentences]
    sheets = [summary_sheet(report.criteria, report.skills, sentences), _grid(report), _next_steps(report)]
    sheets += [_mistakes(report.mistakes)] if report.mistakes else []
    sheets += report.sheets
    write_book(Book(tuple(sheets), report.letterhead.paper, f"{report.title} · {report.about}"), path, task)


def _grid(report: ClassReport) -> Sheet:
    skills = (Column(skill.name, Kind.STATE) for skill in report.skills)
    columns = [Column("Student"), Column("Name"), *SUMS, *skills, Column("Note")]
    rows: list[list[Value]] = [
        [each.id, each.name, each.points, each.out_of, each.correct, *each.cells, each.note]
        for each in report.students
    ]
    return Sheet("Students", columns, rows, 2, criteria=report.criteria).without_empty("Name", "Note")


def _next_steps(report: ClassReport) -> Sheet:
    rows: list[list[Value]] = []
    for advice in report.advice:
        nobody: list[Value] = [None] * len(ADVICE_COLUMNS)
        for at, row in enumerate([*advice_rows(advice)] or [nobody]):
            rows.append([advice.heading, *row, None if at else advice.explanation])
    return Sheet("Next steps", [Column("Step"), *ADVICE_COLUMNS, Column("Why")], rows)


def _mistakes(mistakes: Sequence[Mistake]) -> Sheet:
    columns = [
        *(Column("Question", Kind.PROSE), Column("Form")),
        *(Column("Commonest wrong answer", Kind.PROSE), Column("Right answer", Kind.PROSE)),
        *(Column("Students who gave it", Kind.NUMBER), Column("Students who answered", Kind.NUMBER)),
    ]
    rows: list[list[Value]] = [
        [each.question, each.form, each.answer, " or ".join(each.key), each.students, each.answered]
        for each in mistakes
    ]
    return Sheet("Wrong answers", columns, rows).without_empty("Form", "Right answer")
