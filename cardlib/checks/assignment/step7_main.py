"""Step 7: main(). The judge compares what gets dealt with what is printed."""

from collections.abc import Collection

from cardlib.checks.assignment.main_recorder import Run, other_parts_code, run_main
from cardlib.checks.assignment.printed_hands import Printout
from cardlib.checks.assignment.printed_leader import judge_the_leader, players_with
from cardlib.checks.assignment.step5_print import expect_to_be_heard
from cardlib.checks.card_bench import CardBench
from cardlib.hands import TWO_OF_CLUBS
from cardlib.harness import Advice, Fault, part


@part("The whole program", marks=6, needs=["first_player", "print"], defines=["main"])
def main(bench: CardBench) -> None:
    """`main()` makes a deck, shuffles it and deals it. It prints each hand sorted, under its
    player's number, and says which player has the {lead}.
    """
    unheard = other_parts_code(bench)
    bench.guard.output.listen(unheard)
    runs = run_main(bench)
    try:
        _judge(bench, runs, unheard)
    except Advice:
        raise
    except Fault:
        expect_to_be_heard(bench)
        # Another function may speak for it, as a first_player that announces the leader does.
        _judge(bench, runs, unheard=())


def _judge(bench: CardBench, runs: list[Run], unheard: Collection[object]) -> None:
    """Raise the first Fault in the runs. Advice comes after every failure."""
    first = runs[0]
    deals = [run.whole_deals() for run in runs]
    is_one_deal = deals.count(deals[0]) == len(deals)
    if is_one_deal and not first.has_dealt_a_shuffled_deck:
        cause = "It does not call `shuffle_card` on that deck before it deals."
        raise first.fault("`main` dealt the same hands every time.", cause)

    printouts = []
    for run, its_deals in zip(runs, deals, strict=True):
        bench.guard.start_the_clock_again()
        printouts.append(Printout(run, its_deals, unheard))
    headed = [printout.has_right_headings() for printout in printouts]
    lead = bench.rules.lead
    if lead != TWO_OF_CLUBS and players_with(printouts[0], TWO_OF_CLUBS, or_leading=False):
        raise first.fault(f"`main` speaks of the {TWO_OF_CLUBS}, but here the {lead} leads.")

    if unclear := judge_the_leader(printouts, lead):
        raise unclear
    is_one_shuffle = any(first.orders) and all(run.orders == first.orders for run in runs)
    if (is_one_deal or is_one_shuffle) and bench.have_passed("shuffle"):
        raise Advice("`main` deals the same hands every time.")
    if not all(headed):
        raise Advice("`main` does not put a heading such as “Player 1” above each hand.")
    if first.has_exited:
        raise Advice("`main` calls `exit()`, which would stop Run All. Use `return` instead.")
