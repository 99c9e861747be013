"""A person plays the project's game against the student's strategy."""

import re

import pytest
from support.controls import control, html, shown, widgets_in
from support.problems import answer, student

from cardlib.drawing import names_of
from cardlib.widgets import play


@pytest.fixture(scope="module")
def project():
    return student("project")


def cards(game, legal=True):
    return [
        each
        for each in widgets_in(game)
        if re.fullmatch(r"\w+[♦♣♥♠]", getattr(each, "description", ""))
        and each.layout.display != "none"
        and not (legal and each.disabled)
    ]


def names(buttons):
    return {each.description for each in buttons}


@pytest.mark.parametrize("seed", [7, 0, 3])
def test_a_whole_game_is_the_one_that_play_game_gives(project, seed):
    strategy = project["my_strategy"]
    turns = []

    def person(legal, trick, chance):
        turns.append((names_of(legal).split(), names_of(trick).split()))
        return legal[-1]

    records = project["play_game"](seed, [person] + [strategy] * 3)
    game = play(project["play_game"], strategy, seed)
    held = set(names_of(project["new_deal"](seed)[0]).split())
    for done, (legal, trick) in enumerate(turns):
        assert names(cards(game)) == set(legal)
        assert names(cards(game, legal=False)) == held
        last = names_of(records[done - 1]["cards"]).split() if done else []
        assert set(re.findall(r"\w+[♦♣♥♠]", shown(game))) == {*held, *trick, *last}
        assert html(game).count("<img") == len([*held, *trick, *last])  # nothing else is drawn
        for player, card in enumerate(trick, start=records[done]["leader"]):
            assert re.search(rf"Player {player} has -?\d+ points. {card}", shown(game))
        control(game, legal[-1]).click()
        held.remove(legal[-1])

    scores = project["final_scores"](records)
    own = project["final_scores"](project["play_game"](seed, [strategy] * 4))[0]
    assert f"won by Player {scores.index(min(scores)) + 1}" in shown(game)
    assert f"You scored {scores[0]}." in shown(game)
    assert f"your strategy scores {own}." in shown(game)
    assert f"Player {records[-1]['winner']} took trick 13" in shown(game)
    assert not cards(game, legal=False)


def test_a_move_can_be_taken_back_and_a_seed_starts_a_new_game(project):
    game = play(project["play_game"], project["play_random"])
    start = shown(game)
    control(game, "Take back").click()
    card = cards(game)[0]
    card.click()
    card.click()  # a double click plays one card
    assert shown(game).startswith("Trick 2 of 13")
    control(game, "Take back").click()
    assert shown(game) == start

    cards(game)[0].click()
    control(game, "Seed").value = 8
    assert shown(game) == shown(play(project["play_game"], project["play_random"], 8)) != start


@pytest.mark.parametrize(("edit", "words"), [
    (("leader = winner", "leader = winer"), "NameError"),
    (("for _ in range(13):", "while True:\n        continue"), "ran for too long"),
    (("return records", "pass"), "return the records"),
])  # fmt: skip
def test_a_fault_in_the_students_code_is_explained_in_place(edit, words):
    project = student("project", play_game=answer("play_game", edit))
    assert words in shown(play(project["play_game"], project["play_random"]))


def test_the_students_prints_stay_out_of_the_page(project, capsys):
    play(project["play_game"], lambda legal, *_: print(legal) or legal[0])
    assert capsys.readouterr().out == ""
