"""The user's choice of how to fit."""

from dataclasses import dataclass
from numbers import Integral

from cdm_desktop.domain.errors import InputError

METHODS = {
    "recommended": "Recommended",
    "bnmi-dina": "BNMI-DINA",
    "irp": "Ideal response patterns",
    "irp-em": "Ideal response patterns, then EM",
    "irp-gd": "Ideal response patterns, then gradients",
    "ml": "Maximum likelihood",
}
"""Each method's name in scripts, and its title for people."""
MODELS = {"dina": "DINA", "dino": "DINO", "gdina": "G-DINA", "acdm": "A-CDM", "llm": "LLM", "rrum": "R-RUM"}
"""The same for the models of `ml`."""


@dataclass(frozen=True)
class Method:
    name: str = "recommended"
    model: str | None = None
    strict_prerequisites: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            hint = f" For that model, use the method ml with the model {self.name}." * (self.name in MODELS)
            raise InputError(f'There is no method "{self.name}". Use one of: {", ".join(METHODS)}.{hint}')
        if self.model is not None:
            require_model(self.model)
        if self.name != "ml" and (self.model or self.strict_prerequisites):
            option = "A model is" if self.model else "Strict prerequisites are"
            raise InputError(f"{option} for the method ml only, not {self.name}. Use ml, or leave that out.")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"The seed cannot be {self.seed!r}. Give a whole number, 0 or more.")

    @property
    def rule(self) -> str:
        """The model that `ml` fits."""
        return self.model or "gdina"

    @property
    def title(self) -> str:
        if self.name != "ml":
            return METHODS[self.name]
        return f"{METHODS['ml']}, {MODELS[self.rule]}" + ", strict prerequisites" * self.strict_prerequisites


def require_model(model: str) -> None:
    if model not in MODELS:
        raise InputError(f'There is no model "{model}". Use one of: {", ".join(MODELS)}.')
