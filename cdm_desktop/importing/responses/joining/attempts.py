"""Which of several attempts counts."""

import re
import warnings

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.names import unaccented
from cdm_desktop.importing.files.grid import Texts
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.vocabulary.glossary import MONTHS

_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{2,4}\b.*)")
_MONTH_BY_NAME = re.compile(r"(\d\d?)\.? (?:de )?(\w+) (?:de )?(\d{4}),?(.*)")
_CHINESE_DATE = re.compile(r"(\d{4})年 ?(\d\d?)月 ?(\d\d?)日(?: ?星期.)?")
_ZONE = re.compile(r"\s*(?:GMT|UTC)([-+])(\d\d?)(?::?(\d\d))?$", re.IGNORECASE)
_ZONE_NAME = re.compile(r"\s+(?![AP]M$)[A-Z]{2,4}T$|\s+[ECMPB][SD]T$")


def counting_rows(
    groups: Integers,
    answered: Flags,
    earned: Floats,
    dates: Texts,
    attempts: Floats,
    choices: Choices,
    log: ReadingLog,
) -> Integers:
    """Return the row of the attempt that counts in each group: (groups,). The arrays given are (rows,)."""
    repeated = pd.Series(groups).duplicated(keep=False).to_numpy()

    def best(moments: Floats) -> Integers:
        sign = -1 if choices.attempt == "last" else 1
        order = [sign * np.arange(len(groups)), sign * attempts, sign * moments]
        merit = [-np.nan_to_num(earned)] if choices.attempt == "best" else []
        ranked = np.lexsort([*order, *merit, ~answered, groups])
        return ranked[np.diff(groups[ranked], prepend=-1) != 0]

    readings = {name: best(np.where(repeated, times, 0)) for name, times in moments(dates, repeated).items()}
    first, *others = readings.values()
    if not others or np.array_equal(first, others[0]):
        return first
    if not np.isnan(attempts[repeated]).any():
        return best(np.zeros(len(groups)))
    example = next(text for text in dates[repeated] if _DAY_AND_MONTH.fullmatch(text))
    answer = choices.answers.get("dates")
    if all(query.id != "dates" for query in log.queries):
        log.queries.append(
            Query(
                "dates",
                f'Which attempt counts depends on how dates such as "{example}" are read. What comes first?',
                (("month", "The month"), ("day", "The day")),
                "month",
                answer,
                "Write the dates in the file as year-month-day, or answer this in the window.",
            )
        )
    return readings.get(answer or "month", first)


def moments(dates: Texts, wanted: Flags) -> dict[str, Floats]:
    """Return the dates as times (rows,), NaN if unread, under "month" first, "day" first, or both."""
    codes, texts = pd.factorize(dates)
    matches = [match for text in texts if (match := _DAY_AND_MONTH.fullmatch(text))]
    orders = ["month", "day"]
    if any(int(match[1]) > 12 or match[2] == "." for match in matches):
        orders = ["day"]
    elif not matches or any(int(match[3]) > 12 for match in matches):
        orders = ["month"]
    needed = np.unique(codes[wanted])
    readings = {}
    for order in orders:
        times = np.full(len(texts), np.nan)
        times[needed] = _times(pd.Series([_unambiguous(text, order) for text in texts[needed]], dtype=object))
        readings[order] = times[codes]
    return readings


def _unambiguous(text: str, order: str) -> str:
    if (match := _MONTH_BY_NAME.fullmatch(text)) and (number := MONTHS.get(unaccented(match[2]))):
        text = f"{match[3]}-{number}-{match[1]} {match[4]}"
    text = _CHINESE_DATE.sub(r"\1-\2-\3 ", text)
    if match := _DAY_AND_MONTH.fullmatch(text):
        month, day = (match[1], match[3]) if order == "month" else (match[3], match[1])
        text = f"{month}/{day}/{match[4]}"
    # The parser reads "GMT+1" the POSIX way, as an hour behind, and knows few zones by name.
    return _ZONE.sub(lambda zone: f" {zone[1]}{zone[2]:0>2}:{zone[3] or '00'}", _ZONE_NAME.sub("", text))


def _times(texts: pd.Series) -> Floats:
    """Return the texts as times. A number stands for itself, as Excel's days and Unix seconds do."""
    times = pd.to_numeric(texts, errors="coerce").astype(float)
    with warnings.catch_warnings(action="ignore"):
        for spelling in ("ISO8601", "mixed"):
            read = pd.to_datetime(texts[times.isna()], format=spelling, errors="coerce", utc=True)
            times = times.fillna((read - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds())
    return np.asarray(times, float)
