"""The name under which the guide has an instructor's judge import Fault."""

from cardlib.harness import Fault as Fault
