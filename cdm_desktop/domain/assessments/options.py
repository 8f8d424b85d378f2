"""How many options each question has, going by the answers that students chose."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from weakref import WeakKeyDictionary

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.formats import NO_OPTIONS, QuestionFormats
from cdm_desktop.domain.assessments.responses import Responses

TRUE = frozenset({"true", "correct", "right", "wahr", "vrai", "verdadero", "对"})
FALSE = frozenset({"false", "incorrect", "wrong", "falsch", "faux", "falso", "错"})
YES = frozenset({"y", "yes", "ja", "oui", "sí", "si", "是"})
NO = frozenset({"n", "no", "nein", "non", "否"})
_TWO_WAY = TRUE | FALSE | YES | NO | set("tfvox√✓×✗")
_NEARLY_ALL = 0.8
_STRAY = 0.01
"""A letter that is no key, and has no more than this share of the wrong answers, is a slip of the pen."""
_seen: WeakKeyDictionary[Responses, Integers] = WeakKeyDictionary()


def formats_of(responses: Responses, stated: Mapping[str, int | None]) -> QuestionFormats:
    """Return the questions' marks and options. A number that the user stated wins over the answers'."""
    seen = zip(map(stated.get, responses.question_names), options_seen(responses).tolist(), strict=True)
    return QuestionFormats(
        np.array([question.points for question in responses.questions], float),
        np.array([own if given is None else given for given, own in seen], int),
    )


def options_seen(responses: Responses) -> Integers:
    """Return each question's number of options (questions,), or `NO_OPTIONS` if its answers show none."""
    if (options := _seen.get(responses)) is None:
        options = _seen[responses] = _count_options(responses)
    return options


def _count_options(responses: Responses) -> Integers:
    options = np.full(len(responses.questions), NO_OPTIONS)
    if responses.chosen is None:
        return options
    lettered: dict[int, tuple[Counter[str], set[str]]] = {}
    for at, chosen in enumerate(responses.chosen.T):
        counts, scores = np.bincount(chosen[chosen >= 0]), responses.scores[:, at]
        given = Counter({responses.labels[code]: int(counts[code]) for code in np.flatnonzero(counts)})
        keys = {label for key in responses.keys for label in key.answers[at]}
        if not given or ((scores > 0) & (scores < 1)).any():
            continue
        if _mostly(given, keys, {label for label in (*given, *keys) if label.casefold() in _TWO_WAY}):
            options[at] = 2
        elif _mostly(given, keys, set(ascii_uppercase)):
            lettered[at] = given, keys
    if lettered:
        options[list(lettered)] = _letters_offered(list(lettered.values()))
    return options


def _mostly(given: Counter[str], keys: set[str], labels: set[str]) -> bool:
    """Say whether the key and nearly all the answers are among the labels. The rest are double marks."""
    return keys <= labels and sum(given[label] for label in labels) >= _NEARLY_ALL * given.total()


def _letters_offered(questions: list[tuple[Counter[str], set[str]]]) -> Integers:
    """Return the number of options (questions,) from each question's answers and keys."""
    wrong = [Counter({k: n for k, n in given.items() if k not in keys}) for given, keys in questions]
    pooled, keyed = sum(wrong, Counter()), set().union(*(keys for _, keys in questions))
    in_use = keyed | {letter for letter, n in pooled.items() if n > max(1, _STRAY * pooled.total())}
    # Options run on from A. A short test may lack one of them, but an X stands far apart.
    offered = "AB"
    while further := in_use.intersection(ascii_uppercase[len(offered) : len(offered) + 2]):
        offered = ascii_uppercase[: ascii_uppercase.index(max(further)) + 1]
    seen = [
        (keys | {letter for letter, n in own.items() if n > _STRAY * own.total()}).intersection(offered)
        for own, (_, keys) in zip(wrong, questions, strict=True)
    ]
    least = np.array([offered.index(max(letters, default="B")) + 1 for letters in seen])
    misses = [sum(own[letter] for letter in offered) for own in wrong]
    return np.where([bool(letters) for letters in seen], _likeliest(least, misses, len(offered)), NO_OPTIONS)


def _likeliest(least: Integers, misses: Sequence[int], most: int) -> Integers:
    """Return each question's likeliest number of options (questions,), from `least` up to `most`.

    A class may pass over the last option. So a question has fewer than is usual on its test only if many
    wrong answers avoid the rest. Under a flat prior on the distractors' appeal, each way of spreading m
    misses over k - 1 distractors has the chance 1 / C(m + k - 2, m). EM finds how usual each k is.
    """
    sizes = np.arange(2, most + 1)
    fit = np.array([[1 / math.comb(m + k - 2, m) for k in sizes.tolist()] for m in misses])
    fit[sizes < least[:, None]] = 0
    usual = np.ones(len(sizes))
    for _ in range(30):
        chances = fit * usual / (fit @ usual)[:, None]
        usual = chances.sum(axis=0) + 0.5
    return np.asarray(sizes[chances.argmax(axis=1)])
