"""Reconciles the camera's and the dealer's accounts of a hand into one set of facts."""

from dataclasses import dataclass, replace

from rig.table.audit.betting import Play, read_play
from rig.table.audit.blinds import Blinds, Button, read_blinds, read_button
from rig.table.audit.books import Books, may_be_another_game
from rig.table.audit.cards import Cards, read_cards
from rig.table.audit.case import Case, Continuity
from rig.table.audit.challenges import Challenges, read_challenges
from rig.table.audit.clauses import PLAY
from rig.table.audit.cube import Face, read_face
from rig.table.audit.ending import Ending, read_ending
from rig.table.audit.outcome import read_outcome
from rig.table.audit.pot import Pot, read_pot
from rig.table.audit.stacks import Closing, Opening, read_closing, read_opening
from rig.table.audit.wagers import Wagers, read_wagers


@dataclass(frozen=True)
class Facts:
    """What is established of one hand. What is in doubt is absent."""

    books: Books
    """As the hand found them."""
    button: Button
    opening: Opening
    cards: Cards
    blinds: Blinds
    challenges: Challenges
    play: Play
    pot: Pot
    closing: Closing
    wagers: Wagers
    face: Face
    ending: Ending


def _note_missing_evidence(case: Case) -> None:
    hand = case.hand
    if hand.interruption:
        case.notes.doubt(hand.interruption)
        case.continuity = Continuity.INTERRUPTED
    if hand.dealt and not hand.during:
        case.unread(PLAY, "the camera did not see this hand")
        case.lose_step()
    if case.books.keyed and not hand.entries:
        case.unread(PLAY, "nothing was keyed for this hand, though the one before had entries")
        case.books = case.books.after_missed_hand()


def _hand_may_be_missed(case: Case, button: Button) -> bool:
    books = case.books
    hand = case.hand
    if button.seat and button.seat == books.button and not button.stuck:
        case.notes.remark("the button did not move, or a hand was missed", PLAY)
        return True
    if books.first_hand or case.keyed_throughout:
        return False
    if books.hands and may_be_another_game(hand, books):
        case.notes.remark("another game may have begun unseen", PLAY)
        return True
    # On a table whose chips can be counted, only the stacks vouch that one hand follows another.
    countable = any(still.holdings for still in (*hand.before[-1:], *hand.live[:2]))
    return countable and not books.stacks


def reconcile(case: Case) -> Facts:
    """Return the facts of a hand, and note in `case` what is in doubt, what was not checked and who gave each fact."""
    _note_missing_evidence(case)
    button = read_button(case)
    if _hand_may_be_missed(case, button):
        case.books = case.books.after_missed_hand()
    opening = read_opening(case)
    cards = read_cards(case)
    blinds = Blinds(case.books.clock)
    if case.hand.dealt:
        blinds = read_blinds(case, button.seat, opening.stacks)
    challenges = read_challenges(case, button.seat)

    play = Play()
    pot = Pot()
    closing = Closing(opening.stacks, opening.total)
    if case.hand.dealt and not challenges.forfeited:
        play = read_play(case, button.seat, blinds, opening.stacks)
        outcome = read_outcome(case, cards, play.betting)
        pot = read_pot(case, outcome, play.betting, opening.stacks)
        closing = read_closing(case, opening, pot)

    ending = read_ending(case, challenges.forfeited, closing.stacks)
    game_over = bool(ending.end or ending.prize)
    return Facts(
        books=case.books,
        button=button,
        opening=opening,
        cards=cards,
        blinds=blinds,
        challenges=challenges,
        play=play,
        pot=pot,
        closing=closing,
        wagers=read_wagers(case, challenges, game_over),
        face=read_face(case, challenges, game_over),
        ending=ending,
    )


def carry_forward(case: Case, facts: Facts) -> Books:
    """The books as the next hand finds them."""
    books = replace(
        facts.books,
        hands=facts.books.hands + 1,
        keyed=bool(case.hand.entries),
        button=facts.button.seat,
        stacks=facts.closing.stacks,
        total=facts.closing.total,
        clock=facts.blinds.clock,
        stakes=facts.wagers.stakes,
        cube=facts.face.cube,
        end=facts.ending.end,
        paid=facts.ending.prize is not None,
    )
    # After a hand that was not seen through, a misdeal may rightly leave the button where it is.
    if not facts.pot.outcome:
        books = replace(books, button=None)
    if case.continuity is Continuity.INTERRUPTED:
        return books.after_break()
    if case.continuity is Continuity.OUT_OF_STEP:
        return books.after_missed_hand()
    return books
