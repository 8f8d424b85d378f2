"""Dates as exports write them."""

import re
import warnings

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.names import unaccented
from cdm_desktop.importing.files.grid import Texts
from cdm_desktop.importing.vocabulary.glossary import MONTHS

# A weekday or the time may come first.
_DAY_AND_MONTH = re.compile(
    r"(?P<before>\D*|\d\d?:[\d:]+\D+)(?P<first>\d\d?)(?P<sign>[/.-]) ?(?P<second>\d\d?)(?P=sign) ?"
    r"(?P<rest>\d{2,4}\b.*)"
)
_MONTH_BY_NAME = re.compile(r"(\d\d?)\.? (?:de )?(\w+) (?:de )?(\d{4}),?(.*)")
_CHINESE_DATE = re.compile(r"(\d{4})年 ?(\d\d?)月 ?(\d\d?)日(?: ?星期.)?")
_ZONE = re.compile(r"\s*(?:GMT|UTC|غرينتش)([-+])(\d\d?)(?::?(\d\d))?$", re.IGNORECASE)
_ZONE_NAME = re.compile(r"\s+(?![AP]M$)[A-Z]{2,4}T$|\s+[ECMPB][SD]T$")
_FOREIGN_HALF_OF_DAY = r" (?![AP]M )[A-Z]{1,5} [-+]\d"
_HALF_OF_DAY = re.compile(r"\b([ap])\.\s?m\.", re.IGNORECASE)
_YEAR = r"(?<!\d)(19|20)\d\d(?!\d)"
_DATE = re.compile(
    rf"\D*{_YEAR}[/.年년-] ?\d\d?[/.月월-] ?\d\d?(?!\d)|\D*\d\d?[/.-] ?\d\d?[/.-] ?(19|20)?\d\d(?![\d.])"
    rf"|(?=.*{_YEAR}).*\d:\d\d"
)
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
    if (match := _MONTH_BY_NAME.fullmatch(text)) and (number := MONTHS.get(unaccented(match[2]))):
        text = f"{match[3]}-{number}-{match[1]} {match[4]}"
    text = _CHINESE_DATE.sub(r"\1-\2-\3 ", text)
    if match := _DAY_AND_MONTH.fullmatch(text):
        month, day = match.group("first", "second") if order == "month" else match.group("second", "first")
        text = f"{match['before']}{month}/{day}/{match['rest']}"
    text = _HALF_OF_DAY.sub(r"\1m", _ZONE_NAME.sub("", text))
    # The parser reads "GMT+1" the POSIX way, as an hour behind, and knows few zones by name.
    return _ZONE.sub(lambda zone: f" {zone[1]}{zone[2]:0>2}:{zone[3] or '00'}", text)


def _times(texts: pd.Series) -> Floats:
    """Return the texts as times. A number stands for itself, as Excel's days and Unix seconds do."""
    times = pd.to_numeric(texts, errors="coerce").astype(float)
    # pandas would take "CH", the Vietnamese for p.m., for the name of the zone that follows it.
    english = ~texts.str.contains(_FOREIGN_HALF_OF_DAY).astype(bool)
    with warnings.catch_warnings(action="ignore"):
        for spelling in ("ISO8601", "mixed"):
            read = pd.to_datetime(texts[times.isna() & english], format=spelling, errors="coerce", utc=True)
            times = times.fillna((read - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds())
    return np.asarray(times, float)
