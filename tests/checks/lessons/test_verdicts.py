"""A lesson judges what an answer does, blames the right piece, and says only what is so."""

import re

import pytest
from support.controls import shown
from support.lessons import LESSONS, answered, attempt, block, message, solution, watch_lines
from support.programs import edited, load

from cardlib.checks import Lesson, check, check_exercise
from cardlib.checks.course.card_spec import CardSpec
from cardlib.widgets import watch

WRAPPER = "def logged(f):\n    def call(*args):\n        return f(*args)\n    return call\n"
TOTALS = 'hearts.groupby("player")[["points"]].sum()'
SERIES = 'hearts.groupby("player")["points"].sum()'
SLIDER = "interact(points_table, seed=(0, 100))"
SHOW = "@interact(seed=(0, 100))\ndef show(seed):\n    "
BY_HAND = "from ipywidgets import *\nbar = IntSlider(7, max=100)\nout = Output()\npage = HTML()\n"
OBSERVE = BY_HAND + "@bar.observe\ndef show(change):\n    "
PICK = "int(generator.random() * (i + 1))"
LOOP = "range(51, 0, -1)"
SUITS = solution("suits").strip()
OWN_CARDS = "assert all(type(card) is CardType for card in %s)\n    "

RIGHT = [
    ("card_table", "card.points", "points_for(card.suit, card.value)"),
    ("points_for", "def ", "import functools\n@functools.cache\ndef "),
    ("points_for", "def ", f"{WRAPPER}@logged\ndef "),
    ("points_table", "def ", "from ipywidgets import *\n@interact(seed=(0, 100))\ndef "),
    ("points_table", ".sum()", '.sum().rename(index=lambda n: f"Player {n}")'),
    ("swap", "spare =", OWN_CARDS % "cards" + "spare ="),
    ("deal_hands", "return", OWN_CARDS % "hands[0]" + "return"),
    ("test_dealing", "def test_dealing", "def test_dealing(c):\n    helper(c)\ndef helper"),
    ("test_dealing", "assert deck.get_size() == 51", "if deck.get_size() != 51: raise AssertionError"),
    ("heart_points", '"player"', '["player", "suit"], observed=True'),
    ("heart_points", '"player"', '["suit", "player"], observed=False'),
    ("heart_points", TOTALS, TOTALS + '.reset_index().set_axis(["Who", "Total"], axis=1)'),
    ("heart_points", TOTALS, TOTALS + '.sort_values("points").T'),
    ("heart_points", TOTALS, SERIES + ".to_dict()"),
    ("heart_points", TOTALS, SERIES + '.astype(float).rename(lambda n: f"Player {n}")'),
    ("heart_points", TOTALS, 'hearts.groupby("player")["points"].agg(["count", "sum"])'),
    ("slider", SLIDER, SHOW + "return points_table(seed)"),
    ("slider", SLIDER, SHOW + "print(seed, points_table(seed).T)"),
    ("slider", SLIDER, "interact(lambda n: points_table(n), n=(0, 100, 1))"),
    ("slider", SLIDER, "from ipywidgets import *\ninteractive(points_table, seed=(0, 100))"),
    ("slider", SLIDER, "from ipywidgets import *\ninteract(points_table, seed=IntSlider(max=100))"),
    ("slider", SLIDER, "interact(lambda seed, t: points_table(seed), seed=(0, 100), t=True)"),
    ("slider", SLIDER, BY_HAND + "interactive_output(lambda n: print(points_table(n)), {'n': bar})"),
    ("slider", SLIDER, OBSERVE + "page.value = points_table(change.new).to_html()"),
    ("slider", SLIDER, OBSERVE + "out.clear_output()\n    with out: print(points_table(bar.value))"),
    ("slider", SLIDER, OBSERVE + "out.append_stdout(str(points_table(bar.value)))"),
    ("slider", SLIDER, SLIDER + "\ninteract(lambda seed: seed, seed=(1, 10))"),
    ("slider", SLIDER, SLIDER + "\n" + solution("points_table")),
]  # fmt: skip
WRONG = [
    ("heart_points", TOTALS, 'frame.groupby(["player", "suit"], observed=True)[["points"]].sum()', "could not find one total"),
    ("heart_points", TOTALS, "hearts", "could not find one total"),
    ("heart_points", "==", "!=", "calls that we made.\nWe ran"),
    ("heart_points", '"Heart"', '"Hearts"', "wrong in 3 of the 3"),
    ("heart_points", ".sum()", ".sum", "the function `sum` itself"),
    ("heart_points", "def heart_points(frame):", "from cardlib.views import deal_frame\nfrom cardlib.hands import seeded_hands\nframe = deal_frame(seeded_hands(7))\ndef heart_points(_):", "seed 7's deal each time"),
    ("suits", "DIAMOND = 1\n    CLUB = 2", "CLUB = 2\n    DIAMOND = 1", "The numbers are right"),
    ("sort", "return sorted(hand, key=", "return hand.copy().sort(key=", "`cards.sort()` give `None`"),
    ("test_dealing", "deck_class()", "CardClass()", "never makes a deck from the class"),
    ("test_dealing", "assert ", "", "catch 0 of our 4"),
    ("sort", "return sorted(hand, key=by_suit_then_value)", "return tuple(sorted(hand, key=by_suit_then_value))", "a tuple of 13, not a list"),
    ("slider", "(0, 100)", "[0, 100]", "and not a slider"),
    ("slider", "(0, 100)", "(0, 100, 50)", "offers 3 seeds"),
    ("slider", "(0, 100)", "(0.0, 100.0)", "whole number"),
    ("slider", "(0, 100)", "'7'", "a `Text` widget, and not a slider"),
    ("slider", SLIDER, SHOW + "return points_table(seed) if seed else 1 / 0", "At 0, the slider does not show"),
    ("slider", SLIDER, SHOW + "return points_table(7)", "At 0, the slider does not show"),
    ("slider", SLIDER, OBSERVE + "page.value = points_table(change.old).to_html()", "At 0, the slider does not show"),
    ("slider", SLIDER, OBSERVE + "with out: print(points_table(change.seed))", "stopped with `AttributeError"),
    ("slider", SLIDER, SHOW + "points_table(seed)", "At 7, the slider does not show"),
    ("slider", SLIDER, SLIDER + "\ninteract(points_table, seed=(1, 10))", "from 1 to 10"),
    ("shuffle", LOOP, "range(51, 1, -1)", "Your loop stops one turn early"),
    ("shuffle", LOOP, "range(50, 0, -1)", "starts at index 50"),
    ("shuffle", LOOP, "range(52)", "goes up from index 0"),
    ("shuffle", LOOP, "range(1, 52)", "goes up from index 1"),
    ("shuffle", "(i + 1)", "i", "picks from `i` cards"),
    ("shuffle", "Random(seed)", "Random(7)", "came out in the same order"),
    ("shuffle", "generator.random()", "random.random()", "the seed does not decide"),
    ("shuffle", "generator.random()", "random.Random(seed).random()", "the same random number"),
    ("shuffle", PICK, "generator.randint(0, i)", "Your shuffle is fair"),
    ("shuffle", PICK, "generator.randrange(i + 1)", "Your shuffle is fair"),
    ("shuffle", "for i in", "return generator.shuffle(self.cards)\n        for i in", "Your shuffle is fair"),
    ("shuffle", "for i in", "return self.cards.sort(key=lambda _: generator.random())\n        for i in", "passes our test for a fair"),
    ("shuffle", PICK, "generator.randrange(52)", "biased"),
    ("shuffle", "self.cards[j], self.cards[i]\n", "self.cards[j], self.cards[j]\n", "changed which cards"),
]  # fmt: skip
# The exercise, a slip in a piece above it, and the title of that piece.
WAITS = [
    ("points_for", "DIAMOND = 1", "DIAMOND: 1", "CardSuitType"),
    ("card", SUITS, SUITS.replace(" =", ":"), "CardSuitType"),
    ("card", "value < 10", "value <= 10", "points_for"),
    ("deck", "range(2, 15)", "range(2, 14)", "make_cards"),
    ("points_table", "def deal_hands", "def deal_hands(deck): pass", "Dealing four hands"),
    ("points_table", "def deal_hands", "", "Dealing four hands"),
    ("points_table", "turn % 4", "turn // 13", "Dealing four hands"),
    ("slider", "deck.shuffle_card(seed)", "deck.shuffle_card(7)", "points_table"),
    ("main", "def sort_cards", "def sort_cards(hand): pass", "Sorting a hand"),
    ("main", "def print_cards", "def print_cards(hand): pass", "Printing a hand"),
    ("main", "def first_player", "def first_player(hands): pass", "Who leads"),
    ("main", ", start=1", "", "Who leads"),
]


@pytest.mark.parametrize(("key", "old", "new"), RIGHT)
def test_a_right_answer_passes_however_it_is_written(key, old, new):
    report = answered(key, solution(key).replace(old, new, 1))["report"]
    assert report.passed, report


@pytest.mark.parametrize(("key", "old", "new", "words"), WRONG)
def test_a_wrong_answer_gets_its_own_sentence_and_a_line_that_replays_it(key, old, new, words):
    notebook = answered(key, edited((old, new), source=solution(key)))
    report = notebook["report"]
    assert report.results[0].status in ("failed", "crashed")
    assert words in message(report)
    for line in watch_lines(report):
        assert "def " in shown(eval(line, notebook))


@pytest.mark.parametrize(("key", "old", "new", "title"), WAITS)
def test_a_piece_waits_for_the_one_that_is_to_blame(key, old, new, title):
    report = answered(key, solution(key), (old, new))["report"]
    assert report.results[-1].status == "blocked"
    assert f"waits until “{title}” passes" in report.results[-1].saw
    assert not watch_lines(report)


HEADING = '        print(f"Player {player}")\n'
SHOW_A_HAND = "        print_cards(sort_cards(hand))\n"


@pytest.mark.parametrize(("edits", "words"), [
    ([(HEADING + SHOW_A_HAND, SHOW_A_HAND + HEADING)], "above each hand"),
    ([("print_cards(sort_cards(hand))", "print(print_cards(sort_cards(hand)))")], "prints `None`"),
    ([('    print(f"Player {first', '        print(f"Player {first')], "more than once"),
])  # fmt: skip
def test_an_untidy_main_passes_with_advice(edits, words):
    [result] = attempt("main", *edits).results
    assert result.status == "advice"
    assert words in result.saw


def test_a_main_that_prints_other_hands_is_told_so():
    other = "my_deck = CardClass(); my_deck.shuffle_card(7); my_hands = deal_hands(my_deck)\n"
    answer = other + solution("main").replace("enumerate(hands", "enumerate(my_hands")
    assert "a hand that it did not deal" in message(answered("main", answer)["report"])


def test_hands_taken_from_the_private_list_are_not_called_right():
    said = message(attempt("deal_hands", ("deck.deal_card()", "deck._cards[turn]")))
    assert "never calls `deal_card`" in said
    assert "are right" not in said


def test_a_stub_that_is_put_back_is_not_said_to_be_in_another_cell():
    stub = "def points_for(suit, value):\n    pass\n"
    notebook = answered("points_for", stub)
    notebook["_ih"] = ["", solution("points_for"), stub]
    [result] = check_exercise(notebook["points_for"]).results
    assert result.status == "not started"
    assert "If your answer is in another cell" in result.cause


def test_lesson_01_shows_the_cards_of_the_class_as_it_is_now():
    shown_frames = []
    notebook = answered("card_table", solution("card_table"))
    notebook["display"] = shown_frames.append
    cells = {cell.id: cell.source for cell in LESSONS["01_cards.ipynb"].cells}
    exec(cells["cell-35"], notebook)
    exec(solution("suits") + solution("card") + cells["cell-46"], notebook)
    assert list(shown_frames[-1]["points"]) == [-100, 0, 10, 100]


def test_a_piece_does_not_wait_for_one_that_it_has_no_use_for():
    unwritten = ("def sort_cards", "def sort_cards(hand): pass")
    report = answered("print", "def print_cards(hand): print(7)", unwritten)["report"]
    assert report.results[0].status == "failed"
    assert check_exercise(load("def swap(c, i, j): c[i] = c[j]")["swap"]).results[0].cause


def test_a_broken_method_is_not_put_down_to_its_contract_or_its_names():
    assert attempt("contract", ("== 0", "!= 0")).results[0].status == "blocked"
    private, dealing, _ = attempt("private", ("-= 1", "+= 1")).results
    assert (private.status, dealing.status) == ("passed", "crashed")


def test_comments_are_no_docstring_in_the_lesson_that_teaches_it():
    comments = "# Deal.\n        # Pre: not empty\n        # Post: one fewer"
    answer = re.sub(r'(?s)(def deal_card.*?)""".*?"""', rf"\1{comments}", solution("contract"))
    assert "not a comment" in answered("contract", answer)["report"].results[0].saw


def test_a_property_that_gives_a_function_is_not_called_for_it():
    said = message(attempt("card", ("points_for(self.suit, self.value)", "points_for")))
    assert "the function `points_for` itself" in said
    assert "TypeError" not in said


def test_a_deck_is_not_shown_as_the_call_left_it():
    assert "is 0" not in message(attempt("deal_hands", ("return hands", "return tuple(hands)")))


def test_a_line_with_a_comprehension_is_shown_once():
    report = answered("swap", "def swap(cards, i, j): return [1 / 0 for _ in cards]")["report"]
    assert len(report.results[0].lines) == 1


def test_a_test_that_deals_nothing_is_not_started():
    report = answered("test_dealing", "def test_dealing(kind): deck = kind()")["report"]
    assert report.results[0].status == "not started"


def test_the_slider_stays_where_it_was_and_counts_only_in_its_own_notebook(capsys):
    notebook = answered("slider", solution("slider"))
    control = notebook["points_table"].widget.children[0]
    control.value = 33
    capsys.readouterr()
    assert notebook["lesson"].check("slider").passed
    assert (control.value, capsys.readouterr().out) == (33, "")
    assert answered("slider", "")["report"].results[0].status == "not started"


def test_a_slider_passes_beside_an_older_page_that_shows_the_same_totals():
    for _ in range(2):
        notebook = answered("slider", OBSERVE + "page.value = points_table(change.new).to_html()")
        assert notebook["lesson"].check("slider").passed
        assert notebook["bar"].value == 7


def test_a_slider_whose_line_is_deleted_no_longer_passes():
    notebook = answered("slider", solution("slider"))
    notebook["_ih"] = ["", block("slider")]
    assert notebook["lesson"].check("slider").passed
    notebook["_ih"].append(block("slider").replace(SLIDER, ""))
    assert notebook["lesson"].check("slider").results[0].status == "not started"


def test_the_slots_that_differ_are_named_under_plain_labels():
    report = attempt("shuffle", (LOOP, "range(51, 1, -1)"))
    assert "2 places differ. At `[0]`" in message(report)
    assert not re.search(r"\['|dealt all", message(report))


def test_an_exercise_that_does_not_exist_is_said_not_to():
    with pytest.raises(ValueError, match="no exercise called 'legal_cards'"):
        check_exercise(load("def legal_cards(hand): return hand")["legal_cards"])


def test_each_piece_of_a_closing_report_offers_its_own_replay():
    notebook = answered("first_player", "def first_player(hands): return 0", ("-card", "card"))
    lines = watch_lines(Lesson(notebook).check("sort", "print", "first_player"))
    for line, name in zip(lines, ("sort_cards", "first_player"), strict=True):
        assert f"def {name}" in shown(eval(line, notebook), 0)


@pytest.mark.parametrize(
    ("setup", "since"),
    [("import cardlib.checks", "def check(x): pass"), ("from cardlib.checks import check", "")],
)
def test_the_assignments_line_replays_its_part_whatever_has_run_since(setup, since):
    source = edited(("seat + 1\n\ndef main", "seat\n\ndef main"), ("card.suit.value", "card.value"))
    notebook = load(f"{setup}\n{source}", watch=watch)
    [line] = watch_lines(check(notebook, "first_player"))
    notebook["report"] = check(notebook, "sort")
    exec(since, notebook)
    assert "def first_player" in shown(eval(line, notebook))
    assert CardSpec.showing.search(line)
