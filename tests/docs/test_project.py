"""The project's blank copy, and its checks on right and wrong answers. The answers are model-written."""

import re

import pytest
import record
from support.programs import PLAIN, ROOT, edited, load, read

SOLVED = ROOT / "notebooks" / "instructor" / "project_solved.ipynb"
BLANK = ROOT / "notebooks" / "project.ipynb"
CELLS = {cell.id: cell.source for cell in read(SOLVED).cells if cell.cell_type == "code"}
BLANKS = {cell.id: cell.source for cell in read(BLANK).cells}
GIVEN = ("setup", "tools", "card_tools", "simple_strategies", "lowest")
STEPS = [name.removeprefix("check_") for name in CELLS if name.startswith("check_")]


def student(**answers):
    """Load the solved notebook with these answers in it. Its checks are kept, but not yet run."""
    cells = CELLS | {f"answer_{step}": source for step, source in answers.items()}
    work = [cells[name] for name in cells if name in GIVEN or name.startswith("answer_")]
    checks = [cells[f"check_{step}"] for step in STEPS]
    quietly = "def problem(title, name, after=()):\n    return lambda check: problems.update({title: (name, check, after)})"
    return load("\n\n".join([*work, quietly, *checks]) + "\n")


def verdict(names, step):
    titles = dict(zip(STEPS, names["problems"], strict=True))
    return names["verdict"](titles[step])


def changed(step, old, new):
    return edited((old, new), source=CELLS[f"answer_{step}"])


def test_the_students_copy_is_current_and_holds_no_solution():
    assert record.derive(read(SOLVED)) == read(BLANK)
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
            assert "not started" in cell.outputs[0].text


# A step, an edit to its solution, and words that the check must then say.
WRONG = [
    ("own_code", "def first_player(", "def who_leads(", "`first_player` is missing"),
    ("own_code", "CLUB, 2)", "DIAMOND, 3)", "Expected: 3"),
    ("own_code", "return hands", "return dict(enumerate(hands))", "a list of four hands"),
    ("own_code", "value", "rank", "a card needs `.value`"),
    ("own_code", "return 100", "return 13", "(4, 23)"),
    ("own_code", "card.suit == cards[0].suit and ", "", "Expected: (1, 10)"),
    ("own_code", "    value: int\n", "    value: int\n    __eq__ = lambda a, b: a.value == b.value\n", "different cards"),
    ("own_code", "    return (leader", "    cards.reverse()\n    return (leader", "changed its list"),
    ("new_deal", "random.seed(seed)", "random.seed()", "Seed 7 gave two"),
    ("new_deal", "random.seed(seed)", "random.seed(seed or None)", "Seed 0 gave two"),
    ("new_deal", "deck.shuffle_card()", "deck.shuffle_card", "the same deal"),
    ("new_deal", "return deal_hands(deck)", "deal_hands(deck)", "not None"),
    ("legal_cards", "trick[0]", "trick[-1]", "It gave:  'K♥'"),
    ("legal_cards", "if following:", "if True:", "It gave:  []"),
    ("legal_cards", "if not trick:", "if trick is None:", "IndexError"),
    ("legal_cards", "return following", "return following[:1]", "Expected: '9♣ 2♣'"),
    ("legal_cards", "return following", "hand[:] = following", "changed the hand"),
    ("play_random", "chance.choice", "random.choice", "The same seed"),
    ("play_random", "chance.choice(legal)", "legal[chance.randrange(len(legal) - 1)]", "never chosen"),
    ("play_random", "chance.choice(legal)", "chance.randrange(len(legal))", "one of the cards"),
    ("play_trick", "leader - 1 + turn", "leader + turn", "Expected: '4♣ 6♣ K♣ A♥'"),
    ("play_trick", "leader - 1 + turn", "turn", "Expected: 'A♥ 4♣ 3♥ K♣'"),
    ("play_trick", "strategies[slot]", "strategies[turn]", "Expected: 'A♥ 4♣ 3♥ K♣'"),
    ("play_trick", "legal_cards(hands[slot], trick)", "hands[slot]", "It gave:  '4♣ 3♥ K♣ A♥'"),
    ("play_trick", "hands[slot].remove(card)", "pass", "the cards that are left"),
    ("play_trick", "(legal, trick, chance)", "(legal, [], chance)", "[0, 0, 0, 0]"),
    ("play_trick", "(legal, trick, chance)", "(legal, trick, random)", "must get the `chance`"),
    ("play_game", "range(13)", "range(12)", "It gave:  12"),
    ("play_game", "first_player(hands)", "1", "first_player"),
    ("play_game", "play_trick(hands, leader,", "play_trick(hands, leader - 1,", "not from its leader"),
    ("play_game", "play_trick(hands, leader,", "play_trick(hands, 1,", "not from its leader"),
    ("play_game", "leader = winner", "pass", "must lead the next"),
    ("play_game", '"leader": leader', '"leader": winner', "leader"),
    ("play_game", "take_trick(cards, leader)", "take_trick(cards, 1)", "winner_and_points"),
    ("play_game", 'f"moves {seed}"', "", "two different games"),
    ("play_game", 'f"moves {seed}"', '"moves {seed}"', "Its seed must be"),
    ("play_game", "strategies, chance)", 'strategies, random.Random(f"moves {seed}"))', "The luck repeats"),
    ("play_game", "leader, strategies,", "leader, [play_random] * 4,", "called 0 times"),
    ("final_scores", "+=", "=", "[105, 0, -100, 0]"),
    ("final_scores", '"winner"', '"leader"', "Expected: [115, 0, -100, 0]"),
    ("final_scores", '"] - 1]', '"] % 4]', "[0, 115, 0, -100]"),
    ("trick_html", "[number - 1]", "[number % 13]", " of "),
    ("trick_html", "play_game(seed", "play_game(7", " of "),
    ("trick_html", ").html", ").text", "It gave:  []"),
    ("trick_html", "{record['points']}", "some", "does not give its points"),
    ("trick_html", "{record['winner']}", "{record['leader']}", "does not give its winner"),
    ("make_stepper", 'seed_box.observe(show_trick, "value")', "", "changed the seed"),
    ("make_stepper", 'slider.observe(show_trick, "value")', "", "moved the slider"),
    ("make_stepper", "show_trick(None)", "", "Before any control"),
    ("make_stepper", "min=1, max=13", "max=12", "(0, 12)"),
    ("make_stepper", "show_trick(change)", "show_trick()", "TypeError"),
    ("score_games", "slot = seed % 4", "slot = 0", "[1, 1, 1,"),
    ("score_games", "totals[slot]", "totals[0]", "right_scores"),
    ("score_games", "[play_random] * 4", "[strategy] * 4", "right_scores"),
    ("score_games", "pd.DataFrame(rows)", "rows", "must return a DataFrame"),
    ("mean_and_error", " / len(column) ** 0.5", "", "[25.0, 50.0]"),
    ("mean_and_error", " ** 0.5", "", "[25.0, 12.5]"),
    ("mean_and_error", "len(column) ** 0.5", "10", "[25.0, 5.0]"),
    ("my_strategy", "if not trick:", "return legal.pop()\n    if not trick:", "cards are in `legal`"),
    ("my_strategy", "if not trick:", "if True:", "must be below 14"),
    ("my_strategy", "return play_lowest(legal, trick, chance)", "return None", "one of these cards"),
    ("my_strategy", "if not trick:", "trick.sort(key=by_value)\n    if not trick:", "changed the trick"),
]  # fmt: skip


@pytest.mark.parametrize(("step", "old", "new", "words"), WRONG)
def test_a_wrong_answer_fails_its_step(step, old, new, words):
    said = verdict(student(**{step: changed(step, old, new)}), step)
    assert said.startswith("✗")
    assert words in said


RIGHT = [
    ("new_deal", "deal_hands(deck)", "tuple(deal_hands(deck))"),
    ("legal_cards", "return list(hand)", "return hand"),
    ("play_random", "chance.choice(legal)", "legal[int(chance.random() * len(legal))]"),
    ("play_trick", "hands[slot].remove(card)", "hands[slot] = [c for c in hands[slot] if c is not card]"),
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
    assert verdict(student(**{step: changed(step, old, new)}), step).startswith("✓")


def test_every_step_passes_on_cards_with_no_equality_or_repr(capsys):
    student(own_code=PLAIN)["finish"]()
    assert capsys.readouterr().out == "12 of 12 checks pass.\n"


def test_a_shuffle_with_its_own_generator_needs_the_seed_passed_on():
    own_code = edited(
        ("shuffle_card(self)", "shuffle_card(self, seed=None)"),
        ("random.shuffle(", "random.Random(seed).shuffle("),
    )
    assert "two different deals" in verdict(student(own_code=own_code), "new_deal")
    new_deal = changed("new_deal", "shuffle_card()", "shuffle_card(seed)")
    assert verdict(student(own_code=own_code, new_deal=new_deal), "play_game").startswith("✓")


def test_a_failure_names_cards_that_have_no_repr():
    wrong = changed("legal_cards", "trick[0]", "trick[-1]")
    assert "It gave:  'K♥'" in verdict(student(own_code=PLAIN, legal_cards=wrong), "legal_cards")


@pytest.mark.parametrize("unfinished", STEPS[:-1])
def test_no_step_is_blamed_for_an_unfinished_one(unfinished):
    quick = BLANKS["answer_my_strategy"].replace("pass", "return legal[0]")
    names = student(**{unfinished: BLANKS[f"answer_{unfinished}"]}, my_strategy=quick)
    assert "not started" in verdict(names, unfinished)
    for step in STEPS[:-1]:
        assert not verdict(names, step).startswith("✗")
    if unfinished not in ("trick_html", "make_stepper"):
        assert "waiting" in verdict(names, "my_strategy")


def test_the_stepper_repaints_when_either_control_changes():
    names = student(own_code=PLAIN)
    seed_box, slider, screen = names["make_stepper"]().children
    drawn = []
    for number in range(1, 14):
        slider.value = number
        drawn += names["cards_drawn"](screen.value)
    assert len(drawn) == len(set(drawn)) == 52

    seed_box.value = 8
    assert names["cards_drawn"](screen.value) != drawn[-4:]
    seed_box.value = 7
    assert names["cards_drawn"](screen.value) == drawn[-4:]
