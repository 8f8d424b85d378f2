"""The sheets of teachers' judgements and of students' statuses."""

from cdm_desktop.analysis.states import ByTeacher, State
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.project import Project
from cdm_desktop.reports.sheets import Column, Kind, Sheet, Value


def adjustment_sheets(project: Project, rows: Integers) -> list[Sheet]:
    """For these students, and only where there is something to list."""
    students, wanted = project.inputs()[0].students, set(rows.tolist())

    def who(row: int) -> list[Value]:
        return [students.ids[row], students.names[row], students.schools[row], students.classes[row]]

    def sheet(title: str, columns: list[Column], lines: list[list[Value]]) -> Sheet:
        columns = [*map(Column, ("Student", "Name", "School", "Class")), *columns]
        whole = Sheet(title, columns, lines, len(lines), criteria=project.criteria)
        return whole.without_empty("Name", "School", "Class")

    judgements = [
        [*who(row), each.skill, ByTeacher(State(each.state)), each.reason]
        for (row, _), each in sorted(project.overrides.items())
        if row in wanted
    ]
    statuses = [
        [*who(row), each.kind.value, each.note]
        for row, each in sorted(project.statuses.items())
        if row in wanted
    ]
    judged = [Column("Skill"), Column("State", Kind.STATE), Column("Reason", Kind.PROSE)]
    sheets = (
        sheet("Teachers' judgements", judged, judgements),
        sheet("Statuses", [Column("Status"), Column("Note", Kind.PROSE)], statuses),
    )
    return [each for each in sheets if each.length]
