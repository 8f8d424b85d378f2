"""How well the model was fitted, in the words that every report shares."""

from cdm_desktop.domain.results.diagnosis import Diagnosis

UNSETTLED = (
    "The fit did not converge: it stopped before its estimates had settled, so treat these results with care."
)


def fit_figures(diagnosis: Diagnosis) -> dict[str, float]:
    """Return the figures of fit that apply to the diagnosis's method, by title."""
    figures = {
        "Log-likelihood": diagnosis.log_likelihood,
        "Parameters": diagnosis.parameters,
        "AIC": diagnosis.aic,
        "BIC": diagnosis.bic,
    }
    return {title: round(value, 2) for title, value in figures.items() if value is not None}
