"""Where the shipped files are."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """A wheel and a frozen build hold `resources/` and `docs/` inside the package; a checkout, beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def resource(*parts: str) -> Path:
    return shipped("resources").joinpath(*parts)
