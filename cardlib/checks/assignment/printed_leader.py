"""Read who leads in what main() printed.

Students word this in any way. So we sort the printed numbers by their position, such as "the
second word of a line of this shape", and look for a position that is right in every run.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from cardlib.checks.assignment.main_recorder import Hands
from cardlib.checks.assignment.printed_hands import Printout, players_named
from cardlib.checks.assignment.printed_words import Token, Unclear, tokens, value_token
from cardlib.deck import CardType
from cardlib.hands import PLAYERS
from cardlib.harness import Fault

# A word this far from a player's number may belong to the same sentence.
NEARBY = 8
# Words that plainly say who leads, and words that may.
_LEADS = re.compile(
    r"\b(?:player|p) ?(\d) (?:will )?(?:leads?|(?:go|goes|plays?) first|starts?(?! with))\b"
)
_OF_LEADING = re.compile(r"lead|start|begin|open|first(?! player)|first player is|\bturn\b")

# The numbers that one run printed in each position.
Numbers = dict[object, list[int]]


def judge_the_leader(printouts: list[Printout], lead: CardType) -> Unclear | None:
    """Raise a Fault unless some position names the holder of the lead card in every run.

    Where the output can be read in two ways, return advice that lists it for a person.
    """
    holders = [_holders(printout.games, lead) for printout in printouts]
    of_all_deals = [_holders(printout.deals, lead) for printout in printouts]

    def is_right(said: list[int], run: int) -> bool:
        """It may speak of the games that it showed, or of all its deals."""
        return set(said) == set(holders[run]) or said == of_all_deals[run]

    on_topic = [_numbers_by_position(printout, lead, only_on_topic=True) for printout in printouts]
    if _is_named(is_right, on_topic):
        return _other_leader(printouts, lead)
    numbers = [_numbers_by_position(printout, lead) for printout in printouts]
    if _is_named(is_right, numbers):
        saw = f"`main` prints the right player's number, but not in words about the {lead}."
        return Unclear(saw, call=printouts[0].run.call)

    # If the count of numbers varies, a heading may be standing in for a line that is missing.
    steady = [at for at in list(numbers[0]) if len({len(found[at]) for found in numbers}) == 1]
    is_first = _is_named(lambda said, run: said[:1] == holders[run][:1], numbers, steady)
    is_last = _is_named(lambda said, run: said[-1:] == holders[run][-1:], numbers, steady)
    if is_first or is_last:
        saw = f"`main` names the player with the {lead}, but it shows several deals or players."
        return Unclear(f"{saw} We could not tell which leader goes with which deal.")

    cause = ""
    for error, direction in ((1, "high"), (-1, "low")):
        if _is_named(partial(_is_off_by, error, holders), numbers):
            cause = f"The number that it gives is always 1 too {direction}."
    raise _wrong_leader(printouts, numbers, holders, lead, cause)


def _is_named(
    fits: Callable[[list[int], int], bool],
    numbers: list[Numbers],
    among: list[object] | None = None,
) -> bool:
    """Say whether some position's numbers fit in every run. By default, any position will do."""
    runs = list(enumerate(numbers))
    positions = list(numbers[0]) if among is None else among
    return any(all(fits(found[at], run) for run, found in runs) for at in positions)


def _wrong_leader(
    printouts: list[Printout],
    numbers: list[Numbers],
    holders: list[list[int]],
    lead: CardType,
    cause: str,
) -> Fault:
    """Make the fault for a program that does not give the holder's number."""
    miss = _clearest_miss(numbers, holders)
    deal = "this deal" if len(holders[miss]) == 1 else "the last deal"
    saw = f"In {deal}, Player {holders[miss][-1]} has the {lead}. "
    saw += "`main` should say so, with that player's number and no other."
    fault = printouts[miss].run.fault(saw, cause)
    if len(printouts[miss].deals) > 1 or (not cause and _may_use_names(printouts, holders, lead)):
        fault.review_reason = Unclear.review_reason
    return fault


def _holders(deals: list[Hands], lead: CardType) -> list[int]:
    """List the player who holds the lead card in each deal."""
    return [[lead in hand for hand in hands].index(True) + 1 for hands in deals]


def _is_off_by(error: int, holders: list[list[int]], said: list[int], run: int) -> bool:
    return set(said) == {player + error for player in holders[run]}


def _may_use_names(printouts: list[Printout], holders: list[list[int]], lead: CardType) -> bool:
    """Say whether the lines about the lead have a wording for each holder, as names would give."""
    pairs = set()
    for printout, players in zip(printouts, holders, strict=True):
        lines = [words for words in printout.lines if _is_about_the_lead(words, lead)]
        pairs.add((players[-1], str(lines)))
    return len(pairs) == len({lines for _, lines in pairs}) == PLAYERS


def _is_about_the_lead(words: list[Token], lead: CardType) -> bool:
    names_the_card = lead.suit in words and value_token(lead) in words
    return names_the_card or bool(_OF_LEADING.search(" ".join(map(str, words))))


def _other_leader(printouts: list[Printout], lead: CardType) -> Unclear | None:
    """Look for a sentence that gives another leader. If it never changes, raise a Fault."""
    claims = [_claims(printout, lead) for printout in printouts]
    # Several that hint at it may each be true, as “Player 1 does not have the 2 of Clubs” is.
    takes_hints = all(len(claim) < PLAYERS for claim in claims)

    for printout, claim in zip(printouts, claims, strict=True):
        holders = _holders(printout.deals, lead)
        for sentence, players in claim.items():
            is_plain = _LEADS.search(sentence)
            if players.intersection(holders) or not (is_plain or takes_hints):
                continue
            saw = f"Player {holders[0]} has the {lead}, but `main` also prints “{sentence}”."
            if not is_plain or not all(sentence in other for other in claims):
                return Unclear(saw, call=printout.run.call)
            fault = printout.run.fault(saw, "It prints those words in every deal.")
            fault.review_reason = Unclear.review_reason
            raise fault
    return None


def _claims(printout: Printout, lead: CardType) -> dict[str, set[Token]]:
    """Find the sentences about a player and the lead, and the numbers that each may mean."""
    claims: dict[str, set[Token]] = {}
    card = str(lead).lower()
    for sentence in re.split(r"[.!\n]", printout.text):
        if card not in sentence and not _OF_LEADING.search(sentence):
            continue
        if plain := _LEADS.search(sentence):
            claims[plain[0]] = {int(plain[1])}
        elif players := players_named(sentence):
            claims[sentence.strip()] = {*tokens(sentence), *players}
    return claims


def _clearest_miss(numbers: list[Numbers], holders: list[list[int]]) -> int:
    """Choose the run to show: the one that does least to single out the holder."""

    def mentions(run: int) -> tuple[int, int]:
        """Count the positions that give just this run's holder: beyond the usual, and in all."""
        holder = {holders[run][-1]}
        counts = [list(map(set, found.values())).count(holder) for found in numbers]
        # Some numbers are printed in every run, as the 2 of “2 of Clubs” is.
        return counts[run] - min(counts), counts[run]

    return min(range(len(numbers)), key=mentions)


def _numbers_by_position(
    printout: Printout, lead: CardType, only_on_topic: bool = False
) -> Numbers:
    """Collect the numbers that were printed in each position. Any other gives an empty list."""
    found: Numbers = defaultdict(list)
    heading = 0
    for above, words in pairwise([[], *filter(None, printout.lines)]):
        numbers = {at: word for at, word in enumerate(words) if isinstance(word, int)}
        is_under_a_heading = lead.suit in words or not numbers
        if "player" in words and not is_under_a_heading:
            heading = numbers[min(numbers)]
        # The number may stand on a line of its own, under the words that it completes.
        if only_on_topic and not any(_is_about_the_lead(line, lead) for line in (above, words)):
            continue

        # A line's shape is its words, with the numbers blanked out.
        shape = " ".join("#" if isinstance(word, int) else str(word) for word in words)
        for at, number in numbers.items():
            found[shape, at].append(number)
            # The shape varies if the line has a name in it, so go by each word nearby as well.
            if "player" in words and number <= PLAYERS + 1:
                nearby = range(max(at - NEARBY, 0), min(at + NEARBY, len(words)))
                for near in set(nearby).difference(numbers):
                    found["near", words[near], near - at].append(number)

        # A line may also speak of the player whose heading it stands under.
        if is_under_a_heading:
            found[shape, "heading"].append(heading)
    return found
