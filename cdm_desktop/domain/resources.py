"""Where the shipped files are."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """Return a shipped folder, which is inside the package once built, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def resource(*parts: str) -> Path:
    return shipped("resources").joinpath(*parts)
