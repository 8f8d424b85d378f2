"""The graph as a PNG, SVG or PDF file: dark on white, whatever the window's palette."""

import time
from itertools import batched
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPalette, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QStyleOptionGraphicsItem

from cdm_desktop.gui.prerequisites.items import ArrowItem, SkillItem
from cdm_desktop.gui.prerequisites.scene import GraphScene
from cdm_desktop.gui.widgets.theme import LIGHT
from cdm_desktop.storage.drafts import replacing

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
MOST_PIXELS, LONGEST_PNG = 30e6, 30_000
LONGEST_PDF = 14_400
"""PDF readers refuse a page of more points than this."""
ITEMS_AT_ONCE = 20
"""Python waits while a picture is played, so many short ones keep the window alive."""
TITLE = "Skills and their prerequisites"


def record(scene: GraphScene) -> tuple[list[QPicture], QSizeF]:
    """Return the scene as pictures, and their size. Call it on the main thread; any can write them."""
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
    bounds, option = scene.bounds(), QStyleOptionGraphicsItem()
    items: list[ArrowItem | SkillItem] = [*scene.arrows.values(), *scene.skills.values()]
    pictures = []
    for batch in batched(items, ITEMS_AT_ONCE, strict=False):
        pictures.append(QPicture())
        with QPainter(pictures[-1]) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for item in batch:
                painter.setTransform(item.sceneTransform().translate(-bounds.left(), -bounds.top()))
                item.paint(painter, option)
    scene.setPalette(QPalette())
    scene.select(*selection)
    return pictures, bounds.size()


def write_picture(pictures: list[QPicture], size: QSizeF, path: Path) -> None:
    file, dpi = QBuffer(), QPicture().logicalDpiX()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    longest = max(size.width(), size.height())

    def play(device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(0, 0, size.width(), size.height()), Qt.GlobalColor.white)
            for picture in pictures:
                time.sleep(0.015)  # the window's turn with the interpreter
                painter.drawPicture(0, 0, picture)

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
