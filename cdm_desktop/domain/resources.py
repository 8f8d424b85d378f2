"""Where the shipped files are."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """A wheel and a frozen build hold `resources/` inside the package; a checkout holds it beside."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources").joinpath(*parts)
