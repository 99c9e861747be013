"""Judges that instructors wrote from an earlier guide import Fault from here."""

from cardlib.harness import Fault as Fault
