"""What the commands share: refusals and a progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Progress, Task, TimeLeft

PATH = click.Path(path_type=Path)


class Refusal(click.ClickException):
    exit_code = 2


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Refusal(str(error)) from None


@contextmanager
def progress_bar() -> Iterator[Task]:
    """Drawn on a terminal only, and cleared at the end, so that a refusal stands alone."""
    from tqdm import tqdm

    time_left = TimeLeft()
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(total=1, bar_format=layout, leave=False, disable=None, miniters=0) as bar:

        def show(progress: Progress) -> None:
            fit = progress.log_likelihood
            bar.set_description_str(progress.step, refresh=False)
            parts = [time_left(progress), "" if fit is None else f"log-likelihood {fit:,.1f}"]
            bar.set_postfix_str(", ".join(filter(None, parts)), refresh=False)
            bar.update(min(progress.share_done, 1) - bar.n)

        yield Task(show)
