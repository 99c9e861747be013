"""A shuffle, a deal and a sort, taken apart into steps."""

from collections.abc import Iterator

from cardlib._markup import Picture, caption
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardClass, CardType
from cardlib.drawing import draw_cards, table_picture
from cardlib.hands import PLAYERS, seeded_hands, sort_cards


def shuffle_steps(seed: int) -> Iterator[Picture]:
    """A picture of the new deck, and then one for each swap."""
    deck = CardClass()
    deck.shuffle_card(seed)
    cards = list(FRESH_ORDER)
    yield caption("A new deck: the first index is 0, and the last is 51.") + draw_cards(cards)

    for i in range(DECK_SIZE - 1, 0, -1):
        # A settled card never moves again, so the shuffled deck gives away every pick.
        j = cards.index(deck.deal_card())
        move = f"the {cards[i]} swaps with the {cards[j]}" if i != j else f"the {cards[i]} stays"
        cards[i], cards[j] = cards[j], cards[i]
        ending = "The deck is shuffled." if i == 1 else f"Index {i} is settled."
        sentence = f"We pick an index from 0 to {i}, and get {j}: {move}. {ending}"
        yield caption(f"Step {DECK_SIZE - i}. {sentence}") + draw_cards(cards, mark=(i, j))


def deal_steps(seed: int) -> Iterator[Picture]:
    """A picture of the empty table, and then one for each card that is dealt."""
    hands = seeded_hands(seed)
    so_far: list[list[CardType]] = [[] for _ in hands]
    sentence = caption("The deck is shuffled, and nobody has a card.")
    yield sentence + table_picture(so_far, "52 to deal")

    for turn in range(DECK_SIZE):
        lap, seat = divmod(turn, PLAYERS)
        card = hands[seat][lap]
        so_far[seat].append(card)
        sentence = caption(
            f"Card {turn + 1}. Turns count from 0, so `turn` is {turn}, and `turn % 4` is {seat}: "
            f"the {card} goes to `hands[{seat}]`, which is Player {seat + 1}."
        )
        yield sentence + table_picture(so_far, f"{DECK_SIZE - turn - 1} to deal", raised=card)


def sort_steps(seed: int) -> Iterator[Picture]:
    """A picture of Player 1's hand, and then one for each card that is put in its place."""
    # Python sorts a short list by inserting each item among those before it.
    hand = seeded_hands(seed)[0]
    sentence = caption("Player 1's hand, as dealt. One card alone is already in order.")
    yield sentence + draw_cards(hand)

    for size, card in enumerate(hand[1:], start=2):
        done = sort_cards(hand[:size])
        place = done.index(card)
        stays = place == size - 1
        move = "stays where it is" if stays else f"moves in front of the {done[place + 1]}"
        ending = "The hand is sorted." if size == len(hand) else f"The first {size} are in order."
        yield caption(f"The {card} {move}. {ending}") + draw_cards(done + hand[size:], mark=[place])


STEPS = {"shuffle": shuffle_steps, "deal": deal_steps, "sort": sort_steps}
