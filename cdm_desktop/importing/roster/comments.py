"""Teachers' comments from a spreadsheet. Its students are matched as a roster's are."""

import re
from pathlib import Path

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.students.identification import rows_meant
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.roster.list_sheet import COMMENT
from cdm_desktop.importing.roster.reader import read_roster
from cdm_desktop.importing.vocabulary.headings import keyword


def read_comments(path: Path, test: AssessmentView, task: Task | None = None) -> dict[StudentKey, str]:
    """Return the comments by student. An empty cell says nothing, and one for nobody refuses the file."""
    listing = read_roster(path, task)
    columns = [each for each in listing.further if re.search(COMMENT, keyword(each.heading))]
    if len(columns) != 1:
        raise InputError(
            f'{path.name} needs one filled column headed "Comment", beside "Student ID" or "Name", '
            f"and has {len(columns) or 'none'}. Change its headings."
        )
    rows, texts = rows_meant(test, listing.students), columns[0].values
    written = {at: int(rows[at]) for at, text in enumerate(texts) if text}
    if lost := [listing.students.called(at) for at, row in written.items() if row == NOBODY]:
        raise InputError(
            f"{path.name}: it is not clear which student is meant by {quoted(lost)}. "
            "Give each the ID and name that the results show, on one row."
        )
    return {test.assessment.enrolment.key(row): texts[at] for at, row in written.items()}
