"""Dates as exports write them."""

import re
import warnings
from collections.abc import Sequence
from datetime import UTC

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.importing.files.grid import Texts

# A weekday or the time may come first.
_DAY_AND_MONTH = re.compile(
    r"(?P<before>\D*|\d\d?:[\d:]+\D+)(?P<first>\d\d?)(?P<sign>[/.-]) ?(?P<second>\d\d?)(?P=sign) ?"
    r"(?P<rest>\d{2,4}\b.*)"
)
_MINUTES = re.compile(r"(?<=\d):(\d\d)(?::(\d\d))?")
_ZONE = re.compile(r"\s*(?:GMT|UTC|غرينتش)([-+])(\d\d?)(?::?(\d\d))?$", re.IGNORECASE)
_ZONE_NAME = re.compile(r"\s+(?![AP]M$)[A-Z]{2,4}T$|\s+[ECMPB][SD]T$")
_FOREIGN_HALF_OF_DAY = r" (?![AP]M )[A-Z]{1,5} [-+]\d"
_HALF_OF_DAY = re.compile(r"\b([ap])\.\s?m\.", re.IGNORECASE)
_YEAR = r"(?<!\d)(19|20)\d\d(?!\d)"
_DATE = re.compile(
    rf"\D*{_YEAR}[/.年년-] ?\d\d?[/.月월-] ?\d\d?(?!\d)|\D*\d\d?[/.-] ?\d\d?[/.-] ?(19|20)?\d\d(?![\d.])"
    rf"|(?=.*{_YEAR}).*\d:\d\d"
)
_WITH_YEAR = r"\d{4}|\d/\d\d?/\d"
_LONGEST = 80


def is_date(text: str) -> bool:
    """Return whether a text is a date in figures, or a year and a time among words of any language."""
    return len(text) < _LONGEST and bool(_DATE.match(text))


def has_day_and_month(text: str) -> bool:
    return bool(_DAY_AND_MONTH.fullmatch(text))


def may_be_dates(dates: Texts) -> Flags:
    """Return which cells of a column of dates hold a figure, as "-" and "Not started" do not: (rows,)."""
    codes, texts = pd.factorize(dates)
    return np.array([any(map(str.isdigit, text)) for text in texts], bool)[codes]


def moments(dates: Texts, wanted: Flags) -> dict[str, Floats]:
    """Return the dates as times (rows,), NaN if unread, under "month" first, "day" first, or both."""
    codes, texts = pd.factorize(dates)
    matches = [match for text in texts if (match := _DAY_AND_MONTH.fullmatch(text))]
    orders = ["month", "day"]
    if any(int(match["first"]) > 12 or match["sign"] == "." for match in matches):
        orders = ["day"]
    elif not matches or any(int(match["second"]) > 12 for match in matches):
        orders = ["month"]
    needed = np.unique(codes[wanted])
    readings = {}
    for order in orders:
        times = np.full(len(texts), np.nan)
        times[needed] = _times(pd.Series([_unambiguous(text, order) for text in texts[needed]], dtype=object))
        readings[order] = times[codes]
    return readings


def _unambiguous(text: str, order: str) -> str:
    if match := _DAY_AND_MONTH.fullmatch(text):
        month, day = match.group("first", "second") if order == "month" else match.group("second", "first")
        text = f"{match['before']}{month}/{day}/{match['rest']}"
    text = _HALF_OF_DAY.sub(r"\1m", _ZONE_NAME.sub("", text))
    # The parser reads "GMT+1" the POSIX way, as an hour behind, and knows few zones by name.
    return _ZONE.sub(lambda zone: f" {zone[1]}{zone[2]:0>2}{zone[3] or '00'}", text)


def _times(texts: pd.Series) -> Floats:
    """Return the texts as times. A number stands for itself, as Excel's days and Unix seconds do."""
    times = pd.to_numeric(texts, errors="coerce").astype(float)
    # pandas would take "CH", the Vietnamese for p.m., for the name of the zone that follows it.
    english = ~texts.str.contains(_FOREIGN_HALF_OF_DAY).astype(bool)
    with warnings.catch_warnings(action="ignore"):
        for spelling in ("ISO8601", "mixed"):
            read = pd.to_datetime(texts[times.isna() & english], format=spelling, errors="coerce", utc=True)
            times = times.fillna((read - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds())
    if len(worded := texts[times.isna()]) and len(worded := worded[worded.str.contains(_WITH_YEAR)]):
        times[worded.index] = _worded_times(worded.tolist())
    return np.asarray(times, float)


def _worded_times(texts: Sequence[str]) -> list[float]:
    """Return the times of dates in any one language. All are NaN unless all can be read."""
    from dateparser.date import DateDataParser  # here, since it is slow to load and seldom needed

    # The parser takes milliseconds over a date, so it is given each hour only once.
    hours = [_MINUTES.sub(":00", text, count=1) for text in texts]
    distinct = list(dict.fromkeys(hours))
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "MDY"}
    parser, tried = DateDataParser(settings=settings), set()
    example = distinct[0]
    # "Listopad" is October in Croatian and November in Polish, so one language must read them all.
    while (locale := parser.get_date_data(example).locale) and locale not in tried:
        tried.add(locale)
        own = DateDataParser(locales=[locale], settings=settings)
        read = {hour: own.get_date_data(hour).date_obj for hour in distinct}
        seconds = {hour: at.replace(tzinfo=at.tzinfo or UTC).timestamp() for hour, at in read.items() if at}
        if len(seconds) == len(distinct):
            return [seconds[hour] + _past_the_hour(text) for hour, text in zip(hours, texts, strict=True)]
        example = next(hour for hour in distinct if hour not in seconds)
    return [np.nan] * len(texts)


def _past_the_hour(text: str) -> int:
    match = _MINUTES.search(text)
    return 60 * int(match[1]) + int(match[2] or 0) if match else 0
