"""The library stands alone, and imports point one way."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from support.programs import ROOT

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "cardlib").rglob("*.py")
}
# A room may import only from those before it.
ROOMS = [
    "deck",
    "hands",
    "_markup",
    "_describing",
    "_card_reader",
    "_nbval_plugin",
    "views",
    "drawing",
    "charts",
]
ROOMS += ["harness", "checks", "widgets"]
USE_THE_LIBRARY = """
import sys, cardlib.drawing, cardlib.views, cardlib.widgets
table = cardlib.widgets.dealer(7)
cardlib.drawing.draw_cards(table.hands[0]), cardlib.views.deal_frame(table.hands)
cardlib.widgets.stepper("shuffle")
print(*[name for name in sys.modules if name.startswith("cardlib")])
"""


def imports(module):
    """Inside functions too."""
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            found |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{each.name}" for each in node.names]
            found |= {name if name in FILES else node.module for name in names}
    return found & FILES.keys()


def room(module):
    return [*module.split("."), ""][1]


def test_the_library_loads_no_marking_code():
    loaded = subprocess.check_output([sys.executable, "-c", USE_THE_LIBRARY], text=True).split()
    assert not set(map(room, loaded)) & {"harness", "checks", "grading"}


def test_the_top_shows_the_library_and_what_is_built_on_it():
    folders = {path.parent.name for path in ROOT.glob("cardlib/*/__init__.py")}
    assert folders == {"widgets", "harness", "checks", "grading"}


def test_there_is_no_import_circle():
    graph = {module: imports(module) for module in FILES}
    assert set(TopologicalSorter(graph).static_order()) == FILES.keys()


def test_imports_point_one_way():
    for module in FILES.keys() - {"cardlib", "cardlib.__main__", "cardlib.grading"}:
        used = set(map(room, imports(module))) - {room(module)}
        if room(module) in ("harness", "grading"):  # they know no cards
            assert used <= {"_describing", "_markup", "harness"}, module
        else:
            assert used <= {"", *ROOMS[: ROOMS.index(room(module))]}, module
