from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.domain.edits.skill_edits import with_prerequisites, with_skills
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.gui.prerequisites.items import BOX, Light, Note, Support
from cdm_desktop.gui.prerequisites.layout import tidy
from cdm_desktop.gui.prerequisites.scene import GraphScene
from cdm_desktop.gui.prerequisites.view import CanvasView

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
EQUIVALENT, ADDING, MIXED, WORDS = (
    "Equivalent fractions",
    "Adding fractions",
    "Mixed numbers",
    "Word problems",
)


@pytest.fixture
def step(on_canvas, qtbot):
    on_canvas.window.activateWindow()
    qtbot.waitUntil(on_canvas.window.isActiveWindow)
    on_canvas.window.prerequisites.canvas.setFocus()
    return on_canvas.window.prerequisites


@pytest.fixture
def keys(qtbot):
    def press(*keys, held=Modifier.NoModifier):
        for key in keys:
            (qtbot.keyClicks if isinstance(key, str) else qtbot.keyClick)(
                QApplication.focusWidget(), key, held
            )

    return press


@pytest.fixture
def click(step, qtbot):
    def click(name, held=Modifier.NoModifier):
        point = step.canvas.mapFromScene(step.scene.skills[name].pos())
        qtbot.mouseClick(step.canvas.viewport(), LEFT, held, point)

    return click


@pytest.fixture
def diagnosed(user, step, qtbot):
    user.shortcut(Key.Key_R)
    user.visit("Prerequisites")
    qtbot.waitUntil(lambda: user.skill(MIXED).mark is not None)


def lit(step, light):
    return {key for key, item in (step.scene.skills | step.scene.arrows).items() if item.light is light}


def export(user, step, kind, path):
    user.choose(path)
    (action,) = (action for action in step.exports.actions() if kind in action.text())
    step.exports.popup(QPoint())
    user.qtbot.mouseClick(step.exports, LEFT, pos=step.exports.actionGeometry(action).center())
    user.wait()


def test_the_first_layout_puts_prerequisites_to_the_left_and_no_skill_on_another(on_canvas):
    user = on_canvas
    arrows = user.test.prerequisites.arrows
    assert arrows
    assert all(user.skill(before).x() < user.skill(after).x() for before, after in arrows)
    skills = set(user.window.prerequisites.scene.skills.values())
    assert not any(skills & set(skill.collidingItems()) for skill in skills)


def test_a_cycle_is_refused_and_named(on_canvas):
    user = on_canvas
    before = user.test
    user.draw_arrow("Mixed numbers", "Equivalent fractions")
    assert user.test is before
    for words in ("cycle", "Mixed numbers", "Equivalent fractions", "Adding fractions"):
        assert words in user.message


def test_a_skill_dropped_on_another_adds_an_arrow_and_goes_back(on_canvas):
    user = on_canvas
    place = user.skill("Mixed numbers").pos()
    user.drag(place, user.skill("Word problems").pos())
    assert ("Mixed numbers", "Word problems") in user.test.prerequisites.arrows
    assert user.skill("Mixed numbers").pos() == place


def test_a_moved_skill_keeps_its_place_in_the_project_and_undo_puts_it_back(on_canvas):
    user = on_canvas
    skill = user.skill("Equivalent fractions")
    place = skill.pos()
    user.drag(place, place + QPointF(0, 90))
    assert abs(skill.y() - place.y() - 90) < 2
    assert user.test.skills[0].position == (skill.x(), skill.y())
    user.shortcut(Qt.Key.Key_Z)
    assert skill.pos() == place
    assert not user.window.isWindowModified()


def test_a_clicked_arrow_is_deleted_with_the_delete_key(on_canvas, qtbot):
    user, arrow = on_canvas, ("Adding fractions", "Mixed numbers")
    step = user.window.prerequisites
    others = set(user.test.prerequisites.arrows) - {arrow}
    point = step.canvas.mapFromScene(step.scene.arrows[arrow].path().pointAtPercent(0.8))
    qtbot.mouseClick(step.canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert "Delete" in user.buttons()
    qtbot.keyClick(step.canvas, Qt.Key.Key_Delete)
    assert set(user.test.prerequisites.arrows) == set(step.scene.arrows) == others


def test_targets_that_would_close_a_loop_are_barred_during_the_drag(user, step, qtbot):
    viewport, at = step.canvas.viewport(), step.canvas.mapFromScene
    qtbot.mousePress(viewport, LEFT, pos=at(user.skill(MIXED).dot))
    assert lit(step, Light.BARRED) == {EQUIVALENT, ADDING}
    qtbot.mouseMove(viewport, end := at(user.skill(EQUIVALENT).pos()))
    assert step.scene.preview.isVisible()
    assert lit(step, Light.LOOP) == {EQUIVALENT, (EQUIVALENT, ADDING), (ADDING, MIXED)}
    qtbot.mouseRelease(viewport, LEFT, pos=end)
    assert not lit(step, Light.BARRED)
    assert f"“{EQUIVALENT} → {ADDING}” and “{ADDING} → {MIXED}”" in user.message


def test_a_skill_dragged_from_the_list_lands_where_it_is_dropped(user, step, qtbot):
    names, spot = step.editor.panel.list, QPoint(120, 40)
    end = names.viewport().mapFromGlobal(step.canvas.viewport().mapToGlobal(spot))
    row = names.visualRect(names.model().index(names.names.index(MIXED), 0))
    qtbot.mousePress(names.viewport(), LEFT, pos=row.center())
    qtbot.mouseMove(names.viewport(), end)
    qtbot.mouseRelease(names.viewport(), LEFT, pos=end)
    skill = user.test.skills[user.test.skill_names.index(MIXED)]
    assert skill.position == step.canvas.mapToScene(spot).toTuple()


def test_a_band_selects_many_and_they_move_as_one_edit(user, step):
    before, bounds = dict(step.scene.places), step.scene.bounds().adjusted(8, 8, -8, -8)
    user.drag(bounds.topLeft(), bounds.bottomRight())
    assert len(step.scene.selected_skills()) == len(before)
    user.drag(user.skill(MIXED).pos(), user.skill(MIXED).pos() + QPointF(0, 50))
    assert all(abs(s.position[1] - before[s.name][1] - 50) < 2 for s in user.test.skills)
    user.shortcut(Key.Key_Z)
    assert step.scene.places == before


def test_several_skills_are_deleted_with_their_arrows(user, step, click, keys):
    click(MIXED)
    click(WORDS, Modifier.ShiftModifier)
    keys(Key.Key_Delete)
    assert not {MIXED, WORDS} & {*user.test.skill_names, *step.scene.skills}
    assert len(step.scene.arrows) == 3


def test_a_double_click_renames_and_escape_does_not(user, step, qtbot, keys):
    qtbot.mouseDClick(step.canvas.viewport(), LEFT, pos=step.canvas.mapFromScene(user.skill(MIXED).pos()))
    keys("<b>Improper", Key.Key_Return)
    assert (ADDING, "<b>Improper") in user.test.prerequisites.arrows
    renamed = user.test
    keys(Key.Key_F2, "Other", Key.Key_Escape)
    assert user.test is renamed
    keys(Key.Key_F2, WORDS, Key.Key_Return)
    assert user.test is renamed
    assert WORDS in user.message


def test_a_selected_skill_lights_what_is_before_and_after_and_lists_its_questions(user, step, click):
    click(ADDING)
    assert lit(step, Light.BEFORE) == {EQUIVALENT, (EQUIVALENT, ADDING)}
    assert lit(step, Light.AFTER) == {ADDING, MIXED, WORDS, (ADDING, MIXED), (ADDING, WORDS)}
    qmatrix = user.test.qmatrix
    questions = [name for at, name in enumerate(qmatrix.questions) if ADDING in qmatrix.skills_of(at)]
    assert ", ".join(questions) in step.editor.panel.details.toPlainText()
    assert ADDING in step.canvas.accessibleDescription()


def test_the_keys_alone_find_connect_move_and_reverse(user, step, keys):
    keys(Key.Key_F, held=Modifier.ControlModifier)
    keys("mixed", Key.Key_Return)
    assert step.scene.selected_skills() == step.editor.panel.list.names == [MIXED]
    x, y = step.scene.places[MIXED]
    keys(Key.Key_Right, held=Modifier.ControlModifier)
    assert step.scene.places[MIXED] == (x + 20, y)
    keys(Key.Key_Return, Key.Key_Up if user.skill(WORDS).y() < y else Key.Key_Down, Key.Key_Return)
    assert (MIXED, WORDS) in user.test.prerequisites.arrows
    assert [arrow for arrow, item in step.scene.arrows.items() if item.implied] == [(ADDING, WORDS)]
    keys(Key.Key_A, Key.Key_A, Key.Key_R)
    assert step.scene.selected_arrows() == [(WORDS, MIXED)]
    assert (MIXED, WORDS) not in user.test.prerequisites.arrows
    keys(Key.Key_Escape, Key.Key_Left, Key.Key_Left)
    assert step.scene.selected_skills() == [ADDING]


def test_the_view_zooms_about_the_pointer_pans_and_fits(user, step, qtbot):
    canvas, point = step.canvas, QPoint(200, 150)
    fitted, under = canvas.zoom, canvas.mapToScene(point)
    turn = QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, Modifier.ControlModifier
    QApplication.sendEvent(
        canvas.viewport(), QWheelEvent(point, point, *turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    assert canvas.zoom > fitted
    assert (canvas.mapFromScene(under) - point).manhattanLength() <= 2
    qtbot.mousePress(canvas.viewport(), Qt.MouseButton.MiddleButton, pos=point)
    qtbot.mouseMove(canvas.viewport(), end := point + QPoint(60, 30))
    qtbot.mouseRelease(canvas.viewport(), Qt.MouseButton.MiddleButton, pos=end)
    assert (canvas.mapFromScene(under) - end).manhattanLength() <= 2
    user.press("Fit")
    assert canvas.zoom == pytest.approx(fitted)


def test_tidy_puts_a_strayed_skill_back_in_its_layer(user, step):
    before = dict(step.scene.places)
    user.drag(user.skill(MIXED).pos(), user.skill(EQUIVALENT).pos() + QPointF(0, 130))
    assert step.scene.places != before
    user.press("Tidy")
    assert {skill.name: skill.position for skill in user.test.skills} == before


def test_the_table_adds_changes_and_deletes_arrows(user, step, qtbot, keys):
    tabs, table = step.editor.tabs, step.editor.table
    qtbot.mouseClick(tabs, LEFT, pos=tabs.tabRect(1).center())

    def enter(row, column, text):
        qtbot.mouseClick(
            table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center()
        )
        keys(Key.Key_F2, text, Key.Key_Return)
        user.wait()

    enter(6, 0, "mixed numbers")
    enter(6, 1, WORDS)
    assert user.test.prerequisites.arrows[6] == (MIXED, WORDS)
    enter(6, 1, EQUIVALENT)
    assert "cycle" in user.message
    enter(6, 0, EQUIVALENT)
    assert user.test.prerequisites.arrows[6] == (EQUIVALENT, WORDS)
    assert user.read(table)["Note"][6] == "Implied by other arrows"
    keys(Key.Key_Delete)
    assert len(user.test.prerequisites.arrows) == 6


def test_skills_show_the_share_secure_and_then_one_students_states(user, step, diagnosed, qtbot):
    states = verdicts(user.test).states
    column = states[:, user.test.skill_names.index(MIXED)]
    share = (column == State.SECURE).sum() / (column != State.NOT_ASSESSED).sum()
    assert user.skill(MIXED).mark.caption == f"{share:.0%} secure"
    for _ in range(3):
        qtbot.keyClick(step.students, Key.Key_Down)
    assert user.test.responses.students.ids[2] in step.students.currentText()
    for name, state in zip(user.test.skill_names, states[2], strict=True):
        assert State(state).word in user.skill(name).mark.caption


def test_a_new_arrow_is_diagnosed_and_one_undo_brings_back_the_old_results(user, diagnosed, qtbot):
    before = user.test
    user.draw_arrow(MIXED, WORDS)
    assert user.skill(MIXED).mark is None
    qtbot.waitUntil(lambda: not user.test.stale, timeout=30_000)
    after = user.test
    assert after.assessment.fit is not before.assessment.fit
    user.shortcut(Key.Key_Z)
    assert user.test is before
    user.window.document.history.redo()
    assert user.test is after


@pytest.mark.parametrize("change", ["frozen", "method"])
def test_a_frozen_model_or_another_change_waits_for_the_user(user, step, diagnosed, change):
    value = {"frozen": True, "method": replace(user.test.assessment.method, name="ml")}[change]
    user.window.document.edit("Change", user.test.changed(**{change: value}))
    user.draw_arrow(MIXED, WORDS)
    assert user.test.stale
    assert not step.refit.running


@pytest.mark.parametrize("name", ["=1+1", '-Muñoz, "a"; b', "to"])
def test_exported_arrows_are_safe_in_a_spreadsheet_and_read_back(user, step, click, tmp_path, name):
    assert step.scene.edits.rename(ADDING, name)
    arrows = user.test.prerequisites.arrows
    export(user, step, "CSV", path := tmp_path / "arrows.csv")
    assert not any(line.lstrip('"')[0] in "=-" for line in path.read_text("utf-8-sig").splitlines())
    assert step.scene.edits.delete((), arrows)
    user.press("Open arrows…", choosing=path)
    assert user.test.prerequisites.arrows == arrows


def test_the_picture_is_written_in_three_kinds(user, step, click, tmp_path):
    click(ADDING)
    for kind in ("PNG", "SVG", "PDF"):
        export(user, step, kind, tmp_path / f"graph.{kind.lower()}")
    image = QImage(str(tmp_path / "graph.png"))
    corner = (user.skill(WORDS).pos() + BOX.topLeft() + QPointF(12, 8) - step.scene.bounds().topLeft()) * 2
    assert image.pixelColor(corner.toPoint()).name() == "#f4f6f9"
    assert MIXED in (tmp_path / "graph.svg").read_text("utf-8")
    assert (tmp_path / "graph.pdf").read_bytes().startswith(b"%PDF")
    assert step.scene.selected_skills() == [ADDING]


def test_a_large_graph_is_laid_out_in_the_background(user, step, qtbot):
    arrows = tuple((f"S{n // 2}", f"S{n}") for n in range(1, 100))
    grown = with_skills(user.test, [Skill(f"S{n}") for n in range(100)])
    user.window.document.edit("Grow", with_prerequisites(grown, Prerequisites(arrows)))
    assert "Laying out" in step.summary.text()
    qtbot.waitUntil(lambda: len(step.scene.arrows) == 99)
    assert step.editor.isEnabled()


def test_a_read_only_scene_leads_long_arrows_round_skills_and_shows_notes(themed, qtbot, qapp):
    graph = Prerequisites((("a", "b"), ("b", "c"), ("c", "d"), ("a", "d")))
    scene = GraphScene(qapp)
    qtbot.addWidget(CanvasView(scene))
    in_a_row = {name: (x, 0.0) for name, (x, _) in tidy("abcd", graph).items()}
    scene.draw(in_a_row, graph)
    points = [scene.arrows["a", "d"].path().pointAtPercent(at / 100) for at in range(100)]
    assert not any(BOX.translated(*in_a_row[name]).contains(point) for name in "bc" for point in points)
    scene.note_arrows({("a", "b"): Note("<Doubtful>", Support.DOUBTED)})
    assert "&lt;Doubtful&gt;" in scene.arrows["a", "b"].toolTip()
