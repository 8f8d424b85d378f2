"""Several skills in one cell, where a comma may also be part of a name."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from cdm_desktop.importing.vocabulary.headings import plain

_SEPARATOR = re.compile(r"[;；|\n、]|~~")
_COMMA = re.compile(r"[,，](?![^(]*\))")
_JOINER = re.compile(r"[+/]")


def names_nothing(text: str) -> bool:
    return plain(text) in ("", "-", "–", "—", "none", "n/a")


def known_skills_in(text: str, known: Collection[str]) -> list[str]:
    """Return the names in a cell, keeping whole the longest that are known. `known` holds plain names."""
    if plain(text) in known:
        return [text]
    names = []
    for piece in _pieces(text):
        parts = _COMMA.split(piece)
        while parts:
            end = next((n for n in range(len(parts), 1, -1) if plain(",".join(parts[:n])) in known), 1)
            names.append(",".join(parts[:end]).strip())
            parts = parts[end:]
    return [name for name in names if name]


def skills_in(cells: Sequence[str], described: Collection[str], *, one_each: bool) -> list[list[str]]:
    """Return each cell's skills. `one_each` says that the layout has a cell for each skill of a question."""
    pieces = [_pieces(cell) for cell in cells]
    distinct = {piece for cell in pieces for piece in cell}
    known = {*described, *(plain(piece) for piece in distinct if not _COMMA.search(piece))}
    commas_separate = not one_each and all(len(cell) < 2 for cell in pieces)
    if commas_separate:
        known |= _inseparable([plain(piece) for piece in distinct])

    def split(piece: str) -> list[str]:
        # "Adding + Time" is two skills where each also stands alone, and "Addition/subtraction" is one.
        joined = [part.strip() for part in _JOINER.split(piece)]
        if plain(piece) not in described and len(joined) > 1 and known.issuperset(map(plain, joined)):
            return joined
        names = known_skills_in(piece, known)
        return names if commas_separate or known.issuperset(map(plain, names)) else [piece]

    return [[name for piece in cell for name in split(piece)] for cell in pieces]


def _pieces(text: str) -> list[str]:
    return [piece.strip() for piece in _SEPARATOR.split(text) if piece.strip()]


def _inseparable(texts: Sequence[str]) -> set[str]:
    """Return the runs of words between commas that always stand together: "ratio,rateandproportion"."""
    lists = [_COMMA.split(text) for text in texts]
    following, preceding = defaultdict(set), defaultdict(set)
    for parts in lists:
        for first, second in pairwise(["", *parts, ""]):
            following[first].add(second)
            preceding[second].add(first)
    runs = set()
    for parts in lists:
        run = parts[0]
        for first, second in pairwise(parts):
            run = f"{run},{second}" if len(following[first]) == len(preceding[second]) == 1 else second
            runs.add(run)
    return runs
