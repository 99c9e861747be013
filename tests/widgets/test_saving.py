"""What a Jupyter server does to a notebook as it saves it."""

import json
from copy import deepcopy
from types import SimpleNamespace

import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager
from nbformat import v4

from cardlib.widgets.saving import WIDGET_MIME_TYPE, _load_jupyter_server_extension, before_saving


def model(source):
    """A notebook with a picture and a slider, whose state is not saved."""
    view = {WIDGET_MIME_TYPE: {"model_id": "1"}}
    outputs = [
        v4.new_output("display_data", view | {"text/html": "cards", "text/plain": "2♣"}),
        v4.new_output("display_data", view | {"text/plain": "interactive(children=())"}),
        v4.new_output("stream", text="mine"),
    ]
    cells = [v4.new_markdown_cell("import cardlib"), v4.new_code_cell(outputs=outputs)]
    cells[1].source = source
    return {"type": "notebook", "content": v4.new_notebook(cells=cells, metadata={"widgets": {}})}


@pytest.mark.parametrize(
    "source",
    [
        "import cardlib",
        "import os, cardlib as c",
        ["x = 1\n", "from cardlib.widgets import dealer"],
    ],
)
def test_only_the_widgets_are_dropped(source):
    saved = model(source)
    wanted = deepcopy(saved)
    before_saving(saved)

    picture, slider, _ = wanted["content"].cells[1].outputs
    del picture.data[WIDGET_MIME_TYPE]
    slider.data = {"text/plain": saved["content"].cells[1].outputs[1].data["text/plain"]}
    assert saved == wanted
    assert "run the cell" in slider.data["text/plain"]


def test_a_widget_whose_state_is_saved_loses_nothing():
    saved = model("import cardlib")
    state = {"1": {"model_name": "OutputModel", "state": {"outputs": [{"text": "mine"}]}}}
    saved["content"].metadata.widgets["application/vnd.jupyter.widget-state+json"] = {"state": state}  # fmt: skip
    before = deepcopy(saved)
    before_saving(saved)
    assert saved == before


def test_the_hook_reaches_a_manager_that_a_later_extension_puts_in(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    waiting = []
    server = SimpleNamespace(contents_manager=None, io_loop=SimpleNamespace(add_callback=waiting.append))  # fmt: skip
    _load_jupyter_server_extension(server)
    server.contents_manager = FileContentsManager(root_dir=str(tmp_path))  # as Jupytext does
    waiting.pop()()
    server.contents_manager.save(model("import cardlib"), "a.ipynb")
    assert WIDGET_MIME_TYPE not in (tmp_path / "a.ipynb").read_text("utf-8")


@pytest.mark.parametrize(
    "saved",
    [
        model("import cardlibrary"),
        model("# import cardlib"),
        {"type": "file", "content": "import cardlib"},
        {"type": "directory"},
    ],
)
def test_other_files_are_left_alone(saved):
    before = deepcopy(saved)
    before_saving(saved)
    assert saved == before


def test_another_hook_still_runs_and_a_damaged_notebook_is_still_saved(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    paths = []
    manager = FileContentsManager(root_dir=str(tmp_path))
    manager.pre_save_hook = lambda path, **_: paths.append(path)
    at_once = SimpleNamespace(add_callback=lambda callback: callback())
    _load_jupyter_server_extension(SimpleNamespace(contents_manager=manager, io_loop=at_once))

    damaged = model("import cardlib")
    damaged["content"].cells[1].outputs[0].data[WIDGET_MIME_TYPE] = None
    del damaged["content"].cells[0]["source"]
    manager.save(damaged, "a.ipynb")
    assert paths == ["a.ipynb"]
    assert json.loads((tmp_path / "a.ipynb").read_bytes())["cells"][1]["source"] == [
        "import cardlib"
    ]
