"""The user's choice of how to fit."""

from dataclasses import dataclass

from cdm_desktop.domain.errors import InputError

METHODS = {"bnmi-dina": "BNMI-DINA"}
"""Each method's name in scripts, and its title for people."""


@dataclass(frozen=True)
class Method:
    name: str = "bnmi-dina"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            raise InputError(f'There is no method "{self.name}". Use one of: {", ".join(METHODS)}.')

    @property
    def title(self) -> str:
        return METHODS[self.name]
