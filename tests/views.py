"""Short ways for the tests to reach a project's students by row, and its assessments by number."""

from dataclasses import replace

from cdm_desktop.domain.edits.class_list_edits import redated
from cdm_desktop.domain.edits.removal import remove_student
from cdm_desktop.domain.edits.student_edits import with_comments


def key_of(test, row):
    return test.assessment.enrolment.key(row)


def nth(test, number):
    """Return the project's assessment with this number, counting from 0 in the order of adding."""
    return test.at(list(test.project.assessments)[number])


def commented(test, by_row):
    return with_comments(test, {key_of(test, row): text for row, text in by_row.items()})


def configured(test, **fields):
    """Return the test in a project with these fields replaced, such as its criteria or letterhead."""
    return test.within(replace(test.project, **fields))


def dated(test, date):
    return test.within(redated(test.project, {test.key: date}))


def without_row(test, row):
    return test.within(remove_student(test.project, key_of(test, row)))


def rows_elsewhere(test, row):
    """Return this student's row in each other assessment that has them, by the assessment's number."""
    student = key_of(test, row)
    return {
        number: each.enrolment.row(student)
        for number, each in enumerate(test.project.assessments.values())
        if each.key != test.key and student in each.enrolment
    }
