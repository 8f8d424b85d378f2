"""Which font a script needs: an installed one for a chart, or one to install for a page."""

from collections.abc import Iterable

from fontTools.unicodedata import script, script_name

from cdm_desktop.domain.errors import briefly

OWN = "DejaVu Sans"
_SYMBOLS = "symbols or emoji"
_NAMES = dict.fromkeys(("Common", "Inherited", "Unknown"), _SYMBOLS) | {"Han": "Chinese characters"}
_FONTS = {
    _SYMBOLS: "Noto Sans Symbols 2 or Noto Emoji",
    "Tibetan": "Noto Serif Tibetan",
    **dict.fromkeys(("Latin", "Greek", "Cyrillic"), "Noto Sans"),
    **dict.fromkeys((_NAMES["Han"], "Hangul", "Hiragana", "Katakana", "Bopomofo"), "Noto Sans CJK"),
}
"""The free fonts that are not called "Noto Sans" and then their script."""


def lacking_by_script(letters: Iterable[str]) -> dict[str, set[str]]:
    """Return letters that no font has, by the name of their script."""
    found: dict[str, set[str]] = {}
    for letter in sorted(letters):
        name = script_name(script(letter))
        found.setdefault(_NAMES.get(name, name), set()).add(letter)
    return found


def advice_on(script: str, letters: set[str]) -> str:
    """Return sentences that name the font to install. Codes stand beside the letters, which will not show."""
    examples = briefly(f"{letter} U+{ord(letter):04X}" for letter in sorted(letters))
    return (
        f"No font on this computer has {examples}. Install a font for {script}, such as "
        f"{_FONTS.get(script, f'Noto Sans {script}')}, and start the program again, or change that text."
    )


def families_for(text: str) -> list[str]:
    """Return font families that cover the text. matplotlib takes each character from the first with it."""
    # Here, since the workers that draw pages need no matplotlib, and listing its fonts can take seconds.
    from matplotlib.font_manager import fontManager, get_font

    families, lacking = [], {ord(letter) for letter in text if letter.isprintable()}
    upright = [font for font in fontManager.ttflist if font.style == "normal" and "Last" not in font.name]
    # matplotlib's Last Resort font has a box for every character, and so would end the search.
    for font in sorted(upright, key=lambda font: (font.name != OWN, font.weight != 400, font.name)):
        if not lacking:
            break
        try:
            face = get_font(font.fname)
        except OSError, RuntimeError:  # removed or damaged since matplotlib listed it
            continue
        if held := set(filter(face.get_char_index, lacking)):
            families.append(font.name)
            lacking -= held
    return list(dict.fromkeys([OWN, *families]))
