"""A test with a flipped key, a wrong tag and a reversed arrow."""

import pandas as pd

from benchmarks.findings import trials


def faulty_project():
    """Return the test, and the subject of each kind of fault."""
    test, planted = next(trials("dina", 600, True, 1))
    return test, dict(planted)


def frames(test):
    responses, qmatrix = test.inputs()
    students = pd.Index([f"S{number}" for number in responses.students.ids], name="student")
    return (
        pd.DataFrame(responses.scores.astype(int), students, responses.question_names),
        pd.DataFrame(qmatrix.needs.astype(int), pd.Index(qmatrix.questions, name="item"), qmatrix.skills),
    )
