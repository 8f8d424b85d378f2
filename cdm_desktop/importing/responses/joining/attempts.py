"""Which of several attempts counts."""

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.importing.files.grid import Texts
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.vocabulary.dates import has_day_and_month, may_be_dates, moments

_DAY_OR_MONTH = (("month", "The month"), ("day", "The day"))
_ROW_ORDER = (("earliest", "The earliest attempt"), ("latest", "The latest attempt"))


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

    times = moments(dates, repeated)
    numbered = not np.isnan(attempts[repeated]).any()
    unread = repeated & answered & np.isnan(next(iter(times.values())))
    unread[unread] = may_be_dates(dates[unread])
    if (unordered := np.isin(groups, groups[unread])).any():
        rivals = pd.DataFrame({"group": groups, "date": dates})[unordered & answered].drop_duplicates()
        order = np.zeros(len(groups))
        if rivals["group"].duplicated().any() and not numbered and choices.attempt != "best":
            text = (
                f'Dates such as "{dates[unread][0]}" cannot be read. Which of a student\'s rows comes first?'
            )
            if _ask("order", text, _ROW_ORDER, choices, log) == "latest":
                order = -np.arange(len(groups), dtype=float)
        times = {name: np.where(unordered, order, each) for name, each in times.items()}

    readings = {name: best(np.where(repeated, each, 0)) for name, each in times.items()}
    first, *others = readings.values()
    if not others or np.array_equal(first, others[0]):
        return first
    if numbered:
        return best(np.zeros(len(groups)))
    example = next(filter(has_day_and_month, dates[repeated]))
    text = f'Which attempt counts depends on how dates such as "{example}" are read. What comes first?'
    return readings.get(_ask("dates", text, _DAY_OR_MONTH, choices, log) or "month", first)


def _ask(
    query: str, text: str, options: tuple[tuple[str, str], ...], choices: Choices, log: ReadingLog
) -> str | None:
    answer = choices.answers.get(query)
    if all(asked.id != query for asked in log.queries):
        advice = "Write the dates in the file as year-month-day, or answer this in the window."
        log.queries.append(Query(query, text, options, options[0][0], answer, advice))
    return answer
