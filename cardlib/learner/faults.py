"""What a judge raises, and what reading a card raises."""

from cardlib.harness.faults import BadValue, Fault

__all__ = ["Fault", "NotACard"]


class NotACard(BadValue):
    """The message says what is wrong with the thing, as a phrase."""
