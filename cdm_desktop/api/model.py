"""A fitted model as a script holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Unpack

import pandas as pd

from cdm_desktop.api.result import Result, scored_result
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.importing.responses.stated_choices import File, ReadingOptions


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model without its students."""

    _shared: SharedModel = field(repr=False)

    def score(
        self,
        responses: File | Sequence[File] | pd.DataFrame,
        *,
        encoding: str | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> Result:
        """Takes answers as `diagnose` does, and learns nothing from them. Another test is refused.

        A frame holds scores as they count, so no change of key is applied to it.
        """
        return scored_result(self._shared, pd.Index(self._shared.ticks.skills), responses, reading, encoding)
