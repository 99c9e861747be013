"""Mend a broken part for the sake of the parts that need it, so that one slip costs one part.

A class is mended in place, so that it keeps its other methods. The bench undoes all of this.
"""

import inspect
import random
import re
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from enum import Enum, EnumType, IntEnum
from functools import partial, partialmethod, wraps
from operator import attrgetter
from typing import Any

import cardlib
from cardlib.checks.card_bench import CardBench
from cardlib.deck import DECK_SIZE, CardSuitType, CardType
from cardlib.harness.crashes import learner_frames
from cardlib.harness.findings import Advice, Fault, NotStarted, Runaway
from cardlib.harness.origin import has_no_constructor, is_from_the_kit, names_used, source_of
from cardlib.harness.rubric import Judge, Part, part
from cardlib.learner import any_card, any_deck
from cardlib.learner.any_card import POINTS_NAME, SUITS, VALUE_NAME, NotACard, fields_of, identify
from cardlib.learner.any_deck import list_name, spellings, stored
from cardlib.rules import HANDOUT, Rules


def mend_cards(bench: CardBench, fault: Fault) -> str:
    if "CardSuitType" in fault.culprits:
        mend_suits(bench, fault)
    if "CardType" in fault.culprits:
        card_class = _class_to_mend(bench, "CardType")
        _go_on_past_errors(card_class, fault, _store_suit_and_value)
        card_class.__getattr__ = _field_by_another_name
        card_class.__repr__ = lambda card: repr(identify(card))
        mend_equality(bench, fault)
    if not isinstance(fault, NotStarted):
        return "Fix your suits and cards first."
    return "Your suits and cards are not there yet. If you have written them, run the cells above."


def mend_suits(bench: CardBench, _: Fault) -> None:
    """Four distinct suits. They have the task's names, and any of the student's spellings too."""
    own = bench.lookup("CardSuitType")
    members: dict[str, Any] = dict(own.__members__) if isinstance(own, EnumType) else {}
    start = min((each.value for each in members.values() if type(each.value) is int), default=1)
    names = [*CardSuitType.__members__, *(name for name in members if name.upper() in SUITS)]
    numbers = {name: SUITS[name.upper()].value - 1 + start for name in names}
    base: Any = IntEnum if members and issubclass(own, int) else Enum
    bench.substitute("CardSuitType", base("CardSuitType", numbers, module=__name__))


def mend_equality(bench: CardBench, _: Fault) -> None:
    card_class = bench.lookup("CardType")
    card_class.__eq__ = lambda one, two: type(one) is type(two) and identify(one) == identify(two)
    card_class.__hash__ = lambda card: hash(identify(card))


def mend_field_names(bench: CardBench, _: Fault) -> None:
    for ours, theirs in zip(("suit", "value"), any_card.field_names(bench.cards()[0]), strict=True):
        if ours != theirs:
            setattr(bench.lookup("CardType"), ours, _alias(theirs))


def mend_points_name(bench: CardBench, _: Fault) -> None:
    bench.lookup("CardType").points = _alias(any_card.points_name(bench.cards()[0]) or "")


def mend_argument_order(bench: CardBench, _: Fault) -> None:
    @wraps(own := bench.lookup("CardType").__init__)
    def __init__(card: object, *args: object, **keywords: object) -> None:
        is_suit_first = len(args) > 1 and isinstance(args[0], Enum)
        own(card, *((args[1], args[0], *args[2:]) if is_suit_first else args), **keywords)

    bench.lookup("CardType").__init__ = __init__


def mend_points(bench: CardBench, fault: Fault) -> None:
    card_class, right = bench.lookup("CardType"), partial(_points, bench.rules)
    for frame in learner_frames(fault.__cause__):  # a helper on the way to the error
        if POINTS_NAME.search(frame.name) and bench.lookup(frame.name):
            bench.substitute(frame.name, right)
        elif POINTS_NAME.search(frame.name) and hasattr(bench.lookup("CardClass"), frame.name):
            setattr(bench.lookup("CardClass"), frame.name, staticmethod(right))
    if fault.__cause__:
        _go_on_past_errors(card_class, fault, _store_suit_and_value)
    name = "points"
    with suppress(Fault, NotACard):
        name = any_card.points_name(bench.cards()[0]) or name
    if inspect.isfunction(getattr(card_class, name, None)) and not isinstance(fault, Advice):
        setattr(card_class, name, lambda card, *_: right(card))
    else:
        setattr(card_class, name, property(right, lambda *_: None))


def mend_deck(bench: CardBench, fault: Fault) -> str:
    """Fill each new deck with the right cards, under the names that its methods use."""
    cards, deck_class = bench.cards(), _class_to_mend(bench, "CardClass")
    own, attributes, was_guessed = vars(deck_class), _guessed_attributes(deck_class), False
    shuffle_uses = {name for key in spellings("shuffle_card") for name in names_used(own.get(key))}
    shuffled = [name for name in attributes if attributes[name] == [] and name in shuffle_uses]

    def refill(deck: object, *_: object, **__: object) -> None:
        nonlocal was_guessed
        if shuffled and not hasattr(deck, shuffled[0]):  # the constructor has another name for it
            vars(deck).pop(list_name(deck) or "", None)
            vars(deck)[shuffled[0]] = []
        if not stored(deck):
            was_guessed = True
            vars(deck).update(deepcopy(attributes) | vars(deck))
        if list_name(deck) is None:
            vars(deck)["cards"] = []
        size = len(old := getattr(deck, name := list_name(deck) or ""))
        for field, number in fields_of(deck).items():
            if type(number) is int and size and size - number in (0, 1):
                setattr(deck, field, number + DECK_SIZE - size)
        setattr(deck, name, deque(cards) if isinstance(old, deque) else list(cards))

    def rebuild(deck: object, helper: Any) -> object:
        if isinstance(helper(deck), list):
            return list(cards)
        refill(deck)
        return None

    # The shuffle may gather the cards with the constructor's own faulty helper.
    for name in names_used(own.get("__init__")) & shuffle_uses:
        if inspect.isfunction(helper := own.get(name)) and helper.__code__.co_argcount == 1:
            setattr(deck_class, name, partialmethod(rebuild, helper))
    _go_on_past_errors(deck_class, fault, refill)
    bench.new_deck()
    return "Get `CardClass()` to make a deck first." if was_guessed else ""


def mend_deal_card(bench: CardBench, fault: Fault) -> None:
    deck_class, cards, sample = bench.lookup("CardClass"), bench.cards(), bench.new_deck()
    has_its_own_form = not any_deck.stored_faces(sample)  # such as a number for each card

    def finish(deck: object, *_: object, **__: object) -> None:
        for name in fields_of(deck).keys() & any_deck.METHODS:  # it hides the method
            delattr(deck, name)
        if has_its_own_form:
            vars(deck).update(_=cards[:])

    if has_its_own_form or fields_of(sample).keys() & any_deck.METHODS:
        _go_on_past_errors(deck_class, None, finish)
    # The constructor may have one name for the list, and all the methods another.
    missing = getattr(fault.__cause__, "name", "")
    if _guessed_attributes(deck_class).get(missing) == [] and not hasattr(sample, missing):
        setattr(deck_class, missing, _alias(list_name(sample) or "_"))
    _set_methods(deck_class, deal_card=_deal_card, is_empty=lambda deck: not stored(deck))
    _set_methods(deck_class, get_size=lambda deck: len(stored(deck)))
    if hasattr(deck_class, "__len__"):
        deck_class.__len__ = deck_class.get_size


def mend_shuffle(bench: CardBench, _: Fault) -> None:
    def shuffle_card(deck: object, *_: object, **__: object) -> None:
        if any_deck.is_whole(cards := any_deck.stored_faces(deck)):
            any_deck.arrange(deck, random.sample(cards, DECK_SIZE))
        elif isinstance(items := getattr(deck, list_name(deck) or "", None), list):
            random.shuffle(items)

    _set_methods(bench.lookup("CardClass"), shuffle_card=shuffle_card)


def routine(
    title: str, marks: float, ours: Any, needs: list[str], also: Iterable[Any] = ()
) -> Callable[[Judge], Part]:
    """Declare a part whose stand-in is one of the four functions below. `also` has more answers."""

    def stand_in(bench: CardBench, _: Fault) -> None:
        bench.substitute(name, partial(ours, rules=bench.rules))

    name = ours.__name__
    answers = [ours, getattr(cardlib, name), *also]
    return part(title, marks, needs=needs, defines=[name], answers=answers, stand_in=stand_in)


def given(name: str, course: dict[str, Any]) -> Callable[..., Any]:
    """A function for `main` to use, in a course that does not ask the student to write it."""
    routines = (deal_hands, sort_cards, print_cards, first_player)
    [function] = [each for each in routines if each.__name__ == name]
    return partial(function, rules=Rules.read(course.get("rules", {})))


def deal_hands(deck: Any, *_: object, **__: object) -> list[list[Any]]:
    deal = getattr(deck, any_deck.written_name(type(deck), "deal_card"))
    return any_deck.in_turn([deal() for _ in range(DECK_SIZE)])


def sort_cards(hand: Iterable[Any], *_: object, rules: Rules = HANDOUT, **__: object) -> list[Any]:
    """Sort in place and return the result too, since a caller may count on either."""
    cards = hand if isinstance(hand, list) else list(hand)
    cards[:] = rules.sort(cards)
    return cards


def print_cards(hand: Iterable[Any], *_: object, **__: object) -> None:
    for card in hand:
        print(f"{identify(card)!s:<18}{any_card.points_of(card):>4}")


def first_player(hands: Any, *_: object, rules: Rules = HANDOUT, **__: object) -> int:
    return any_deck.holder(hands, [rules.lead])


def _class_to_mend(bench: CardBench, name: str) -> Any:
    """The student's class or, if that cannot be changed, an empty one in its place."""
    own = bench.lookup(name)
    is_usable = isinstance(own, type) and own.__dictoffset__ and not issubclass(own, tuple | Enum)
    if not is_usable or is_from_the_kit(own):
        bench.substitute(name, own := type(name, (), {"__module__": "__main__"}))
    return own


def _alias(name: str) -> property:
    return property(attrgetter(name), lambda thing, value: setattr(thing, name, value))


def _set_methods(owner: type, **methods: object) -> None:
    for name, method in methods.items():
        for spelling in spellings(name):
            setattr(owner, spelling, method)


def _go_on_past_errors(owner: Any, fault: Fault | None, finish: Callable[..., None]) -> None:
    """Have a constructor do as much as it can, and then `finish` the object."""
    own, is_a_card = owner.__init__, finish is _store_suit_and_value
    if has_no_constructor(owner):
        own = getattr(owner, any_deck.misspelling(owner, "__init__"), own)

    def __init__(self: object, *args: object, **keywords: object) -> None:
        if is_a_card:  # its points may be worked out from a field that it fails to keep
            finish(self, *args, **keywords)
        if not isinstance(fault, Runaway):
            with suppress(Exception):
                own(self, *args, **keywords)
        finish(self, *args, **keywords)

    is_about_points = is_a_card and fault and not fault.culprits
    owner.__init__ = wraps(own)(__init__) if is_about_points else __init__


def _store_suit_and_value(card: object, *args: object, **keywords: object) -> None:
    suit, value, *_ = *args, *keywords.values(), None, None
    if isinstance(value, Enum) and not isinstance(suit, Enum):
        suit, value = value, suit
    with suppress(AttributeError):  # a named tuple has them already
        object.__setattr__(card, "suit", suit)
        object.__setattr__(card, "value", value)


def _field_by_another_name(card: Any, name: str) -> Any:
    if name != "value" and not name.startswith("__") and VALUE_NAME.search(name):
        return card.value
    raise AttributeError(f"'CardType' object has no attribute {name!r}")


def _points(rules: Rules, *arguments: Any) -> int:
    """The right points, given a card or else a suit and a value."""
    suits = [each for each in arguments if isinstance(each, Enum)]
    with suppress(NotACard, ValueError, KeyError, StopIteration):
        if not suits:
            return rules.points[identify(arguments[-1])]
        value = next(each for each in arguments if type(each) is int)
        return rules.points[CardType(SUITS[suits[0].name.upper()], value)]
    return 0


def _guessed_attributes(deck_class: type) -> dict[str, Any]:
    """What a broken __init__ would have set, going by how the class's methods use each name."""
    source = "".join(map(source_of, filter(inspect.isfunction, vars(deck_class).values())))
    source = source.replace("self.__", f"self._{deck_class.__name__}__")  # as Python renames them
    attributes: dict[str, Any] = {}
    for name in re.findall(r"\bself\.(\w+)", source):
        if re.search(rf"self\.{name}[.\[]|(len|shuffle|sample)\(self\.{name}\b", source):
            attributes[name] = []
        else:
            attributes[name] = (
                0 if re.search(rf"self\.{name} *(= *0|\+= *1)\b", source) else DECK_SIZE
            )
    return {name: value for name, value in attributes.items() if not hasattr(deck_class, name)}


def _deal_card(deck: object) -> Any:
    *cards, top = stored(deck)
    setattr(deck, list_name(deck) or "", cards)
    for field, number in fields_of(deck).items():
        if type(number) is int and number == len(cards) + 1:
            setattr(deck, field, len(cards))
    return top
