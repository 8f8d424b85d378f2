"""The user's choice of how to fit."""

from dataclasses import dataclass
from numbers import Integral

from cdm_desktop.domain.errors import InputError


@dataclass(frozen=True)
class MethodOption:
    title: str
    advice: str
    """When to choose it."""


METHODS = {
    "recommended": MethodOption(
        "Recommended", "Right for one classroom and for large cohorts, with nothing to tune."
    ),
    "bnmi-dina": MethodOption(
        "BNMI-DINA", "For large cohorts, when a question needs all of its skills. It uses your prerequisites."
    ),
    "irp": MethodOption(
        "Ideal response patterns",
        "For a first look. Its model comes from the skills and prerequisites alone, with no training.",
    ),
    "irp-em": MethodOption(
        "Ideal response patterns, then EM",
        "For smaller groups, when you trust the prerequisites. It starts from them, then learns.",
    ),
    "irp-gd": MethodOption(
        "Ideal response patterns, then gradients",
        "The same start as with EM, trained by gradients. Choose it to compare the two.",
    ),
    "ml": MethodOption(
        "Maximum likelihood",
        "For comparing standard models, with standard errors. It needs several hundred students.",
    ),
}
"""The methods, by their names in scripts. `engine.estimation.methods` has each one's estimator."""
MODELS = {
    "dina": MethodOption("DINA", "When a question needs all of its skills."),
    "dino": MethodOption("DINO", "When any one of a question's skills is enough."),
    "gdina": MethodOption(
        "G-DINA", "When you do not know how the skills combine. It needs the most students."
    ),
    "acdm": MethodOption("A-CDM", "When each skill adds its own amount to the chance of a right answer."),
    "llm": MethodOption("LLM", "When each skill multiplies the odds of a right answer."),
    "rrum": MethodOption(
        "R-RUM", "When each missing skill cuts the chance of a right answer by its own factor."
    ),
}
"""The models of `ml`."""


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
        """Return the name of the model that `ml` fits."""
        return self.model or "gdina"

    @property
    def title(self) -> str:
        if self.name != "ml":
            return METHODS[self.name].title
        return (
            f"{METHODS['ml'].title}, {MODELS[self.rule].title}"
            + ", strict prerequisites" * self.strict_prerequisites
        )


def require_model(model: str) -> None:
    if model not in MODELS:
        raise InputError(f'There is no model "{model}". Use one of: {", ".join(MODELS)}.')
