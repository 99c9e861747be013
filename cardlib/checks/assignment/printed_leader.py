"""Read who leads in what main() printed.

The rule: the leader is the first player's number in each line that names the card or the lead.
"""

import re
from itertools import pairwise

from cardlib.checks.assignment.main_recorder import Hands
from cardlib.checks.assignment.printed_hands import Printout, players_named
from cardlib.checks.assignment.printed_words import Unclear, suits_in, tokens, value_token
from cardlib.deck import CardType

_OF_LEADING = re.compile(
    r"\blead|\b(start|begin|open)s\b(?! with)|(go|goes|plays?) first|(first|starting) (player|to)"
    r"|\bturn\b"
)
# As in leader=3 or {'leader': 3}, which are values printed for debugging.
_A_VARIABLE = re.compile(r"\w=|\{'")


def judge_the_leader(printouts: list[Printout], lead: CardType) -> Unclear | None:
    """Raise a Fault if a run names only the wrong player. Return Unclear if we cannot tell."""
    # If the words never change, they cannot say who leads in some way that we do not read.
    is_constant = all(printout.gaps == printouts[0].gaps for printout in printouts)
    claims = [players_with(printout, lead) for printout in printouts]
    unclear = None
    for printout, said in zip(printouts, claims, strict=True):
        holders = _holders(printout.games, lead)
        if (said or _bare_numbers(printout, lead)) in (holders, _holders(printout.deals, lead)):
            continue

        saw = f"In this deal, Player {min(holders)} has the {lead}."
        if is_constant or (said and said.isdisjoint(holders)):
            saw += " `main` should say so, with that player's number and no other."
            raise printout.run.fault(saw, _cause(printouts, claims, lead))
        unclear = Unclear(
            f"{saw} We could not read that, and that alone, in what `main` prints.",
            f"Print one line about who leads, as in “Player {min(holders)} has the {lead}”.",
            call=printout.run.call,
        )
    return unclear


def players_with(printout: Printout, lead: CardType, or_leading: bool = True) -> set[int]:
    """Collect the first player that each line about this card, `or_leading`, names."""
    lines = _lines_about(printout, lead)
    lines = [line for line in lines if or_leading or _names_the_card(line, lead)]
    return {player for line in lines for player in players_named(line.replace("none", "0"))[:1]}


def _lines_about(printout: Printout, lead: CardType) -> list[str]:
    """List the lines that name the card or the lead. One that ends in a colon takes in the next."""
    text = re.sub(r"(?<=\D):\s+", ": ", "\n".join(printout.gaps).lower())
    lines = [line for line in text.splitlines() if not _A_VARIABLE.search(line)]
    return [line for line in lines if _OF_LEADING.search(line) or _names_the_card(line, lead)]


def _names_the_card(line: str, card: CardType) -> bool:
    """Say whether a line has this card's value beside its suit, and no other suit."""
    pairs = pairwise(word for word in tokens(line) if word != "of")
    return {card.suit, value_token(card)} in map(set, pairs) and len(suits_in(line)) == 1


def _bare_numbers(printout: Printout, lead: CardType) -> set[int]:
    """Collect the numbers in the lines about the lead, as in “The 2 of Clubs is with 3”."""
    text = re.sub(r"\w+ of ", "", " ".join(_lines_about(printout, lead)))
    return {word for word in tokens(text) if isinstance(word, int)}


def _holders(deals: list[Hands], lead: CardType) -> set[int]:
    return {[lead in hand for hand in hands].index(True) + 1 for hands in deals}


def _cause(printouts: list[Printout], claims: list[set[int]], lead: CardType) -> str:
    """Say so if the number is off by the same 1 in every run."""
    for error, direction in ((1, "high"), (-1, "low")):
        if claims == [{n + error for n in _holders(each.games, lead)} for each in printouts]:
            return f"The number that it gives is always 1 too {direction}."
    return ""
