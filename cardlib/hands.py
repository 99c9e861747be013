"""What a program does with a deck: deal, sort, print, and find who leads."""

from collections.abc import Iterable

from cardlib.deck import DECK_SIZE, CardClass, CardSuitType, CardType, suit_name, value_name

PLAYERS = 4
TWO_OF_CLUBS = CardType(CardSuitType.CLUB, 2)


def deal_hands(deck: CardClass) -> list[list[CardType]]:
    """Deal a full deck one card at a time, clockwise. Player 1's hand comes first."""
    if deck.get_size() != DECK_SIZE:
        raise ValueError(
            f"dealing needs all {DECK_SIZE} cards, but this deck has {deck.get_size()}: "
            "shuffle_card() gathers them again"
        )
    hands: list[list[CardType]] = [[] for _ in range(PLAYERS)]
    for turn in range(DECK_SIZE):
        hands[turn % PLAYERS].append(deck.deal_card())
    return hands


def sort_cards(hand: Iterable[CardType], by_value: bool = True) -> list[CardType]:
    """Return a new list, by suit and then high to low.

    With by_value=False, the cards of one suit stay in the order they came in.
    """
    if by_value:
        return sorted(hand, key=lambda card: (card.suit.value, -card.value))
    return sorted(hand, key=lambda card: card.suit.value)


def print_cards(hand: Iterable[CardType]) -> None:
    """Print each card's suit, value and points, in columns."""
    print(f"{'Suit':<9}{'Value':<7}{'Points':>6}")
    for card in hand:
        print(f"{suit_name(card.suit):<9}{value_name(card.value):<7}{card.points:>6}")


def first_player(hands: Iterable[Iterable[CardType]]) -> int:
    """Return the number, 1 to 4, of the player who holds the 2 of Clubs and so leads."""
    for player, hand in enumerate(hands, start=1):
        for card in hand:
            # A suit of your own never equals cardlib's, but its name does.
            if card.suit.name == "CLUB" and card.value == 2:
                return player
    raise ValueError("none of these hands holds the 2 of Clubs: a card with suit CLUB and value 2")


def seeded_hands(seed: int) -> list[list[CardType]]:
    """The four hands that a seed names, as they are dealt."""
    deck = CardClass()
    deck.shuffle_card(seed)
    return deal_hands(deck)
