"""The projects that were last opened or saved, the latest first."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal

MOST = 8


def caption(path: Path) -> str:
    """Return a project's name with its folder's, since the command line names every project alike."""
    return f"{path.stem} ({path.parent.name})"


class Recent(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, settings: QSettings) -> None:
        super().__init__(parent)
        self._settings = settings

    @property
    def paths(self) -> list[Path]:
        """Return the paths without checking that they exist, which an absent network drive makes slow."""
        names = self._settings.value("recent", [], list)
        texts = [name for name in names if isinstance(name, str)] if isinstance(names, list) else []
        return [Path(text) for text in texts if "\0" not in text and Path(text).is_absolute()]

    def add(self, path: Path) -> None:
        self._keep([path, *(other for other in self.paths if other != path)])

    def remove(self, path: Path) -> None:
        self._keep([other for other in self.paths if other != path])

    def clear(self) -> None:
        self._keep([])

    def _keep(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", [str(path) for path in paths[:MOST]])
        self.changed.emit()
