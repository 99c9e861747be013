"""Fit `pytest --nbval-lax` to a student's notebooks. It leaves every other test as it is."""

from typing import Any

import pytest

NBVAL_DEFAULT_SECONDS = 2000
# nbval then needs about as long again to read what an endless loop has printed.
CELL_SECONDS = 40


@pytest.hookimpl(trylast=True)  # a cell takes a finalizer only once pytest has set it up
def pytest_runtest_setup(item: Any) -> None:
    """Limit the time of a cell in one of this kit's notebooks, and ignore its stale outputs."""
    options = item.config.option
    if not hasattr(item, "cell") or not options.nbval_lax:
        return
    if not any("cardlib" in cell.source for cell in item.parent.nb.cells):
        return

    if item.parent.timed_out:
        pytest.skip("A cell above this one ran for too long.")
    if options.nbval_cell_timeout == NBVAL_DEFAULT_SECONDS:
        options.nbval_cell_timeout = CELL_SECONDS
        item.addfinalizer(lambda: setattr(options, "nbval_cell_timeout", NBVAL_DEFAULT_SECONDS))
    # VS Code leaves an edited cell with outputs and no count, which nbval refuses.
    if item.cell.execution_count is None:
        item.cell.outputs = []
