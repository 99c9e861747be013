"""Whatever ends a run, grades.csv holds the marks that were done."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
from support.programs import PLAIN
from support.submissions import graded, read_rows, scores, write_files

from cardlib.grading.run import supervisor


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals to a process group")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_keeps_what_was_done_and_leaves_no_process(tmp_path, ending):
    (tmp_path / "a.py").write_text(PLAIN)
    for number in range(psutil.cpu_count() + 2):
        (tmp_path / f"stuck{number}.py").write_text("sum(range(10**15))")
    command = [sys.executable, "-m", "cardlib", "grade", tmp_path, "--out", tmp_path / "out"]
    grader = psutil.Popen(
        command,
        start_new_session=True,
        stdout=subprocess.PIPE,
        text=True,
        # The tests may be running under nohup, or in the background.
        preexec_fn=lambda: [
            signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGHUP)
        ],
    )
    while not (tmp_path / "out" / "feedback" / "a.html").exists():
        assert grader.poll() is None
        time.sleep(0.05)
    children = grader.children(recursive=True)
    os.killpg(grader.pid, getattr(signal, ending))
    said = grader.communicate()[0]
    if ending != "SIGKILL":
        assert "grades.csv holds the marks that were done" in said
        assert grader.returncode == 130
    _, alive = psutil.wait_procs(children, timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    rows = read_rows(tmp_path / "out")
    assert rows.pop("a")["score"] == "100"
    assert {(row["status"], row["score"]) for row in rows.values()} == {("interrupted", "")}


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals to processes")
@pytest.mark.parametrize("method", [supervisor.START_METHOD, "spawn"])
def test_no_process_ends_of_a_signal_that_the_grader_has_yet_to_notice(tmp_path, method):
    write_files(tmp_path, {"class/a.py": PLAIN})
    script = (
        "import cardlib.grading, cardlib.grading.run.supervisor as supervisor;"
        f"supervisor.START_METHOD = {method!r}; cardlib.grading.grade('class', 'out')"
    )
    with (tmp_path / "said").open("w") as said:
        grader = psutil.Popen([sys.executable, "-c", script], cwd=tmp_path, stderr=said)
    while grader.poll() is None:
        with suppress(psutil.Error):
            for process in grader.children(recursive=True):
                process.send_signal(signal.SIGHUP)
                process.terminate()
        time.sleep(0.001)
    assert "died unexpectedly" not in (tmp_path / "said").read_text()
    assert scores(read_rows(tmp_path / "out")) == {"a": "100"}


def test_a_process_that_ends_as_it_starts_is_started_again(tmp_path, monkeypatch):
    follow = supervisor._Meter.follow

    def end_the_first(meter, pid):
        monkeypatch.undo()
        psutil.Process(pid).kill()
        follow(meter, pid)

    monkeypatch.setattr(supervisor._Meter, "follow", end_the_first)
    assert scores(graded(tmp_path, {"a.py": PLAIN})[0]) == {"a": "100"}


@pytest.fixture
def scratch():
    """A temporary folder with a short path, since a socket's path has about 100 bytes at most."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


def test_a_second_grader_is_refused_and_nothing_outlives_one_that_is_killed(tmp_path, scratch):
    (tmp_path / "a.py").write_text(
        "open('waiting', 'w').close()\nimport threading\n" + "threading.Event().wait()\n" * 99
    )
    command = [sys.executable, "-m", "cardlib", "grade", tmp_path, "--out", tmp_path / "out"]
    grader = psutil.Popen(command, env=os.environ | {"TMPDIR": str(scratch)})
    while not any(scratch.glob("*/waiting")):
        assert grader.poll() is None
        time.sleep(0.05)
    with pytest.raises(ValueError, match="another grader is at work"):
        graded(tmp_path, {"b.py": PLAIN})
    children = grader.children(recursive=True)
    grader.kill()
    grader.wait()
    _, alive = psutil.wait_procs(children, timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_a_full_disk_keeps_what_was_done(tmp_path, monkeypatch):
    write, out = Path.write_bytes, tmp_path / "out"

    def write_while_there_is_room(path, data):
        if (
            data
            and path.parent == out
            and any(out.glob("feedback/*"))
            and (out / ".unfinished").stat().st_size
        ):
            write(path, data[:9])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_while_there_is_room)
    with pytest.raises(OSError, match="No space left.*holds the marks that were done"):
        graded(tmp_path, {f"s{number:03}.py": PLAIN for number in range(psutil.cpu_count() * 4)})
    assert set(scores(read_rows(out)).values()) == {"100", ""}
    assert sorted(path.name for path in out.glob("[!.]*")) == ["code", "feedback", "grades.csv"]
    monkeypatch.undo()
    assert set(scores(graded(tmp_path, {})[0]).values()) == {"100"}


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"]
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("name", ["grades.csv", "import.csv", "feedback.zip"])
def test_a_file_that_excel_holds_leaves_the_earlier_results_whole(tmp_path, monkeypatch, name):
    sheet = "Student,ID,Section,Cards (7)\nPoints Possible,,,100\nOne,101,A,\n"
    write_files(tmp_path, {"export.csv": sheet, "marks.csv": "student,part,marks\none,total,50"})
    graded(tmp_path, {"one_101_9001_a.py": PLAIN}, sheet=tmp_path / "export.csv")
    before, rename = contents(out := tmp_path / "out"), Path.rename

    def as_on_windows(path, target):
        if path == out / name:
            raise PermissionError(errno.EACCES, "It is in use", str(path))
        return rename(path, target)

    options = {"sheet": tmp_path / "export.csv", "adjust": tmp_path / "marks.csv"}
    monkeypatch.setattr(Path, "rename", as_on_windows)
    with pytest.raises(OSError, match=f"{name} cannot be changed.*close it.*results are unchanged"):
        graded(tmp_path, {}, **options)
    assert contents(out) == before
    monkeypatch.undo()
    assert scores(graded(tmp_path, {}, **options)[0]) == {"one": "50"}
    assert scores(read_rows(out / "earlier-1")) == {"one": "100"}


def test_excel_holding_a_first_runs_grades_is_named_and_the_command_then_works(
    tmp_path, monkeypatch
):
    replace = Path.replace

    def as_on_windows(path, target):
        if target.name == "grades.csv" and target.exists():
            raise PermissionError(errno.EACCES, "Access is denied", str(path))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(OSError, match="grades.csv cannot be changed.*grades.csv is not complete"):
        graded(tmp_path, {"a.py": PLAIN})
    monkeypatch.undo()
    assert scores(graded(tmp_path, {})[0]) == {"a": "100"}
