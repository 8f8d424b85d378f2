import re

import numpy as np
import pytest

from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.mapping.roles import Field, Role
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.stated_choices import stated_choices


@pytest.mark.parametrize(
    ("options", "choices"),
    [
        ({"sheet": (), "column": (), "absent": (), "attempt": None}, {}),
        ({"sheet": "5A, retest", "absent": ["X", 99]}, {"sheets": ("5A, retest",), "absent": ("X", "99")}),
        (
            {"column": ["1 + 1 = ?=answer", "B = First name"]},
            {"columns": {"1 + 1 = ?": Role.ANSWER, "B": Role.FIRST_NAME}},
        ),
        ({"column": {"Code": "id"}}, {"columns": {"Code": Role.ID}}),
        ({"fields": "id=52-60, form=3"}, {"fields": (Field(Role.FORM, 2, 3), Field(Role.ID, 51, 60))}),
        ({"maxima": "highest"}, {"maxima": "highest"}),
        ({"maxima": "2, 0.5"}, {"maxima": (2, 0.5)}),
        ({"maxima": 3}, {"maxima": (3,)}),
        ({"maxima": np.array([1, 4])}, {"maxima": (1, 4)}),
    ],
)
def test_options_state_their_choices(options, choices):
    assert stated_choices(**options) == Choices(**choices)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"totals": "skip"}, 'totals: "skip" is unknown. The choices are "ignore".'),
        ({"column": "Code"}, 'column: "Code" needs a heading and a role'),
        ({"column": "Code=pupil"}, '"pupil" is unknown. The choices are "id", '),
        ({"column": ["Code=id", "Code=name"]}, '"Code" has two roles'),
        ({"fields": "id=0-4"}, "counted from 1"),
        ({"fields": "id=9-4"}, '"id=9-4" needs a role with its first and last character'),
        ({"fields": "total=1-4"}, '"total" is unknown'),
        ({"fields": "id=1-4,answers=4-9"}, '"id=1-4" and "answers=4-9" overlap'),
        ({"maxima": "2,0"}, 'maxima: "0" is no number above 0'),
        ({"maxima": "nan"}, 'maxima: "nan"'),
        ({"maxima": "best"}, 'maxima: "best"'),
        ({"absent": " "}, "absent: a value is empty"),
    ],
)
def test_a_bad_value_is_refused_with_its_option(options, words):
    with pytest.raises(InputError, match=re.escape(words)):
        stated_choices(**options)
