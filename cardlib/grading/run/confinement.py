"""Keep a process to one folder. This stops Python's ordinary means, and not an attack."""

import mimetypes
import os
import re
import sys
import tempfile
import traceback
import zoneinfo
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

MOST_LISTED = 10
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_LIBRARY_FOLDERS = ("site-packages", "dist-packages", "lib-dynload", "DLLs")
# Python's audit events. One on files is judged by its paths, and a command by its words.
_ON_FILES = (
    "open os.listdir os.scandir os.mkdir os.remove os.rmdir os.rename os.link os.truncate os.utime "
    "os.chmod os.chown os.chflags os.setxattr os.removexattr sqlite3.connect _winapi.CopyFile2"
)
_COMMANDS = "os.system subprocess.Popen os.posix_spawn"
_NEVER_ALLOWED = (
    "os.exec os.spawn os.fork os.forkpty os.startfile os.kill os.killpg multiprocessing.Process "
    "os.symlink os.mknod webbrowser.open socket.connect socket.bind socket.sendto socket.sendmsg "
    "socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.getnameinfo"
)
# Commands that only set up the terminal or name the system, perhaps given to a shell.
_HARMLESS = re.compile(
    r'(\S+ [-/]c "?)?((clear|cls|pause|color|title|chcp|mode|tput|uname|ver)( [\w :=,-]*)?'
    r'([|&;]+ *|"?$))*|file -b /[\w/@.+-]*/python[\d.]*',
    re.IGNORECASE,
)


def confine(folder: str | Path) -> list[str]:
    """From now on, refuse this process other files, other programs and the network.

    It may still read what it can import. Return a list, which grows as things are refused.
    """
    home = os.path.realpath(folder)
    libraries = [each for each in sys.path if Path(each).name in _LIBRARY_FOLDERS]
    # Under Homebrew, sysconfig names another path to the folder that modules are imported from.
    libraries += [os.path.dirname(tempfile.__file__), *sys.modules["cardlib"].__path__]
    _move_in(home, libraries)

    hook = _Hook(home, libraries)
    events = set(f"{_ON_FILES} {_COMMANDS} {_NEVER_ALLOWED}".split())

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in events:  # every id() and exec() comes here too, so this must be quick
            hook.check(event, args)

    sys.addaudithook(audit)
    # These have no event of their own.
    for name in vars(os).keys() & {"mknod", "mkfifo"}:
        setattr(os, name, lambda path, *_, **__: sys.audit("os.mknod", path))
    BaseProcess.start = lambda self: sys.audit("multiprocessing.Process")  # type: ignore[method-assign]
    return hook.refused


def _move_in(home: str, libraries: list[str]) -> None:
    """Work in `home`, and forget the variables, arguments and folders of whoever started us."""
    for name in os.environ.keys() - {"SYSTEMROOT"}:  # Windows cannot load its sockets without it
        del os.environ[name]
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home))
    os.environ.update(USER="student", USERNAME="student")
    os.environ["MPLBACKEND"] = "agg"  # a plot opens no window
    tempfile.tempdir = home
    os.chdir(home)

    sys.argv[:] = [""]
    sys.path[:] = [each for each in sys.path if _is_in(each, libraries)] + [home]
    sys.dont_write_bytecode = True
    sys.pycache_prefix = None


class _Hook:
    """Refuses what reaches outside `home`, and lists it in `refused`."""

    def __init__(self, home: str, libraries: list[str]) -> None:
        self.refused: list[str] = []
        self._home = home
        # The libraries themselves read these, for time zones, file types, cores and versions.
        tables = [*zoneinfo.TZPATH, *mimetypes.knownfiles, "/sys/fs/cgroup", sys.executable]
        tables.append("/System/Library/CoreServices/SystemVersion.plist")
        self._readable: list[Any] = [*libraries, *tables]
        self._readable += list(map(os.path.realpath, self._readable))

    def check(self, event: str, args: tuple[Any, ...]) -> None:
        """Raise PermissionError unless this event is allowed."""
        if event == "open" and str(args[0]) in (os.devnull, "/dev/stdout", "/dev/stderr"):
            return
        if event in _ON_FILES.split():
            target = self._path_outside(event, args)
            if not target:
                return
        else:
            # These give a program's name first, and then the whole command.
            target = _text(args[1] if event in ("subprocess.Popen", "os.posix_spawn") else args)
            if event in _COMMANDS.split() and _HARMLESS.fullmatch(target):
                return
        self._refuse(f"{event} {target[:300]!r}".removesuffix(" ''"))

    def _refuse(self, entry: str) -> None:
        """Raise PermissionError, and list `entry` if the student's code asked for it."""
        is_listed = True
        for frame, _ in traceback.walk_stack(sys._getframe()):
            code = frame.f_code
            if code.co_name.endswith("socketpair"):  # on Windows, asyncio's is made over loopback
                return
            # What a traceback looks up, or a library as it is imported, is not the student's doing.
            if frame.f_globals is vars(traceback) or code.co_name == "<module>":
                is_listed = not _is_in(code.co_filename, self._readable)
                break

        if is_listed and entry not in self.refused:
            self.refused.append(entry)
            del self.refused[MOST_LISTED:]
        raise PermissionError("grading allows no other folder, no other program and no network")

    def _path_outside(self, event: str, args: tuple[Any, ...]) -> str:
        """Return a path that this event may not use, or ""."""
        only_reads = event in ("os.listdir", "os.scandir")
        # Other calls may start from a `dir_fd`, and not say so. At worst, that folder is home.
        starts = [""] if only_reads else ["", self._home]
        if event == "open":
            path, mode, flags = args
            # A folder that is open can be changed through its `dir_fd`.
            only_reads = not (flags & _WRITING or os.path.isdir(path))
            if mode:  # this is open(), which has no `dir_fd`
                starts = [""]
        paths = args[:2] if event in ("os.rename", "os.link", "_winapi.CopyFile2") else args[:1]

        for path in paths:
            if isinstance(path, int):  # a number is a file that is open
                continue
            name = os.fsdecode(path or "").removeprefix("file:")  # SQLite takes an address too
            if only_reads and _is_in(name, self._readable):  # an installed file may be a link
                continue
            for start in starts:
                real = Path(start, name).resolve()
                if not _is_in(real, [self._home, *(self._readable if only_reads else [])]):
                    return real.as_posix()
        return ""


def _is_in(path: str | Path, folders: list[str]) -> bool:
    """Say whether a path is in one of these folders. Links are not followed."""
    return any(map(Path(os.path.abspath(path)).is_relative_to, folders))


def _text(value: object) -> str:
    """Write a command or an address as words, and leave out objects such as an environment."""
    if isinstance(value, list | tuple):
        return " ".join(filter(None, map(_text, value)))
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    return str(value) if isinstance(value, int) and value else ""
