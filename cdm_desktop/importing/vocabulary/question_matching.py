"""Which of one list's questions is which of another's, going by their names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from cdm_desktop.importing.vocabulary.headings import (
    plain,
    question_number,
    series_numbers,
    stems_and_numbers,
)

Matches = Mapping[int, int]
"""The place in the second list of each question of the first that has one, by its own place."""

# "12 - 5 = ?" is a sum, and not question 12.
_NUMBER_THEN_TEXT = re.compile(r"((?:q|question)? ?\d+[a-z]?)(?:[.):] | - (?!\d))", re.IGNORECASE)


def matched(ours: Sequence[str], theirs: Sequence[str]) -> Matches:
    """Return the matches by name, and then by number."""
    return by_number(ours, theirs, by_name(ours, theirs, {}))


def by_name(ours: Sequence[str], theirs: Sequence[str], found: Matches) -> Matches:
    """Return `found` and the further names that are equal, if need be without case and spaces."""
    return _by_key([*map(plain, ours)], [*map(plain, theirs)], _by_key(ours, theirs, found))


def by_number(ours: Sequence[str], theirs: Sequence[str], found: Matches) -> Matches:
    """Return `found` and the further names with equal numbers. "P1" is "Q1", but "Pre1" is not "Post1"."""
    left, right = stems_and_numbers(ours), stems_and_numbers(theirs)
    equal = _by_key([number for _, number in left], [number for _, number in right], found)
    return {
        own: other
        for own, other in equal.items()
        if own in found or len({left[own][0], right[other][0]} - {""}) < 2
    }


def by_wording(ours: Sequence[str], theirs: Sequence[str], found: Matches) -> Matches:
    """Return `found` and the further wordings that are equal, if need be without a number in front."""
    left, right = ([_number_and_wording(text)[1] for text in texts] for texts in (ours, theirs))
    return by_name(left, right, by_name(ours, theirs, found))


def by_leading_number(ours: Sequence[str], theirs: Sequence[str], found: Matches) -> Matches:
    """Return `found` and the further matches of "1. What is…" with "Q1", unless they contradict it.

    One side must be only a number, since two wordings that differ are two questions.
    """
    numbered = _by_key(series_numbers(ours), [_number_and_wording(text)[0] for text in theirs], {})
    numbered = _by_key(leading_numbers(ours), series_numbers(theirs), numbered)
    return _if_agreed(found, numbered)


def by_place(ours: Sequence[str], theirs: Sequence[str], found: Matches) -> Matches:
    """Return the nth of ours as their number n, if they count from 1 and nothing says otherwise."""
    place = {number: at for at, number in enumerate(series_numbers(theirs))}
    counting = [str(at + 1) for at in range(len(ours))]
    if len(ours) != len(theirs) or set(place) != set(counting) or any(leading_numbers(ours)):
        return found
    return _if_agreed(found, {at: place[number] for at, number in enumerate(counting)})


def leading_numbers(names: Sequence[str]) -> list[str]:
    """Return "104" for "104: What is…", provided that most of the names begin with a number."""
    numbers = [_number_and_wording(name)[0] for name in names]
    return numbers if 2 * sum(map(bool, numbers)) > len(names) else [""] * len(names)


def _number_and_wording(text: str) -> tuple[str, str]:
    match = _NUMBER_THEN_TEXT.match(text)
    return (question_number(match[1]), text[match.end() :]) if match else ("", text)


def _by_key(ours: Sequence[str], theirs: Sequence[str], found: Matches) -> Matches:
    """Return `found` and the further keys that are once in each list. An empty key matches nothing."""
    taken = set(found.values())
    left = [(key, at) for at, key in enumerate(ours) if at not in found]
    right = [(key, at) for at, key in enumerate(theirs) if at not in taken]
    counts, place = Counter(key for key, _ in (*left, *right)), dict(right)
    return {**found, **{at: place[key] for key, at in left if key and key in place and counts[key] == 2}}


def _if_agreed(found: Matches, further: Matches) -> Matches:
    both = {**further, **found}
    return both if further.items() <= both.items() and len(set(both.values())) == len(both) else found
