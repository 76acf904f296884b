"""Checks what a machine says: its paytable, and the name that it gives a hand."""

from collections.abc import Sequence

from rig.cabinet.course import DISPLAY, Course
from rig.cabinet.procedure import Observation
from rig.games.draw_poker import clauses
from rig.games.draw_poker.clauses import NOTICE, PAYTABLE
from rig.games.draw_poker.combinations import Combination
from rig.games.draw_poker.displayed import hand_named_in
from rig.games.draw_poker.evidence import Evidence
from rig.games.draw_poker.pays import Pays
from rig.games.draw_poker.paytable import Paytable
from rig.games.draw_poker.profile import HAND, Profile
from rig.games.draw_poker.view import View
from rig.judging.notes import Breach, Defect
from rig.schema.money import show
from rig.schema.reading import has_word
from rig.schema.regions import BANNER, overlap

NO_WIN_METER = "the profile has no win meter, so no amount won was seen"


def column_point(coins: int) -> str:
    """How the run's procedure lists a column of the paytable. Each pay is a practice, and its rows are the cases."""
    return f"the paytable for {coins} coin(s)"


def _difference(view: View, declared: Paytable, is_whole: bool) -> tuple[Combination, str, str] | None:
    """Returns the first row that differs, with what is declared and what is shown."""
    promised, shown = dict(declared.rows), view.displayed.column(declared.coins)
    for hand, pay in shown.items():
        if pay is not None and pay != promised.get(hand, 0):
            return hand, str(promised.get(hand, "no such row")), str(pay)
    if is_whole and (lacking := [hand for hand in promised if hand not in shown]):
        return lacking[0], str(promised[lacking[0]]), "no such row"
    return None


def check_paytable(course: Course, evidence: Evidence, pays: Pays, profile: Profile) -> None:
    if not profile.paytable:
        return
    view, coins = pays.shown_in or evidence.deciding[0].view, pays.paytable.coins
    exhibits = view.still.exhibits(*profile.panels)
    columns = [column for column in profile.rules.declared if view.displayed.columns > 1 or column.coins == coins]
    for declared in columns:
        if difference := _difference(view, declared, is_whole=pays.shown_in is not None):
            hand, expected, observed = difference
            context = f"the paytable's {hand} for {declared.coins} coin(s)"
            course.notes.fail(Breach(PAYTABLE, context, expected, observed, exhibits, defect=clauses.WRONG_PAYTABLE))
            return
    if pays.shown_in is None:
        course.notes.doubt(next(view.displayed.gaps(coins)), topic=PAYTABLE, setting="paytable")
        return
    course.notes.checked.add(PAYTABLE)
    for hand, pay in pays.paytable.rows:
        course.observed.append(
            Observation(
                PAYTABLE, column_point(coins), str(pay), str(hand), exhibits=exhibits, defect=clauses.PAYTABLE_CHANGES
            )
        )


def is_right_name(name: Combination, cards: Sequence[str], paytable: Paytable) -> bool:
    """Four aces may be called four of a kind. A hand that loses may be named for what it is."""
    row = paytable.row_for(cards)
    is_made = name.is_made_by(paytable.hand_of(cards))
    if row is None:
        return is_made
    return name == row.combination or (is_made and name.is_plain and name.kind is row.combination.kind)


def _about_the_name(topic: str, defect: Defect, view: View, paytable: Paytable, cards: Sequence[str]) -> Breach:
    row = paytable.row_for(cards)
    expected = str(row.combination) if row else "no winning hand"
    observed = repr(view.words) if view.words else "no name"
    return Breach(topic, " ".join(cards), expected, observed, view.still.exhibits(HAND, BANNER), defect=defect)


def check_notice(course: Course, evidence: Evidence, paytable: Paytable, profile: Profile) -> None:
    """Before the draw, the last round's words may still be up."""
    views, before = [scene.view for scene in evidence.deciding], evidence.round.before
    named = [
        (view, hand_named_in(view.words, profile)) for view in views if not (before and view.words == before.words)
    ]
    for view, name in named:
        if name and not is_right_name(name, evidence.dealt, paytable):
            course.notes.fail(_about_the_name(DISPLAY, clauses.WRONG_NAME, view, paytable, evidence.dealt))
            return
    if not (profile.rules.announces_dealt_win and paytable.row_for(evidence.dealt)):
        return
    names = (hand_named_in(view.words, profile) for view in views)
    if any(name and is_right_name(name, evidence.dealt, paytable) for name in names):
        course.notes.checked.add(NOTICE)
    elif not profile.banner or any(view.still.banner is None for view in views):
        course.notes.doubt("the banner was not read before the draw", topic=NOTICE, setting=BANNER)
    else:
        course.notes.fail(_about_the_name(NOTICE, clauses.NOT_NAMED, views[-1], paytable, evidence.dealt))


def _banner_was_seen(view: View, profile: Profile) -> bool:
    """A page may close up where no name is shown. The cards then reach into the banner's box, and make no word."""
    if view.still.banner is not None:
        return True
    readings = (look.reading.texts[BANNER] for look in view.still.looks)
    is_wordless = not any(has_word(reading.text or reading.nearest) for reading in readings)
    return is_wordless and profile.banner is not None and bool(overlap(profile.banner, profile.hand.box))


def check_name(course: Course, evidence: Evidence, paytable: Paytable, profile: Profile) -> None:
    """The name may come and go while the finished hand is up, and the deal's own may linger until it comes."""
    if not profile.banner:
        return
    cards = evidence.final
    views = [scene.view for scene in (*evidence.drawing, *evidence.round.lingering) if scene.view.cards == cards]
    views = views or list(evidence.results)
    named = [(view, name) for view in views if (name := hand_named_in(view.words, profile))]
    if named and not is_right_name(named[-1][1], cards, paytable):
        course.wrong_display.append(_about_the_name(DISPLAY, clauses.WRONG_NAME, named[-1][0], paytable, cards))
    elif named or (not paytable.row_for(cards) and any(_banner_was_seen(view, profile) for view in views)):
        course.notes.checked.add(DISPLAY)
    elif any(view.still.banner is None for view in views):
        course.notes.doubt("the banner was not read", setting=BANNER)
    elif unknown := [view.words for view in views if view.words and view.words != evidence.deciding[-1].view.words]:
        course.notes.doubt(f"the banner reads {unknown[-1]!r} after a win, which names no hand", setting="names")
    else:
        course.not_displayed.append(_about_the_name(DISPLAY, clauses.NOT_NAMED, views[-1], paytable, cards))


def check_amount_is_shown(course: Course, evidence: Evidence, profile: Profile, habits: frozenset[str]) -> None:
    """The cabinet checks a win meter's figure. A machine that has none gets one advisory, unless its rules require one."""
    if profile.meters.win or not (course.payout and course.payout.returned):
        return
    if profile.rules.shows_win_amount:
        exhibits = evidence.results[-1].still.exhibits(HAND)
        won = show(course.payout.returned)
        course.notes.fail(
            Breach(DISPLAY, course.payout.story, won, "no amount", exhibits, False, defect=clauses.NO_WIN_AMOUNT)
        )
    elif NO_WIN_METER not in habits:
        course.notes.remark(NO_WIN_METER, DISPLAY)
    course.habits.add(NO_WIN_METER)
