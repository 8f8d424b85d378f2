"""The earlier attempt counts, however its date is written."""

import pytest

from cdm_desktop import InputError
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.vocabulary.dates import is_date

TABLE = 'ID,Date,Q1\n101,"{1}",1\n101,"{0}",0\n102,"{0}",1\n'
LOG = 'student,date,question,score\n101,"{1}",Q1,1\n101,"{0}",Q1,0\n102,"{0}",Q1,1\n'
DATES = [
    *(
        (f"2026/10/08 11:31:07 {morning}", f"2026/10/08 1:15:00 {afternoon}")
        for morning, afternoon in [
            ("上午 GMT+8", "下午 GMT+8"),
            ("SA GMT+7", "CH GMT+7"),
            ("SA", "CH"),
            ("ÖÖ", "ÖS"),
            ("ص غرينتش+3", "م غرينتش+3"),
        ]
    ),
    ("2026. 10. 8 오후 12:15:01", "2026. 10. 8 오후 12:15:02"),
    ("2026年9月30日 星期三 13:15", "2026年10月1日 星期四 09:15"),
    ("30. September 2026 13:15", "1. Oktober 2026 09:15"),
    ("31 janvier 2026, 13:15", "1 février 2026, 09:15"),
    ("30 de setembro de 2026 13:15", "1 de outubro de 2026 09:15"),
    ("8 listopada 2026 13:15", "2 studenoga 2026 13:15"),
    ("30 Tháng 9 2026 1:15 CH", "1 Tháng 10 2026 9:15 SA"),
    ("2026/10/08 11:31:07 a. m. GMT-5", "2026/10/08 1:15:00 p. m. GMT-5"),
    ("9. 10. 2026 13:15", "8. 11. 2026 13:15"),
    ("13:15 30/09/2026", "09:15 01/10/2026"),
    ("30 septiembre 2026 13:15", "1 octubre 2026 09:15"),
]


@pytest.mark.parametrize("dates", DATES)
def test_the_earlier_attempt_counts(csv_file, dates):
    assert read_responses([csv_file(TABLE.format(*dates))]).scores.tolist() == [[0], [1]]
    assert all(map(is_date, dates))


@pytest.mark.parametrize("layout", [TABLE, LOG])
def test_dates_that_cannot_be_read_are_asked_about(csv_file, layout):
    path = csv_file(layout.format("week 1 day 2", "week 2 day 1"))
    with pytest.raises(InputError, match='"week 2 day 1" cannot be read'):
        read_responses([path])
    for order, score in (("earliest", 1), ("latest", 0)):
        assert read_responses([path], choices=Choices(answers={"order": order})).scores[0, 0] == score


@pytest.mark.parametrize("text", ["1/2", "2400101", "2026-0113", "1.00 / 2", "00:12:00", "Ana"])
def test_scores_and_codes_are_no_dates(text):
    assert not is_date(text)
