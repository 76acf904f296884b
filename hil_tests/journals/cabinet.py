"""How a machine's habits turn games and money into screens."""

from hil_tests.journals.game import best_total, both_totals, is_bust
from hil_tests.journals.machines import Banner, BetMeter, Hole, Pay, Stake, Table, WinMeter, chance
from hil_tests.journals.screens import BETWEEN_ROUNDS, INSURANCE_OFFERS, Hand, Press, Screen
from rig.schema.cards import BACK, RANKS

BUSY = frozenset()
DEAL_ORDERS = {"player-first": "PDPD", "dealer-first": "DPDP", "player-pair": "PPDD", "dealer-pair": "DDPP"}
RESTS_LONG_ENOUGH = 0.6
"""The chance that a passing busy screen is read."""


def by_rank(cards):
    return tuple(sorted(cards, key=lambda card: RANKS.index(card[0])))


class Cabinet:
    """Takes a machine, its credits and its bet. Each method adds screens, and the rig's presses, to `steps`."""

    def __init__(self, machine, rng, played, credit, bet):
        self.profile = machine.profile
        self.habits = machine.habits
        self.rng = rng
        self.played = played
        self.steps = []
        self.last_screen = None
        self.dealer = Hand()
        self.hands = ()
        self.banner = ""
        self.credit = credit
        self.owed = 0
        """Won, and not yet on the credit meter."""
        self.win = 0
        self.bet = bet
        if self.habits.bet_meter is not BetMeter.KEEPS_THE_BET:
            self.bet = 0
        self.bet_shown = self.bet
        self.taken = 0
        """How much of this round's stakes has left the credit meter."""

    def take_steps(self):
        steps, self.steps = self.steps, []
        return steps

    def press(self, button):
        if self.played:
            self.steps.append(Press(button))

    def screen(self, lit):
        screen = Screen(self.dealer, self.hands, self.credit, lit=frozenset(lit & self.profile.options.keys()))
        if self.profile.meters.bet:
            screen = screen._replace(bet=self.bet_shown)
        if self.profile.meters.win:
            screen = screen._replace(win=self.win)
        if self.profile.banner:
            screen = screen._replace(banner=self.banner)
        return screen

    def show(self, lit):
        screen = self.screen(lit)
        if screen != self.last_screen:
            self.steps.append(screen)
            self.last_screen = screen

    def show_idle(self):
        if self.bet:
            self.show(BETWEEN_ROUNDS)
        else:
            self.show({"bet"})

    # Money.

    def pay_out(self, amount):
        self.credit += amount
        self.owed -= amount

    def take_stakes(self, staked):
        self.credit -= staked - self.taken
        self.taken = staked

    def change_bet(self, button, step):
        self.press(button)
        self.bet += step
        self.bet_shown = self.bet
        if self.habits.stake is Stake.AT_THE_CHIP:
            self.take_stakes(self.bet)
        self.show_idle()

    def add_money(self, amount):
        self.press("add_credit")
        self.credit += amount
        self.show_idle()

    def cash_out(self):
        self.pay_out(self.owed)
        self.show_idle()
        self.credit = 0
        self.show_idle()

    @property
    def balance(self):
        """The credits with every pay in, and with nothing yet staked on the coming round."""
        return self.credit + self.owed + self.taken

    # The deal and the play.

    def show_play(self, game, haste):
        """Shows a game up to its result. `haste` is the chance that a decision is made too fast to be read."""
        self.press("deal")
        self.pay_out(self.owed)
        if self.habits.win_meter is not WinMeter.KEEPS_LAST_WIN:
            self.win = 0
        if self.habits.banner is not Banner.UNTIL_NEXT_RESULT:
            self.banner = ""
        self.lay_out(game.moments[0])
        if self.habits.busy_deal:
            self.show_part_of_deal(game.moments[0])
        for moment in game.moments:
            self.lay_out(moment)
            if moment.offered:
                self.show_decision(moment, haste)
            elif self.rests_on(moment):
                self.show(BUSY)

    def show_part_of_deal(self, moment):
        order = DEAL_ORDERS[self.profile.rules.deal_order]
        dealer = self.dealer.cards
        for count in sorted(self.rng.sample(range(4), 2)):
            self.dealer = self.dealer_hand(dealer[: order[:count].count("D")])
            self.hands = ()
            if cards := moment.hands[0][: order[:count].count("P")]:
                self.hands = (self.player_hand(cards),)
            self.show(BUSY)

    def show_decision(self, moment, haste):
        if self.screen(moment.offered) == self.last_screen:
            # Play has moved to another split hand, and only the lamps' going out can show it.
            self.show(BUSY)
        if moment.offered & INSURANCE_OFFERS or not chance(self.rng, haste):
            self.show(moment.offered)
        self.press(moment.action)

    def rests_on(self, moment):
        about_to_clear = moment.active < len(moment.hands) - 1 and is_bust(moment.hands[moment.active])
        if about_to_clear and self.habits.clears_bust_hands:
            return True
        if BACK in moment.dealer:
            return self.habits.busy_play and chance(self.rng, RESTS_LONG_ENOUGH)
        return self.habits.busy_dealer and chance(self.rng, RESTS_LONG_ENOUGH)

    def lay_out(self, moment):
        if self.habits.stake is not Stake.AT_THE_END:
            self.take_stakes(moment.stakes + moment.insurance)
        if self.habits.bet_meter_counts_stakes:
            self.bet_shown = moment.stakes
        up, hole, *draws = moment.dealer
        if self.habits.hole is Hole.FIRST:
            self.dealer = self.dealer_hand((hole, up, *draws))
        elif self.habits.hole is Hole.ABSENT and hole == BACK:
            self.dealer = self.dealer_hand((up,))
        else:
            self.dealer = self.dealer_hand(moment.dealer)
        hands = []
        for index, cards in enumerate(moment.hands):
            if self.habits.clears_bust_hands and index < moment.active and is_bust(cards):
                hands.append(Hand())
            else:
                marked = len(moment.hands) > 1 and index == moment.active and hole == BACK
                hands.append(self.player_hand(cards, marked))
        self.hands = tuple(hands)

    def dealer_hand(self, cards):
        return Hand(cards, self.total(cards, self.profile.dealer))

    def player_hand(self, cards, marked=False):
        zone = self.profile.hands[-1]
        if self.habits.sorts_hands:
            cards = by_rank(cards)
        return Hand(cards, self.total(cards, zone), marked=marked and zone.marker is not None)

    def total(self, cards, zone):
        if zone.total is None or best_total(cards) == 0:
            return ""
        if self.habits.both_totals:
            return both_totals(cards)
        return str(best_total(cards))

    # The result.

    def show_result(self, game, hurried):
        """Shows the result and all that follows by itself. Returns False if a `hurried` player dealt before its end."""
        habits = self.habits
        self.take_stakes(game.staked)
        self.taken = 0
        self.owed = game.returned
        self.hands = tuple(hand._replace(marked=False) for hand in self.hands)
        if habits.bet_meter is not BetMeter.KEEPS_THE_BET:
            self.bet = 0
        if habits.bet_meter is BetMeter.ZERO_WITH_RESULT:
            self.bet_shown = 0
        if habits.pay is Pay.AT_ONCE:
            self.pay_out(self.owed)

        rests_idle = habits.table is not Table.CLEARED_FROM_BUSY
        count = self.result_screens(game)
        for number in range(1, count + 1):
            if number > 1 or habits.banner is not Banner.LATE:
                self.announce(game)
            self.count_win(game, number, count)
            if habits.pay is Pay.COUNTS_UP and rests_idle:
                self.pay_out(self.owed // (count - number + 1))
            self.rest()
            may_deal = rests_idle and 0 < self.bet <= self.credit
            if hurried and may_deal and number == count - 1 and count > 2:
                return False
        self.tidy_up()
        return True

    def result_screens(self, game):
        if game.returned and (self.habits.pay is Pay.COUNTS_UP or self.habits.win_counts_up):
            return self.rng.randint(3, 4)
        if self.habits.banner is Banner.LATE:
            return 2
        return 1

    def rest(self):
        if self.habits.table is Table.CLEARED_FROM_BUSY:
            self.show(BUSY)
        else:
            self.show_idle()

    def count_win(self, game, number, count):
        amount = game.amount_won
        if self.habits.no_win_on_push and game.returned == game.staked:
            amount = 0
        if amount == 0 and self.habits.win_meter is WinMeter.KEEPS_LAST_WIN:
            return
        if self.habits.win_counts_up:
            amount = amount * number // count
        self.win = amount

    def tidy_up(self):
        habits = self.habits
        if habits.banner is Banner.VANISHES:
            self.banner = ""
            self.rest()
        if habits.table is not Table.STAYS:
            self.dealer = Hand()
            self.hands = ()
            if habits.banner is not Banner.UNTIL_NEXT_RESULT:
                self.banner = ""
        if habits.prompts_for_bet and not self.banner:
            self.banner = "neutral"
        if habits.win_meter is WinMeter.CLEARS:
            self.win = 0
        self.bet_shown = self.bet
        self.show_idle()
        if habits.pay is Pay.COUNTS_UP:
            self.pay_out(self.owed // 2)
            self.show_idle()
        if habits.pay is not Pay.WITH_NEXT_DEAL:
            self.pay_out(self.owed)
            self.show_idle()

    def announce(self, game):
        self.banner = self.banner_for(game)
        if self.profile.hands[-1].label is None:
            return
        hands = []
        for shown, hand in zip(self.hands, game.hands, strict=True):
            if shown.cards:
                shown = shown._replace(label=self.label_for(game, hand))
            hands.append(shown)
        self.hands = tuple(hands)
        if is_bust(game.dealer):
            self.dealer = self.dealer._replace(label="bust")
        elif game.dealer_has_natural and game.hole_is_up:
            self.dealer = self.dealer._replace(label="natural")

    def label_for(self, game, hand):
        outcome = game.outcome(hand)
        if self.habits.plain_words:
            return outcome
        if hand.took_even_money:
            return "even_money"
        if hand.surrendered:
            return "surrender"
        if is_bust(hand.cards):
            return "bust"
        if outcome == "win" and game.is_natural(hand):
            return "natural"
        return outcome

    def banner_for(self, game):
        """Speaks of a winning hand if there is one, and otherwise of a losing one."""
        cancel = game.is_split and game.returned == game.staked and not game.insurance
        if cancel and self.habits.push_for_cancelling_hands:
            return "push"
        hand = min(game.hands, key=lambda hand: ("win", "lose", "push").index(game.outcome(hand)))
        claim = self.label_for(game, hand)
        if self.habits.plain_words:
            return claim
        if claim == "win" and is_bust(game.dealer):
            return "dealer_bust"
        if claim == "lose" and game.insurance_pay():
            return "insurance"
        if claim == "lose" and game.dealer_has_natural:
            return "dealer_natural"
        return claim
