import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import version
from unittest.mock import Mock, patch

import pytest
from support.kinds import WRONG
from support.programs import ROOT, edited

from cardlib.__main__ import main


def test_deal_prints_the_whole_program(capsys):
    assert main(["deal", "--seed", "42"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Seed 42"
    assert lines[-2:] == ["Player 3 has the 2 of Clubs", "Player 3 leads"]
    assert sum(line.startswith(("Diamond", "Club", "Heart", "Spade")) for line in lines) == 52


def test_a_deal_can_be_repeated_from_the_seed_it_shows(capsys):
    main(["deal"])
    first = capsys.readouterr().out
    main(["deal", "--seed", first.split()[1]])
    assert capsys.readouterr().out == first


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "required"),
        (["juggle"], "invalid choice"),
        (["deal", "--seed", "-1"], "whole number"),
        (["deal", "--seed", "1.5"], "whole number"),
        (["start", __file__], "is a file"),
        (["check", "nowhere.ipynb"], "no file called"),
        (["check", ROOT / "README.md"], "not an .ipynb or .py"),
        (["grade", ".", "--out", "results", "--column", "x"], "needs --sheet"),
        (["start", "--course", "nowhere.toml"], "no course file"),
        (["grade", ".", "--out", __file__], "is a file"),
        (["grade", ".", "--out", "."], "a folder of their own"),
        (["grade", __file__, "--out", "results", "--adjust", "nowhere.csv"], "no file called"),
        (["grade", "somewhere"], "--out"),
        (["grade", "nowhere", "--out", "results"], "does not exist"),
    ],
)
def test_a_bad_argument_gets_one_line(arguments, words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(list(map(str, arguments)))
    [line] = capsys.readouterr().err.splitlines()
    assert words in line


def test_an_empty_folder_and_a_damaged_file_are_named(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["grade", str(tmp_path), "--out", str(tmp_path / "out")])
    assert "holds no submissions" in capsys.readouterr().err
    (tmp_path / "a.ipynb").write_text("{")
    with pytest.raises(SystemExit, match="2"):
        main(["check", str(tmp_path / "a.ipynb")])
    assert "cannot be read: it is damaged" in capsys.readouterr().err


def test_start_opens_jupyterlab_and_leaves_ctrl_c_to_it(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "mine")

    def wait():
        if lab.wait.call_count == 1:
            raise KeyboardInterrupt
        lab.returncode = 3

    lab = Mock(returncode=None, **{"wait.side_effect": wait})
    with patch("subprocess.Popen", return_value=lab) as launch:
        assert main(["start", str(tmp_path)]) == 3
    assert launch.call_args.args[0][-2:] == ["jupyterlab", "00_start.ipynb"]
    assert launch.call_args.kwargs["cwd"] == tmp_path
    assert launch.call_args.kwargs["env"]["JUPYTER_CONFIG_PATH"].endswith(f"{os.pathsep}mine")


def test_ctrl_c_ends_a_command_without_a_traceback():
    with patch("builtins.print", side_effect=KeyboardInterrupt):
        assert main(["deal"]) == 130


def test_the_version_is_the_wheels(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"cardlib {version('cardlib-notebooks')}\n"


def test_help_says_that_grading_is_no_sandbox(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "--help"])
    assert "not a security sandbox" in " ".join(capsys.readouterr().out.split())


def test_start_from_a_wheel_copies_the_students_notebooks_and_keeps_their_work(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not any("instructor" in name or "solved" in name for name in wheel.namelist())
        config = "data/etc/jupyter/jupyter_server_config.d/cardlib.json"
        assert any(name.endswith(config) for name in wheel.namelist())
        assert "cardlib/_jupyter/labconfig/page_config.json" in wheel.namelist()
        wheel.extractall(tmp_path / "site")
    mine = tmp_path / "my lessons"
    mine.mkdir()
    (mine / "assignment.ipynb").write_text("my work")
    (tmp_path / "site" / "cardlib" / "notebooks" / "01_cards.ipynb").write_text('{"cells": []}')
    start = [sys.executable, "-m", "cardlib", "start", mine, "--no-launch"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run(start, cwd=tmp_path, env=environment, check=True)
    assert sorted(os.listdir(mine)) == sorted(p.name for p in ROOT.glob("notebooks/*.ipynb"))
    assert (mine / "assignment.ipynb").read_text() == "my work"
    assert json.loads((mine / "01_cards.ipynb").read_text()) == {"cells": []}


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_python_whose_prefix_is_a_link_as_homebrews_is(tmp_path):
    link = tmp_path / "opt"
    link.symlink_to(sys.base_prefix)
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.base_prefix = sys.base_exec_prefix = {str(link)!r}"
    )
    work = tmp_path / "my-packages"
    work.mkdir()
    # Grading has not imported these, so it must be able to find them.
    late = ("random.shuffle(", "import fractions, numpy; random.shuffle(")
    (work / "a.py").write_text(edited(*WRONG["the Hearts boundary"][-1], late))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(work)])}
    watching = (
        "import a, cardlib.widgets as w; print(w.watch(a.main)._repr_mimebundle_()['text/plain'])"
    )
    for arguments, words in (
        (["-m", "cardlib", "check", work / "a.py"], "93 of 100"),
        (["-X", "utf8", "-c", watching], "`main` is called"),
    ):
        result = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True)
        assert words in result.stdout.decode()
