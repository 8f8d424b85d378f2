import grimp
import networkx as nx

GUI = "cdm_desktop.gui"


def imports():
    """Those for type checking count too."""
    graph = grimp.build_graph("cdm_desktop", cache_dir=None)
    modules = graph.find_descendants(GUI)
    return nx.DiGraph(
        (m, other) for m in modules for other in graph.find_modules_directly_imported_by(m) & modules
    )


def test_the_windows_modules_import_each_other_in_no_circle():
    assert list(nx.simple_cycles(imports())) == []


def test_the_widgets_reach_no_screens_folder():
    graph = imports()
    reached = {far for module in graph if ".widgets." in module for far in nx.descendants(graph, module)}
    assert {module.split(".")[2] for module in reached} <= {"widgets", "shell"}
