"""The project's blank copy, and its checks on right and wrong answers. The answers are model-written."""

import re

import pytest
import record
from support import problems
from support.controls import shown
from support.lessons import message, watch_lines
from support.problems import answer, attempt, student, verdict
from support.programs import PLAIN, edited, read

BLANK = problems.BLANK["project"]
CELLS = problems.CELLS["project"]
BLANKS = {cell.id: cell.source for cell in read(BLANK).cells}
STEPS = list(problems.TITLES["project"])


def test_the_students_copy_holds_no_solution():
    hidden = re.findall(r"(?s)BEGIN SOLUTION(.*?)### END", "\n".join(CELLS.values()))
    lines = {line.strip() for part in hidden for line in part.splitlines()}
    handed_out = {line.strip() for source in BLANKS.values() for line in source.splitlines()}
    assert len(lines) > 80
    assert [line for line in lines & handed_out if len(line) > 18] == []
    assert "def take_trick" not in "".join(BLANKS.values())


def test_the_blank_copy_runs_to_its_last_cell_which_alone_raises(tmp_path):
    notebook = read(BLANK)
    record.run(notebook, tmp_path, allow_errors=True)
    errors = [c.id for c in notebook.cells for out in c.get("outputs", []) if "ename" in out]
    assert errors == ["finish"] == [notebook.cells[-1].id]
    for cell in notebook.cells:
        if cell.id.startswith("check_"):
            assert "not started" in cell.outputs[0].data["text/plain"]


# A step, an edit to its solution, and words that the check must then say.
WRONG = [
    ("own_code", "def first_player(", "def who_leads(", "`first_player` is not defined"),
    ("own_code", "CLUB, 2)", "DIAMOND, 3)", "first_player(hands)"),
    ("own_code", "return hands", "return dict(enumerate(hands))", "a list of four hands"),
    ("own_code", "range(51, 0, -1)", "range(51, 0)", "the same hands as before"),
    ("own_code", "= self.cards[j], self.cards[i]", "= self.cards[j], self.cards[j]", "other cards"),
    ("new_deal", "return deal", "deck.cards.sort(key=lambda card: card == CardType(CardSuitType.SPADE, 14)); return deal", "always got A♠"),
    ("own_code", "randrange(i + 1)", "randrange(i + 2)", "IndexError"),
    ("own_code", "value", "rank", "a card needs `.value`"),
    ("own_code", "return 100", "return 13", "Queen of Spades has the wrong points"),
    ("own_code", "card.suit == cards[0].suit and ", "", "Expected: (3, 10)"),
    ("own_code", "    value: int\n", "    value: int\n    __eq__ = lambda a, b: a.value == b.value\n", "different cards"),
    ("own_code", "    return (leader", "    cards.reverse()\n    return (leader", "changed its list"),
    ("new_deal", "random.seed(seed)", "random.seed()", "Seed 7 gave two"),
    ("new_deal", "random.seed(seed)", "random.seed(seed or None)", "Seed 0 gave two"),
    ("new_deal", "deck.shuffle_card()", "deck.shuffle_card", "the same deal"),
    ("new_deal", "return deal_hands(deck)", "deal_hands(deck)", "Returned: None"),
    ("legal_cards", "trick[0]", "trick[-1]", "Returned: K♥ 2♥"),
    ("legal_cards", "if following:", "if True:", "Returned: []"),
    ("legal_cards", "if not trick:", "if trick is None:", "IndexError"),
    ("legal_cards", "return following", "return following[:1]", "9 places differ"),
    ("legal_cards", "return following", "hand[:] = following", "changed the hand"),
    ("play_random", "chance.choice", "random.choice", "must come from `chance`"),
    ("play_random", "chance.choice(legal)", "legal[chance.randrange(len(legal) - 1)]", "not about 100 times"),
    ("play_random", "chance.choice(legal)", "chance.randrange(len(legal))", "a card from `legal`"),
    ("play_trick", "leader - 1 + turn", "leader + turn", "hands:\n"),
    ("play_trick", "leader - 1 + turn", "turn", "Expected: A♥ 4♣ 3♥ K♣"),
    ("play_trick", "strategies[index]", "strategies[turn]", "Expected: A♥ 4♣ 3♥ K♣"),
    ("play_trick", "legal_cards(hands[index], trick)", "hands[index]", "Returned: 4♣ 3♥ K♣ A♥"),
    ("play_trick", "hands[index].remove(card)", "pass", "the cards that are left"),
    ("play_trick", "(legal, trick, chance)", "(legal, [], chance)", "the trick so far"),
    ("play_trick", "(legal, trick, chance)", "(legal, trick, random)", "must get the `chance`"),
    ("play_game", "range(13)", "range(12)", "We found: 12"),
    ("play_game", "first_player(hands)", "1", "wrong player plays"),
    ("play_game", "play_trick(hands, leader,", "play_trick(hands, leader - 1,", "wrong player plays"),
    ("play_game", "play_trick(hands, leader,", "play_trick(hands, 1,", "wrong player plays"),
    ("play_game", "leader = winner", "pass", "wrong player plays"),
    ("play_game", '"leader": leader', '"leader": winner', "wrong `leader`"),
    ("play_game", "take_trick(cards, leader)", "take_trick(cards, 1)", "wrong `winner`"),
    ("play_game", 'f"moves {seed}"', "", "The generator is not"),
    ("play_game", 'f"moves {seed}"', '"moves {seed}"', "The generator is not"),
    ("play_game", "strategies, chance)", 'strategies, random.Random(f"moves {seed}"))', "numbers repeat"),
    ("play_game", "leader, strategies,", "leader, [play_random] * 4,", "not asked once"),
    ("final_scores", "+=", "=", "[105, 0, -100, 0]"),
    ("final_scores", '"winner"', '"leader"', "Expected: [115, 0, -100, 0]"),
    ("final_scores", '"] - 1]', '"] % 4]', "[0, 115, 0, -100]"),
    ("trick_html", "[number - 1]", "[number % 13]", "does not draw"),
    ("trick_html", "play_game(seed", "play_game(7", "does not draw"),
    ("trick_html", ").html", ").text", "We found: []"),
    ("trick_html", "{record['points']}", "some", "give the points"),
    ("trick_html", "{record['winner']}", "{record['leader']}", "give the winner"),
    ("make_stepper", 'seed_box.observe(show_trick, "value")', "", "changed the seed"),
    ("make_stepper", 'slider.observe(show_trick, "value")', "", "moved the slider"),
    ("make_stepper", "show_trick(None)", "", "Before any control"),
    ("make_stepper", "min=1, max=13", "max=12", "[0, 12]"),
    ("make_stepper", "show_trick(change)", "show_trick()", "TypeError"),
    ("score_games", "index = seed % 4", "index = 0", "`score` is wrong"),
    ("score_games", "totals[index]", "totals[0]", "`score` is wrong"),
    ("score_games", "[play_random] * 4", "[strategy] * 4", "`score` is wrong"),
    ("score_games", "pd.DataFrame(rows)", "rows", "must return a DataFrame"),
    ("mean_and_error", " / len(column) ** 0.5", "", "[25.0, 50.0]"),
    ("mean_and_error", " ** 0.5", "", "[25.0, 12.5]"),
    ("mean_and_error", "len(column) ** 0.5", "10", "[25.0, 5.0]"),
    ("my_strategy", "if not trick:", "return legal.pop()\n    if not trick:", "cards are in `legal`"),
    ("my_strategy", "if not trick:", "if True:", "must be below 14"),
    ("my_strategy", "return play_lowest(legal, trick, chance)", "return None", "returned `None`, which is not one of the legal"),
    ("my_strategy", "if not trick:", "trick.sort(key=by_value)\n    if not trick:", "changed the trick"),
    ("my_strategy", "if not trick:", "return [legal[0]]\n    if not trick:", "We ran: my_strategy(legal, trick, "),
    ("my_strategy", "if not trick:", "return 0\n    if not trick:", "returned `0`"),
]  # fmt: skip


@pytest.mark.parametrize(("step", "old", "new", "words"), WRONG)
def test_a_wrong_answer_fails_its_step(step, old, new, words):
    notebook = student("project", **{step: answer(step, (old, new))})
    report = verdict(notebook, step)
    assert report.results[0].status not in ("passed", "blocked", "checker error")
    assert words in message(report)
    if step != "own_code" and "below 14" not in words:
        [line] = watch_lines(report)
        assert "def " in shown(eval(line, notebook))


RIGHT = [
    ("new_deal", "deal_hands(deck)", "tuple(deal_hands(deck))"),
    ("legal_cards", "return list(hand)", "return hand"),
    ("play_random", "chance.choice(legal)", "legal[int(chance.random() * len(legal))]"),
    ("play_trick", "hands[index].remove(card)", "hands[index] = [c for c in hands[index] if c is not card]"),
    ("play_game", "records.append(", "print(cards)\n        records.append("),
    ("trick_html", '["cards"])', '["cards"], mark=[0])'),
    ("trick_html", "{leads} {takes}", "<h3>Trick {number}</h3>{takes}<br>{leads}"),
    ("make_stepper", "IntText", "BoundedIntText"),
    ("score_games", "pd.DataFrame(rows)", 'pd.DataFrame(rows)[["seat", "score", "seed"]]'),
    ("mean_and_error", "column.std() / len(column) ** 0.5", "column.sem()"),
    ("my_strategy", "if not trick:", "legal.sort(key=by_value)\n    if not trick:"),
    ("my_strategy", "if losers:", "if False:"),
]  # fmt: skip


@pytest.mark.parametrize(("step", "old", "new"), RIGHT)
def test_another_right_answer_passes(step, old, new):
    assert attempt(step, (old, new)).passed


def test_every_step_passes_on_cards_with_no_equality_or_repr(capsys):
    student("project", CELLS["finish"], own_code=PLAIN)
    assert capsys.readouterr().out.startswith("12 of 12 checks pass")


def test_a_shuffle_with_its_own_generator_needs_the_seed_passed_on():
    own_code = edited(
        ("shuffle_card(self)", "shuffle_card(self, seed=None)"),
        ("random.shuffle(", "random.Random(seed).shuffle("),
    )
    assert "two different deals" in message(attempt("new_deal", own_code=own_code))
    new_deal = answer("new_deal", ("shuffle_card()", "shuffle_card(seed)"))
    assert attempt("play_game", own_code=own_code, new_deal=new_deal).passed


def test_a_failure_draws_cards_that_have_no_repr():
    report = attempt("legal_cards", ("trick[0]", "trick[-1]"), own_code=PLAIN)
    assert "trick: 5♦ A♥\nReturned: K♥ 2♥\nExpected: 4♦" in message(report)


@pytest.mark.parametrize("unfinished", STEPS[:-1])
def test_no_step_is_blamed_for_an_unfinished_one(unfinished):
    blanks = {step: BLANKS[f"answer_{step}"] for step in (unfinished, "my_strategy")}
    with pytest.raises(AssertionError) as error:
        student("project", CELLS["finish"], **blanks)
    for line in str(error.value).splitlines()[1:]:
        assert re.search("is not (written|defined) yet|This waits until", line)


def test_a_slow_right_answer_is_not_stopped():
    slow = (
        'pd.DataFrame(game).groupby("winner")["points"].sum().reindex([1, 2, 3, 4], fill_value=0)'
    )
    final_scores = f"def final_scores(game):\n    return {slow}.tolist()"
    assert attempt("my_strategy", final_scores=final_scores).passed
    assert max(map(int, re.findall(r"compare\(.*, (\d+)\)\)", "".join(CELLS.values())))) <= 4000


def test_prints_left_in_do_not_fill_the_page_over_many_games(capsys):
    noisy = answer("play_trick", ("trick = []", "trick = []; print(hands)"))
    notebook = student("project", play_trick=noisy)
    assert len(notebook["compare"]([notebook["play_first"]], 20)) == 1
    assert capsys.readouterr().out == ""
