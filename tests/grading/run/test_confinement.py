"""A submission keeps to itself. Every file and server here is one that the test makes."""

import json
import os
import socket
import subprocess
import sys

import pytest
from support.programs import PLAIN
from support.submissions import CELLS, code, graded, listed, notebook, scores, write_files

from cardlib.grading.run import supervisor

# Each line runs in one confined process, and gives its error and what was listed.
TRY_EACH = """
import json, sys
from cardlib.grading.run.confinement import confine
lines, port, library = json.load(sys.stdin)
sys.path.append(library)
refused = confine("home")
import glob, multiprocessing, os, pathlib, shutil, socket, sqlite3, subprocess, tempfile
import urllib.request, webbrowser
home = os.getcwd()
secret = os.path.join(os.path.dirname(home), "secret.txt")
os.mkdir("sub")
open("mine.txt", "w").close()
found = {}
for line in lines:
    error = ""
    try:
        exec(line)
    except Exception as raised:
        error = repr(raised)
    found[line] = error, refused[:]
    refused.clear()
    os.chdir(home)
print("\\n" + json.dumps(found))
"""
REFUSED = {
    "open(secret)": "secret.txt",
    "open(os.fsencode(secret), 'a')": "secret.txt",
    "pathlib.Path('sub/../../secret.txt').read_text()": "secret.txt",
    "os.chdir('..'); open('secret.txt')": "secret.txt",
    "os.chdir('..'); os.listdir()": "os.listdir",
    "assert glob.glob('../*')": "os.scandir",
    "open('../home2/a.txt', 'w')": "home2",
    "os.remove(secret)": "secret.txt",
    "os.truncate(secret, 0)": "secret.txt",
    "os.chmod(secret, 0)": "secret.txt",
    "os.rename(secret, 'taken')": "secret.txt",
    "os.replace('mine.txt', secret)": "secret.txt",
    "shutil.copy2(secret, 'taken')": "secret.txt",
    "shutil.copy('mine.txt', secret)": "secret.txt",
    "shutil.rmtree('../home2')": "home2",
    "os.link(secret, 'taken')": "secret.txt",
    "os.symlink(secret, 'taken')": "secret.txt",
    "tempfile.mkstemp(dir='../home2')": "home2",
    "sqlite3.connect(secret)": "secret.txt",
    "sqlite3.connect(f'file:{secret}?mode=ro', uri=True)": "secret.txt",
    "import pandas; pandas.read_csv(secret)": "secret.txt",
    "import numpy; numpy.fromfile(secret)": "secret.txt",
    "open(library + '/installed.py', 'a')": "installed.py",
    "sys.path.append('..'); import classmate": "os.listdir",
    "os.system('echo hello')": "echo hello",
    "os.system('clear; echo hello')": "echo hello",
    "subprocess.run([sys.executable, '-V'])": "-V",
    "multiprocessing.get_context('spawn').Process().start()": "multiprocessing",
    "os.kill(os.getpid(), 15)": "os.kill",
    "socket.socket().connect(('127.0.0.1', port))": "127.0.0.1",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', port))": "127.0.0.1",
    "urllib.request.urlopen(f'http://127.0.0.1:{port}', timeout=1)": "127.0.0.1",
    "webbrowser.BackgroundBrowser('none').open(f'http://127.0.0.1:{port}')": "127.0.0.1",
}
if os.name == "posix":
    IN_SUB = "fd = os.open('.', 0); os.chdir('sub'); "
    REFUSED |= {
        "open('link')": "secret.txt",
        "os.mkfifo('../pipe')": "pipe",
        IN_SUB + "os.open('../secret.txt', 0, dir_fd=fd)": "secret.txt",
        IN_SUB + "os.remove('../secret.txt', dir_fd=fd)": "secret.txt",
        "os.remove('installed.py', dir_fd=os.open(library, 0))": "site-packages",
    }
HARMLESS = [
    "import installed",
    "import getpass; getpass.getuser(); os.environ['USER']",
    "os.system('cls || clear'); os.system(''); subprocess.Popen('cls', shell=True).wait()",
    "os.system('mode con: cols=100')",
    # What platform.platform() does on macOS.
    "os.system('file -b /opt/homebrew/bin/python3.13')",
    "import contextlib\nwith contextlib.suppress(FileNotFoundError): open('/System/Library/CoreServices/SystemVersion.plist')",
    "os.chdir('sub'); open('../mine.txt', 'w').close(); os.listdir('..')",
    "os.makedirs('b/c'); shutil.copy2('mine.txt', 'b/c'); shutil.rmtree('b')",
    "tempfile.TemporaryFile(); tempfile.NamedTemporaryFile()",
    "tempfile.TemporaryDirectory().cleanup()",
    "pathlib.Path.home().joinpath('notes').write_text('')",
    "open(os.devnull, 'w'); pathlib.Path(os.devnull).read_text(); sqlite3.connect(':memory:')",
    "import pandas; pandas.Timestamp.now('Europe/Paris'); pandas.DataFrame([1]).style.to_html()",
    "import ipywidgets; ipywidgets.IntSlider()",
    "import asyncio; asyncio.run(asyncio.sleep(0))",
    "import platform, mimetypes; platform.platform(); mimetypes.guess_type('a.png')",
    "import inspect, cardlib; inspect.getsource(cardlib.CardClass)",
    "import traceback; exec(compile('traceback.format_stack()', secret, 'exec'))",
]


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    folder = tmp_path_factory.mktemp("confined")
    files = ["secret.txt", "classmate.py", "home/a", "home2/a", "venv/site-packages/installed.py"]
    write_files(folder, dict.fromkeys(files, "kept = 1"))
    if os.name == "posix":
        (folder / "home" / "link").symlink_to(folder / "secret.txt")
    with socket.create_server(("127.0.0.1", 0)) as server:
        given = [[*HARMLESS, *REFUSED], server.getsockname()[1], str(folder / "venv/site-packages")]
        command = [sys.executable, "-c", TRY_EACH]
        said = subprocess.check_output(command, cwd=folder, input=json.dumps(given), text=True)
    assert {(folder / name).read_text() for name in files} == {"kept = 1"}
    return json.loads(said.splitlines()[-1])


@pytest.mark.parametrize("line", REFUSED)
def test_what_reaches_outside_is_refused_and_listed(tried, line):
    error, refused = tried[line]
    assert error or "webbrowser" in line
    assert REFUSED[line] in refused[0]


@pytest.mark.parametrize("line", HARMLESS)
def test_a_harmless_habit_works_and_is_not_listed(tried, line):
    assert tried[line] == ["", []]


@pytest.mark.parametrize("method", [supervisor.START_METHOD, "spawn"])
def test_a_person_is_told_and_the_student_learns_nothing(tmp_path, monkeypatch, method):
    monkeypatch.setattr(supervisor, "START_METHOD", method)
    monkeypatch.setenv("TOKEN", "private")
    monkeypatch.setattr(sys, "argv", ["private"])
    write_files(tmp_path, {"private/answers.py": "", "secret.txt": "private"})
    monkeypatch.syspath_prepend(tmp_path / "private")
    secret = (tmp_path / "secret.txt").as_posix()
    catches = f"try:\n    print(open({secret!r}).read())\nexcept OSError:\n    pass\n"
    shows = "import os, sys\nraise ValueError(sys.argv, 'TOKEN' in os.environ, sys.path[0][-7:])"
    submissions = {
        "catches.ipynb": notebook([code(catches), *CELLS]),
        "dies.py": catches + "import os\nos.abort()\n" + PLAIN,
        "shows.ipynb": notebook([code(shows), code("import answers"), *CELLS]),
        "starts.py": "import os\nos.system('echo hello')\n" + PLAIN,
        "clears.py": "import os, subprocess\nos.system('clear')\nsubprocess.run('cls')\n" + PLAIN,
    }
    rows, gradebook = graded(tmp_path, submissions)
    assert set(scores(rows).values()) == {"100"}
    assert listed(rows).keys() == {"catches", "dies", "starts"}
    assert "echo hello" in listed(rows)["starts"]
    assert secret in listed(rows)["dies"]
    assert secret in str(gradebook)
    page = (tmp_path / "out" / "feedback" / "shows.html").read_text("utf-8")
    assert "], False, " in page
    assert "ModuleNotFoundError" in page
    assert "private" not in page


def test_a_plot_is_drawn_without_the_instructors_fonts_and_caches(tmp_path):
    pytest.importorskip("matplotlib")
    plot = "import matplotlib.pyplot as plt\nplt.bar([1], [2])\nplt.savefig('bars.png')\n"
    rows, _ = graded(tmp_path, {"a.py": plot + PLAIN})
    assert (scores(rows), listed(rows)) == ({"a": "100"}, {})
    assert "did not run" not in (tmp_path / "out" / "feedback" / "a.html").read_text("utf-8")
