"""Runs and judges one learner's program against a rubric. It knows no subject.

These are the names that the rest of the package uses.
"""

from cardlib.harness.assignment_spec import FIRST_COLUMNS, NOTE_COLUMNS, AssignmentSpec, Mismatch
from cardlib.harness.bench import WHY_NONE, Bench, Case, WrongRules, established_cause
from cardlib.harness.calls import NOTHING, Call, Function, brief, same
from cardlib.harness.crashes import learner_lines, summarise
from cardlib.harness.evidence import excerpt
from cardlib.harness.faults import (
    Advice,
    Asking,
    Blocked,
    Borrowed,
    CheckerError,
    Crash,
    Exited,
    Fault,
    NotStarted,
    Overrun,
    RiskyHabit,
    Runaway,
)
from cardlib.harness.guard import Guard
from cardlib.harness.judging import judge
from cardlib.harness.output import CodeLine, Piece, joined
from cardlib.harness.ownership import (
    has_own_source,
    is_from_the_kit,
    is_learner_class,
    is_learner_function,
    own_methods,
)
from cardlib.harness.patches import Patches
from cardlib.harness.report import TOTAL, Report, Result, round_marks
from cardlib.harness.rubric import Judge, Part, Rubric, by_name, part
from cardlib.harness.snapshot import Snapshot
from cardlib.harness.source import (
    DEFINITIONS,
    Namespace,
    cells_run,
    global_names,
    loop_around,
    names_used,
    parse,
    source_of,
)
from cardlib.harness.stubs import has_no_constructor, is_blank, is_stub
from cardlib.harness.time_limits import STOPS, TICK, Allowance, repeat
