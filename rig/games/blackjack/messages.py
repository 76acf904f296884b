"""The banner and the labels, against what had happened when they showed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from rig.cabinet.course import DISPLAY, Course
from rig.cabinet.round import Round
from rig.games.blackjack import defects, hands
from rig.games.blackjack.payout import FinishedGame
from rig.games.blackjack.phrases import Statement, plain_statements, statements
from rig.games.blackjack.position import Position
from rig.games.blackjack.profile import Claim, Profile
from rig.games.blackjack.search import placing
from rig.games.blackjack.timeline import Entry
from rig.games.blackjack.view import View
from rig.judging.cards import listed
from rig.judging.notes import Breach, Cause, Doubt
from rig.schema.amounts import FIGURE, ShownAmount, is_money, parse_shown
from rig.schema.money import CENT, show

DEALERS_LABEL = "dealer.label"
_TRUE_OF: dict[str, set[Claim]] = {
    "natural": {"natural", "win"},
    "bonus": {"bonus", "win"},
    "even_money": {"even_money", "natural", "win"},
    "win": {"win"},
    "push": {"push"},
    "lose": {"lose"},
    "bust": {"bust", "lose"},
    "surrender": {"surrender", "lose"},
}
_WINNING_OUTCOMES = ("natural", "bonus", "even_money", "win")
_WINNING_CLAIMS: set[Claim] = {"win", "natural", "bonus", "even_money", "dealer_bust"}
_MAY_BE_PROMPTS: set[Claim] = {"insurance", "even_money", "surrender", "bonus"}
_SAID_OF_THE_DEALER: dict[Claim, Claim] = {
    "bust": "dealer_bust",
    "natural": "dealer_natural",
    "win": "lose",
    "lose": "win",
}


@dataclass(frozen=True)
class Message:
    view: View
    position: Position
    finished: bool
    """The player had no more to decide."""
    region: str
    text: str | None
    places: Sequence[int]
    """The hands that it may speak of."""
    stale: bool
    """It has been there since before the deal."""

    def meanings(self, statement: Statement) -> set[Claim]:
        """From the player's side: a label at the dealer's hand says "bust" of the dealer."""
        if self.region == DEALERS_LABEL:
            return {_SAID_OF_THE_DEALER.get(claim, claim) for claim in statement.meanings}
        return set(statement.meanings)


def _places(view: View, position: Position, region: str) -> Sequence[int]:
    """A label speaks of its own hand, and the banner of any."""
    for seat, place in zip(view.hands, placing(position, view) or (), strict=False):
        if region == f"{seat.region}.label":
            return [place]
    return range(len(position.hands))


def messages_of(round: Round[View], entries: Sequence[Entry]) -> Iterator[Message]:
    """Takes each screen of the round with the position on it, and returns what its banner and labels read."""
    left_over = (round.before or entries[0].view).messages
    for view, position, moment in entries:
        for region, text in view.messages.items():
            if text is not None and text != left_over.get(region):
                left_over = left_over | {region: ""}
            stale = bool(text) and text == left_over.get(region)
            yield Message(view, position, moment.finished, region, text, _places(view, position, region), stale)


def check_message_in_play(course: Course, profile: Profile, message: Message) -> None:
    """While the player decides, nothing is won or lost but a hand that has gone bust, or insurance."""
    if not message.text or message.stale:
        return
    position = message.position
    truths = set(_MAY_BE_PROMPTS)
    for place in message.places:
        hand = position.hands[place]
        if hand.bust:
            truths |= {"bust", "lose"}
        if hands.is_natural(hand.cards):
            truths.add("natural")
        if hands.bonus_for(profile.rules, hand.cards, len(position.hands) > 1):
            truths.add("win")
    if position.insured:
        truths.add("lose")
    for statement in statements(message.text, profile) or ():
        if not message.meanings(statement) & truths:
            context = f"{listed(position.hand.cards)} is still being played"
            exhibits = message.view.still.exhibits(message.region)
            course.notes.fail(
                Breach(DISPLAY, context, "no result", repr(message.text), exhibits, defect=defects.EARLY_RESULT)
            )


@dataclass(frozen=True)
class Outcome:
    """A finished game, as the messages may speak of it."""

    game: FinishedGame

    @property
    def context(self) -> str:
        return f"bet {show(self.game.bet)}, {self.game.settlement.story}"

    def truths(self, places: Sequence[int]) -> set[Claim]:
        settlement, player, dealer = self.game.settlement, self.game.player, self.game.dealer
        truths = {claim for place in places for claim in _TRUE_OF[settlement.lines[place].outcome]}
        if hands.total(dealer) > 21:
            truths.add("dealer_bust")
        if hands.is_natural(dealer):
            truths.add("dealer_natural")
        if len(player) == 1 and hands.is_natural(player[0]):
            truths.add("natural")
        if settlement.insurance and settlement.insurance.outcome == "win":
            truths |= {"insurance", "win"}
        if len(places) == len(player) and len(settlement.parts) > 1:
            # One banner over several stakes may speak of their sum.
            net = settlement.returned - settlement.staked
            if net > 0:
                truths.add("win")
            elif net < 0:
                truths.add("lose")
            else:
                truths.add("push")
        return truths

    def is_true(self, message: Message, statement: Statement) -> bool:
        totals = {
            "player": {hands.total(self.game.player[place]) for place in message.places},
            "dealer": {hands.total(self.game.dealer)},
        }
        numbers_are_right = all(number in totals[whose] for whose, number in statement.numbers.items())
        if statement.amount and not self._amount_is_right(statement.amount):
            return False
        return numbers_are_right and bool(message.meanings(statement) & self.truths(message.places))

    def said_in(self, message: Message) -> list[Statement] | None:
        """None for words that the profile lacks. Their plain meaning may clear a machine, but never accuses one."""
        text, profile = message.text or "", self.game.profile
        said = statements(text, profile)
        if said is not None or not profile.plain_words:
            return said
        said = plain_statements(text, profile)
        words_are_true = all(self.is_true(message, statement) for statement in said)
        tells_the_result = any(self.announces_win(message, statement) for statement in said)
        if words_are_true and tells_the_result and all(map(self._is_a_total_or_amount, FIGURE.findall(text))):
            return said
        return None

    def _is_a_total_or_amount(self, figure: str) -> bool:
        shown = parse_shown(figure)
        if shown is None:
            return False
        totals = {hands.total(cards) for cards in (*self.game.player, self.game.dealer)}
        return self._amount_is_right(shown) or (shown.number in totals and not is_money(figure))

    def _amount_is_right(self, shown: ShownAmount) -> bool:
        """It may be what was returned, won or lost, on one stake or on all of them, in money or in credits."""
        if shown.rounded:
            return True
        settlement = self.game.settlement
        stakes = [(line.staked, line.returned) for line in settlement.parts] + [
            (settlement.staked, settlement.returned)
        ]
        right = {amount for staked, returned in stakes for amount in (returned, returned - staked, staked - returned)}
        if shown.number < 0:
            right = {returned - staked for staked, returned in stakes}
        units = {Decimal(1), *(meter.unit for meter in self.game.profile.meters.present().values())}
        if shown.in_cents:
            units = {CENT}
        return any(shown.number * unit in right for unit in units)

    def announces_win(self, message: Message, statement: Statement) -> bool:
        """Whether a true statement tells the player of what was won."""
        settlement = self.game.settlement
        if not any(line.outcome in _WINNING_OUTCOMES for line in settlement.lines):
            return True
        winning = set(_WINNING_CLAIMS)
        if settlement.returned == settlement.staked and len(message.places) == len(settlement.lines):
            winning.add("push")
        return bool(message.meanings(statement) & self.truths(message.places) & winning)

    def false_message(self, message: Message) -> Breach:
        expected = " or ".join(sorted(self.truths(message.places))).replace("_", " ")
        return Breach(
            DISPLAY,
            self.context,
            expected,
            repr(message.text),
            message.view.still.exhibits(message.region),
            defect=defects.FALSE_RESULT,
        )


def check_result_messages(course: Course, outcome: Outcome, messages: Sequence[Message]) -> None:
    """Each must be true, and between them they must tell of a win."""
    game, profile = outcome.game, outcome.game.profile
    announced = False
    last_words: dict[str, Message] = {}
    for message in messages:
        said = outcome.said_in(message)
        if said != []:
            last_words[message.region] = message
        for statement in said or ():
            if outcome.is_true(message, statement):
                course.notes.checked.add(DISPLAY)
                announced |= outcome.announces_win(message, statement)
            elif not message.stale:
                course.wrong_display[:] = [outcome.false_message(message)]
                return
    if not _all_were_read(course, outcome, messages, last_words):
        return

    for message in last_words.values():
        if not all(outcome.is_true(message, statement) for statement in outcome.said_in(message) or ()):
            course.not_displayed.append(outcome.false_message(message))
            return
    regions = sorted({message.region for message in messages})
    won = any(line.outcome in _WINNING_OUTCOMES for line in game.settlement.parts)
    due = profile.rules.has_text and won and not game.interrupted
    unread = sorted({message.region for message in messages if message.text is None})
    if due and not announced and unread:
        course.notes.doubt(f"the {unread[0]} was not read, and may have told of the win", setting=unread[0])
    elif regions and due and not announced and course.final:
        observed = " and ".join(repr(message.text) for message in last_words.values()) or "nothing"
        exhibits = course.final.still.exhibits(*regions)
        in_text = profile.rules.base == "sd-blackjack"
        course.not_displayed.append(
            Breach(
                DISPLAY,
                outcome.context,
                "the winning combination",
                observed,
                exhibits,
                in_text,
                defect=defects.WIN_UNANNOUNCED,
            )
        )


def check_lingering_messages(course: Course, outcome: Outcome, final: View, view: View, position: Position) -> None:
    """Whatever is newly said over the finished table must be true of it too."""
    for region, text in view.messages.items():
        if not text or text == final.messages.get(region):
            continue
        message = Message(view, position, True, region, text, _places(view, position, region), stale=False)
        if not all(outcome.is_true(message, statement) for statement in statements(text, outcome.game.profile) or ()):
            course.wrong_display.append(outcome.false_message(message))
            return


def _all_were_read(
    course: Course, outcome: Outcome, messages: Sequence[Message], last_words: dict[str, Message]
) -> bool:
    """A banner may blink or time out, so the last words that it showed count."""
    doubts = len(course.notes.doubts)
    read = {message.region for message in messages if message.text is not None}
    for region in sorted({message.region for message in messages} - read):
        course.notes.doubt(f"the {region} was not read", setting=region)
    for region, message in last_words.items():
        if outcome.said_in(message) is None:
            reason = f"the {region} reads {message.text!r}, which is not among the profile's phrases"
            course.notes.add(Doubt(Cause.UNREAD, reason, setting="phrases", frame=message.view.still.frame))
    return len(course.notes.doubts) == doubts
