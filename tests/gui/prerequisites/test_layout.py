from itertools import combinations

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF

from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.gui.prerequisites.layout import HEIGHT, ROW, WIDTH, tidy
from cdm_desktop.gui.prerequisites.scene import GraphScene

SKILLS = [f"S{number}" for number in range(14)]
graphs = st.lists(st.sampled_from(list(combinations(SKILLS, 2))), max_size=30).map(tuple).map(Prerequisites)


@given(graphs)
def test_prerequisites_stand_to_the_left_and_no_skills_overlap(graph):
    places = tidy(SKILLS, graph)
    assert places.keys() == set(SKILLS)
    assert all(places[before][0] < places[after][0] for before, after in graph.arrows)
    for (x, y), (other_x, other_y) in combinations(places.values(), 2):
        assert abs(x - other_x) > WIDTH or abs(y - other_y) > HEIGHT


def test_a_tree_has_no_crossings():
    graph = Prerequisites(tuple((SKILLS[(n - 1) // 2], SKILLS[n]) for n in range(1, 14)))
    places = tidy(sorted(SKILLS), graph)
    for (a, b), (c, d) in combinations(graph.arrows, 2):
        if places[a][0] == places[c][0]:
            assert (places[a][1] - places[c][1]) * (places[b][1] - places[d][1]) >= 0


@given(graphs)
def test_implied_arrows_and_loops_agree_with_networkx(graph):
    reference = nx.DiGraph(graph.arrows)
    assert graph.implied == set(graph.arrows) - set(nx.transitive_reduction(reference).edges)
    for skill in reference:
        assert graph.before([skill]) == nx.ancestors(reference, skill)
        assert graph.after([skill]) == nx.descendants(reference, skill)
        for earlier in graph.before([skill]):
            assert len(graph.loop((skill, earlier))) == nx.shortest_path_length(reference, earlier, skill)


def test_three_unconnected_skills_stand_in_a_row_so_that_arrows_can_run_between_them():
    assert {y for _, y in tidy(SKILLS[:3], Prerequisites()).values()} == {0}


def test_an_arrow_up_a_column_passes_behind_no_skill(qapp):
    scene = GraphScene(qapp)
    scene.draw({"A": (0, 0), "B": (0, ROW), "C": (0, 2 * ROW)}, Prerequisites((("C", "A"),)))
    path, between = scene.arrows["C", "A"].path(), QRectF(-WIDTH / 2, ROW - HEIGHT / 2, WIDTH, HEIGHT)
    assert not any(between.contains(path.pointAtPercent(step / 100)) for step in range(101))
    scene.deleteLater()
