"""The graph as a PNG, SVG or PDF file: dark on white, whatever the window's palette."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPalette, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from cdm_desktop.gui.canvas.scene import GraphScene
from cdm_desktop.gui.theme import LIGHT
from cdm_desktop.storage.drafts import replacing

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
MOST_PIXELS, LONGEST_PNG = 60e6, 30_000
LONGEST_PDF = 14_400
"""In points: readers refuse a longer page."""
TITLE = "Skills and their prerequisites"


def record(scene: GraphScene) -> tuple[QPicture, QSizeF]:
    """On the main thread. Any thread can then write what it returns."""
    selection, paper = (scene.selected_skills(), scene.selected_arrows()), QPalette()
    role = QPalette.ColorRole
    for part, colour in {
        role.Window: LIGHT.window,
        role.Base: LIGHT.surface,
        role.Text: LIGHT.text,
        role.PlaceholderText: LIGHT.muted,
        role.Accent: LIGHT.accent,
    }.items():
        paper.setColor(part, QColor(colour))
    scene.select()
    scene.setPalette(paper)
    picture, bounds = QPicture(), scene.bounds()
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(page := QRectF(0, 0, bounds.width(), bounds.height()), Qt.GlobalColor.white)
        scene.render(painter, page, bounds)
    scene.setPalette(QPalette())
    scene.select(*selection)
    return picture, bounds.size()


def write_picture(picture: QPicture, size: QSizeF, path: Path) -> None:
    file, dpi = QBuffer(), picture.logicalDpiX()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    longest = max(size.width(), size.height())

    def play(device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            picture.play(painter)

    if path.suffix.lower() == ".png":
        scale = min(2, (MOST_PIXELS / size.width() / size.height()) ** 0.5, LONGEST_PNG / longest)
        image = QImage((size * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        play(image, scale)
        image.save(file, "PNG")  # type: ignore[call-overload]
    elif path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(file)
        drawing.setResolution(dpi)
        drawing.setSize(size.toSize())
        drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
        drawing.setTitle(TITLE)
        play(drawing, 1)
    else:
        scale = min(1, LONGEST_PDF / (longest * 72 / dpi))
        page = QPdfWriter(file)
        page.setResolution(dpi)
        page.setTitle(TITLE)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        page.setPageSize(QPageSize(size * (scale * 72 / dpi), QPageSize.Unit.Point, "", exact))
        page.setPageMargins(QMarginsF())
        play(page, scale)
    with replacing(path) as (draft,):
        draft.write_bytes(file.data().data())
