"""Whatever ends a run, grades.csv holds the marks that were done."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from classes import graded, read_rows, scores
from programs import PLAIN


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


def test_a_submission_does_not_outlive_a_grader_that_is_killed(tmp_path):
    waiting = tmp_path / "waiting"
    (tmp_path / "a.py").write_text(
        f"open({str(waiting)!r}, 'w').close()\nimport threading\n"
        + "threading.Event().wait()\n" * 99
    )
    command = [sys.executable, "-m", "cardlib", "grade", tmp_path, "--out", tmp_path / "out"]
    grader = psutil.Popen(command)
    while not waiting.exists():
        assert grader.poll() is None
        time.sleep(0.05)
    children = grader.children(recursive=True)
    grader.kill()
    grader.wait()
    _, alive = psutil.wait_procs(children, timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_a_full_disk_keeps_what_was_done(tmp_path, monkeypatch):
    write, out = Path.write_bytes, tmp_path / "out"

    def write_while_there_is_room(path, data):
        if path.parent == out and (out / ".reserve").exists() and any(out.glob("feedback/*")):
            write(path, data[:9])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_while_there_is_room)
    with pytest.raises(OSError, match="No space left.*holds the marks that were done"):
        graded(tmp_path, {f"s{number:03}.py": PLAIN for number in range(psutil.cpu_count() * 4)})
    assert set(scores(read_rows(out)).values()) == {"100", ""}
    assert sorted(os.listdir(out)) == ["code", "feedback", "grades.csv"]
