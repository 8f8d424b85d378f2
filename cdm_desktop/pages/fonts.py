"""Finds installed fonts for the scripts that matplotlib's own lacks."""

from matplotlib.font_manager import fontManager, get_font

OWN = "DejaVu Sans"


def families_for(text: str) -> list[str]:
    """Return font families that cover the text. matplotlib takes each character from the first with it."""
    families, lacking = [], {ord(letter) for letter in text if letter.isprintable()}
    upright = [font for font in fontManager.ttflist if font.style == "normal" and "Last" not in font.name]
    # matplotlib's Last Resort font has a box for every character, and so would end the search.
    for font in sorted(upright, key=lambda font: (font.name != OWN, font.weight != 400, font.name)):
        if not lacking:
            break
        try:
            face = get_font(font.fname)
        except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
            continue
        if held := set(filter(face.get_char_index, lacking)):
            families.append(font.name)
            lacking -= held
    return list(dict.fromkeys([OWN, *families]))
