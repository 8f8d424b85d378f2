"""What the words at the start of a row say that it is, if it is no student's."""

import re

from cdm_desktop.importing.vocabulary.headings import keyword

_MAXIMA = re.compile(
    "max(imum)?(possible)?(marks?|points|score)?|outof|weight|(possible|available)?(points|marks)(possible|available)?"
)
_KEY = re.compile(r"(answer|master)?key\d?|(correct|right)?(answers?|response)|ans|correct")
_KEY_IN_TWO_CELLS = re.compile(r"key(answer|key)|.*(answer|master)key.*")
_SUMMARY = re.compile(
    "(class|overall|group|grand|question|item)?"
    "(average|avg|mean|median|totals?|sum|count|facility|difficulty|pvalue|(number|total|n)correct|highest|lowest"
    r"|minimum|st(andar)?d?dev(iation)?|topics?|skills?|standards?|units?|text|remarks?|notes?|comments?)"
    "(score|marks?|points)?"
)
_SUMMING_WORD = re.compile(
    r"%|平均|(?<!\S)(averages?|(sub)?totals?|percent(age)?|promedio|moyenne|durchschnitt)(?![\w.@])",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"^[^\W\d]+( [^\W\d]+)?(:( |$)|：)|=|©|^\*| by |^(?i:(page|class|group|period) \w?\d)"
    r"|^(?i:end of|printed|generated|exported) "
)
_PLAIN_WORD = re.compile(
    r"\d\d?[^\W\d]|\W*(class|correct|right|wrong|of|per|questions?|%)?\W*", re.IGNORECASE
)


def names_maxima(label: str) -> bool:
    return bool(_MAXIMA.fullmatch(keyword(label)))


def names_key(texts: list[str]) -> bool:
    """Return whether a row's labels call it the key. A scanner may give it an ID, or two names."""
    if len(texts) != 1:
        return bool(_KEY_IN_TWO_CELLS.fullmatch(keyword(" ".join(texts))))
    return bool(_KEY.fullmatch(keyword(re.sub(r"(?i)(?<=key) \w:?$", "", texts[0]))))


def names_summary(label: str) -> bool:
    return bool(_SUMMARY.fullmatch(keyword(label.partition("(")[0])))


def has_summing_word(label: str) -> bool:
    """Return whether a label is like "5A average" or "% correct". "Mean" or "Sum" might be a name."""
    return bool(_SUMMING_WORD.search(label))


def names_nobody(label: str) -> bool:
    """Return whether a label has only stock words and classes, like "5A average", and so names no child."""
    return bool(_SUMMARY.fullmatch(keyword(label))) or all(
        _SUMMARY.fullmatch(keyword(word)) or _SUMMING_WORD.fullmatch(word) or _PLAIN_WORD.fullmatch(word)
        for word in label.split()
    )


def is_remark(text: str) -> bool:
    """Return whether a text is a footnote or a subheading, such as "Note: 1 = right" or "Class 5B"."""
    return bool(_REMARK.search(text))
