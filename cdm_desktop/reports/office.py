"""What the office's workbook says."""

from collections.abc import Mapping, Sequence

import numpy as np

from cdm_desktop import __version__
from cdm_desktop.analysis.cautions import project_cautions
from cdm_desktop.analysis.classes import class_results
from cdm_desktop.analysis.findings.dismissal import open_findings, open_wrong_keys
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.fit import UNSETTLED, fit_figures
from cdm_desktop.analysis.overview import overview_sentences
from cdm_desktop.analysis.questions import QuestionResult, has_errors
from cdm_desktop.analysis.skills import SkillResult, skill_results
from cdm_desktop.analysis.states import State, Verdicts, verdicts
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.project import Project
from cdm_desktop.reports.sheets import Column, Kind, Sheet, Value
from cdm_desktop.reports.students import student_sheets

_ASSESSED = (State.SECURE, State.NOT_SURE, State.NEEDS_PRACTICE)


def office_sheets(
    project: Project,
    questions: Sequence[QuestionResult],
    findings: Sequence[Finding],
    quality: Sequence[Sheet],
    saved_as: Mapping[str, str],
) -> tuple[list[Sheet], list[str]]:
    """The sheets, and the CSV files that stand in for any too large. `saved_as` names those on disk."""
    judged = verdicts(project)
    skills = skill_results(project, judged)
    students, left_out = student_sheets(project, judged)
    pointers = [
        f'The sheet "{title}" would be too large. Its figures are in {saved_as[file]}.'
        for title, file in left_out.items()
    ]
    if pending := open_findings(project, findings):
        pointers.append(
            f'Before these results go out, see {counted(len(pending), "open finding")} on "Findings".'
        )
        pointers += [finding.text for finding in open_wrong_keys(project, findings)]
    sheets = [
        _summary(project, skills, pointers),
        *students,
        _classes(project, judged),
        _questions(project, questions),
        _skills(project, skills),
        *quality,
        _making(project),
    ]
    return sheets, sorted(set(left_out.values()))


def _summary(project: Project, skills: Sequence[SkillResult], left_out: Sequence[str]) -> Sheet:
    sentences = [project.sitting.title or "Skills report", *overview_sentences(project, skills), *left_out]
    sentences += project_cautions(project)
    if not project.current_diagnosis().converged:
        sentences.append(UNSETTLED)
    columns = [
        Column("Skill"),
        *(Column(project.criteria.words[state], Kind.SHARE) for state in _ASSESSED),
        Column("Students assessed", Kind.NUMBER),
    ]
    rows: list[list[Value]] = [[s.name, *map(s.share, _ASSESSED), s.assessed] for s in skills]
    return Sheet("Summary", columns, rows, len(rows), 0, sentences, "Students by skill", _ASSESSED)


def _classes(project: Project, judged: Verdicts) -> Sheet:
    results = class_results(project.inputs()[0], judged)
    first = 0 if any(result.school for result in results) else 1
    columns = [
        *(
            Column("School"),
            Column("Class"),
            Column("Students", Kind.NUMBER),
            Column("Took part", Kind.NUMBER),
        ),
        *(Column(f"{name}: secure", Kind.SHARE) for name in project.skill_names),
    ]
    whole: list[list[Value]] = [
        [each.school, each.name or "No class given", each.students, each.took_part, *each.secure.tolist()]
        for each in results
    ]
    rows = [row[first:] for row in whole]
    return Sheet("Classes", columns[first:], rows, len(results), frozen_columns=2 - first)


def _questions(project: Project, results: Sequence[QuestionResult]) -> Sheet:
    columns = [
        *(Column("Question"), Column("Skills", Kind.PROSE)),
        *(Column("Points", Kind.NUMBER), Column("Answered", Kind.NUMBER), Column("Right", Kind.SHARE)),
        Column("Guess: right with none of its skills", Kind.SHARE),
        Column("Slip: wrong with all of its skills", Kind.SHARE),
    ]
    if has_errors(project.current_diagnosis()):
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
        for each, question in zip(results, project.inputs()[0].questions, strict=True)
    ]
    return Sheet("Questions", columns, [row[: len(columns)] for row in rows], len(rows))


def _skills(project: Project, results: Sequence[SkillResult]) -> Sheet:
    columns = [
        *(Column("Skill"), Column("Description", Kind.PROSE), Column("Prerequisites", Kind.PROSE)),
        *(Column("Questions", Kind.NUMBER), Column("Mean probability of mastery", Kind.PROBABILITY)),
        *(Column(project.criteria.words[state], Kind.NUMBER) for state in State),
    ]
    names = project.skill_names
    before = [
        ", ".join(names[k] for k in np.flatnonzero(row)) for row in project.prerequisites.parents(names)
    ]
    rows: list[list[Value]] = [
        [skill.name, skill.description, needs, result.questions, result.mastery, *result.students.values()]
        for skill, needs, result in zip(project.skills, before, results, strict=True)
    ]
    return Sheet("Skills", columns, rows, len(rows))


def _making(project: Project) -> Sheet:
    diagnosis = project.current_diagnosis()
    responses, qmatrix = project.inputs()
    rows: list[tuple[Value, Value]] = [
        ("Date", project.sitting.date.isoformat()),
        *(("Responses", source) for source in responses.sources),
        ("Q-matrix", qmatrix.source),
        ("Prerequisites", counted(len(project.prerequisites.arrows), "arrow")),
        *(("Reading", notice) for notice in responses.notices),
        ("Method", diagnosis.method.title),
        ("Seed", diagnosis.method.seed),
        *fit_figures(diagnosis).items(),
        ("Converged", "Yes" if diagnosis.converged else f"No. {UNSETTLED}"),
        *((project.criteria.words[state], state.meaning(project.criteria)) for state in State),
        ("Program", f"CDM Desktop {__version__}"),
    ]
    return Sheet("How it was made", [Column("About"), Column("Detail", Kind.PROSE)], rows, len(rows))
