"""Real JupyterLab on loopback, in Chromium, on a copy of the notebooks."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urljoin

import psutil
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]
SERVER = """
c.ServerApp.ip = "127.0.0.1"
c.ServerApp.port = 0
c.ServerApp.allow_root = True
c.LabApp.open_browser = False
c.LabApp.expose_app_in_browser = True
c.JupyterNotebookApp.expose_app_in_browser = True
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
"""


@contextmanager
def jupyterlab(folder, notebook="00_start.ipynb", command=("cardlib", "start", ".")):
    """Run this Python module in `folder`/lessons, and give a page that shows a notebook."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    (home := folder / "jupyter").mkdir(exist_ok=True)
    (home / "jupyter_server_config.py").write_text(SERVER)
    for stale in home.glob("jpserver-*.json"):
        stale.unlink()
    (lessons := folder / "lessons").mkdir(exist_ok=True)
    environment = os.environ | dict.fromkeys(names, str(home))
    starter = psutil.Popen(
        [sys.executable, "-m", *command], cwd=lessons, env=environment, stderr=subprocess.DEVNULL
    )
    try:
        server = _wait_for_server(home, starter)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(60_000)
            page.goto(f"{server['url']}lab/tree/{notebook}?token={server['token']}")
            page.wait_for_selector(".jp-Notebook .jp-Cell")
            yield page
    finally:
        for process in (*starter.children(recursive=True), starter):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        starter.wait()


def wait_for_kernel(page):
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def run_all(page):
    wait_for_kernel(page)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")


def reopen(page, path):
    """Begin a new sitting at a path such as lab/tree/NAME, with no kernel left from the last."""
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    page.goto(urljoin(page.url, f"/{path}"))
    page.wait_for_selector(".jp-Notebook .jp-Cell")
    wait_for_kernel(page)


def save(page):
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")


def show_cell(page, index):
    page.evaluate("i => jupyterapp.shell.currentWidget.content.scrollToItem(i, 'start')", index)


def _wait_for_server(home, starter):
    for _ in range(600):
        assert starter.poll() is None, "JupyterLab did not start"
        for path in home.glob("jpserver-*.json"):
            with suppress(ValueError):
                return json.loads(path.read_text())
        time.sleep(0.1)
    raise TimeoutError("JupyterLab did not start")
