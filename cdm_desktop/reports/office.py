"""What the office's workbook says."""

from collections.abc import Mapping, Sequence

import numpy as np

from cdm_desktop import __version__
from cdm_desktop.analysis.cautions import assessment_cautions
from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.comparisons import DISTRICT
from cdm_desktop.analysis.findings.dismissal import open_findings, open_wrong_keys
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.fit import UNSETTLED, fit_figures
from cdm_desktop.analysis.overview import overview_sentences
from cdm_desktop.analysis.questions import QuestionResult, has_errors
from cdm_desktop.analysis.skills import SkillResult, skill_results
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted
from cdm_desktop.reports import tables
from cdm_desktop.reports.classes import ADVICE_COLUMNS, advice_rows, class_advice
from cdm_desktop.reports.cohort import NO_SCHOOL, Cohort
from cdm_desktop.reports.notices import sentences_of
from cdm_desktop.reports.progress import progress_sheets
from cdm_desktop.reports.sheets import Book, Column, Kind, Sheet, Value
from cdm_desktop.reports.students import MOST_STUDENTS, student_sheets


def office_book(
    test: AssessmentView,
    questions: Sequence[QuestionResult],
    findings: Sequence[Finding],
    quality: Sequence[Sheet],
    saved_as: Mapping[str, str],
) -> tuple[Book, list[str]]:
    """Return the workbook, and the CSV files that stand in for sheets too large for Excel.

    `saved_as` gives the name on disk of each such file.
    """
    cohort = Cohort(test)
    skills = skill_results(test, cohort.judged)
    students, left_out = student_sheets(cohort, np.arange(len(cohort.responses.students)))
    pointers = [
        f'The sheet "{title}" would be too large. Its figures are in {saved_as[file]}.'
        for title, file in left_out.items()
    ]
    if pending := open_findings(test, findings):
        pointers.append(
            f'Before these results go out, see {counted(len(pending), "open finding")} on "Findings".'
        )
        pointers += [finding.text for finding in open_wrong_keys(test, findings)]
    sentences = [cohort.title, *overview_sentences(test, skills), *pointers, *assessment_cautions(test)]
    if not test.current_diagnosis().converged:
        sentences.append(UNSETTLED)
    if len(cohort.responses.students) > MOST_STUDENTS:
        sentences.append("With so many students, the reteach groups are only in the class reports.")
    sheets = [
        tables.summary_sheet(test.project.criteria, skills, sentences),
        *students,
        *([_schools(cohort, skills)] if len(cohort.schools) > 1 else []),
        *class_sheets(cohort, cohort.all_classes),
        *tables.comparison_sheets(cohort, DISTRICT),
        _questions(test, questions),
        tables.skills_sheet(test, skills),
        *quality,
        _how_it_was_made(test),
    ]
    return cohort.book(sheets, test.project.letterhead.school), sorted(set(left_out.values()))


def district_row(cohort: Cohort, skills: Sequence[SkillResult]) -> list[Value]:
    everyone, present = np.arange(len(cohort.responses.students)), ~cohort.responses.absent
    correct = float(np.nansum(cohort.totals.correct) / present.sum())
    secure = np.array([skill.share(State.SECURE) for skill in skills])
    whole = ClassResult("", "", everyone, int(present.sum()), correct, secure)
    return ["Whole district", *tables.participation(whole)]


def class_sheets(cohort: Cohort, classes: Sequence[ClassResult]) -> list[Sheet]:
    """Return sheets of these classes side by side and, unless they have too many students, their groups.

    After a retest, sheets of their progress follow.
    """
    seats = [(each.school, cohort.class_name(each)) for each in classes]
    figures = [[*seat, *tables.participation(each)] for seat, each in zip(seats, classes, strict=True)]
    sheets = [tables.side_by_side(cohort.test, "Classes", ["School", "Class"], figures)]
    if sum(each.students for each in classes) <= MOST_STUDENTS:
        rows: list[list[Value]] = [
            [*seat, advice.heading, *row]
            for seat, each in zip(seats, classes, strict=True)
            for advice in class_advice(cohort, each)
            for row in advice_rows(advice)
        ]
        columns = [Column("School"), Column("Class"), Column("Step"), *ADVICE_COLUMNS]
        sheets.append(Sheet("Reteach groups", columns, rows, 2))
    return [sheet.without_empty("School") for sheet in sheets] + progress_sheets(cohort, classes)


def _schools(cohort: Cohort, skills: Sequence[SkillResult]) -> Sheet:
    rows = [[each.school or NO_SCHOOL, *tables.participation(each)] for each in cohort.schools]
    return tables.side_by_side(cohort.test, "Schools", ["School"], [*rows, district_row(cohort, skills)])


def _questions(test: AssessmentView, results: Sequence[QuestionResult]) -> Sheet:
    whose = ", at average ability" if test.current_diagnosis().model.ability else ""
    columns = [
        *(Column("Question"), Column("Skills", Kind.PROSE)),
        *(Column("Points", Kind.NUMBER), Column("Answered", Kind.NUMBER), Column("Right", Kind.SHARE)),
        Column(f"Guess: right with none of its skills{whose}", Kind.SHARE),
        Column(f"Slip: wrong with all of its skills{whose}", Kind.SHARE),
    ]
    if has_errors(test.current_diagnosis()):
        columns += [Column(f"Standard error of {chance}", Kind.ERROR) for chance in ("guess", "slip")]
    rows: list[list[Value]] = [
        [
            each.name,
            ", ".join(each.skills),
            question.points,
            each.answered,
            each.share_right,
            each.guess,
            each.slip,
            each.guess_se,
            each.slip_se,
        ]
        for each, question in zip(results, test.inputs()[0].questions, strict=True)
    ]
    return Sheet("Questions", columns, [row[: len(columns)] for row in rows])


def _how_it_was_made(test: AssessmentView) -> Sheet:
    diagnosis = test.current_diagnosis()
    responses, qmatrix = test.inputs()
    rows: list[tuple[Value, Value]] = [
        ("Date", test.assessment.date.isoformat()),
        *(("Responses", source) for source in responses.sources),
        ("Q-matrix", qmatrix.source),
        ("Prerequisites", counted(len(test.prerequisites.arrows), "arrow")),
        *(("Reading", notice) for notice in sentences_of(test)),
        ("Method", diagnosis.method.title),
        *tables.model_rows(test),
        ("Seed", diagnosis.method.seed),
        *fit_figures(diagnosis).items(),
        ("Converged", "Yes" if diagnosis.converged else f"No. {UNSETTLED}"),
        *tables.legend_rows(test),
        ("Program", f"CDM Desktop {__version__}"),
    ]
    return tables.making_sheet(rows)
