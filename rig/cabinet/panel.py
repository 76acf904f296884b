"""The machine's buttons by name. Each press is journalled once it is acknowledged, or may have been made."""

from collections.abc import Callable, Mapping
from functools import cache

from rig.cabinet.buttons import Button
from rig.cabinet.observer import Observer
from rig.cabinet.profile import CabinetProfile
from rig.devices.actuator import Actuator, Unconfirmed
from rig.devices.clock import Clock
from rig.devices.responder import Pulse
from rig.errors import InputError, RigError
from rig.run.devices import check_channels
from rig.schema.journal import Event, Hold, Press, Trouble
from rig.schema.regions import Place


def _is_wired(button: Button, actuator: Actuator) -> bool:
    """A profile may give both a channel and a place, so that it serves a relay board and the pointer alike."""
    return button.channel is not None and actuator.channels > 0


def check_reach(actuator: Actuator, buttons: Mapping[str, Button]) -> None:
    """Raises RigError unless the actuator can press every button."""
    # Asking a serial device is an exchange on its line.
    can_touch = cache(actuator.can_touch)
    for name, button in buttons.items():
        if button.channel is not None and _is_wired(button, actuator):
            check_channels(actuator, {name: button.channel})
        elif not (button.click or button.sought):
            raise RigError(f"{actuator.name} has no channels; give buttons.{name} a `click`, a `text` or a `picture`")
        elif not can_touch():
            raise RigError(f"{actuator.name} cannot touch the screen; give buttons.{name} a `channel`")


class Panel:
    def __init__(
        self,
        actuator: Actuator,
        profile: CabinetProfile,
        clock: Clock,
        record: Callable[[Event], None],
        observer: Observer,
        may_cash_out: bool = False,
    ) -> None:
        self._actuator = actuator
        self._profile = profile
        self._clock = clock
        self._record = record
        self._observer = observer
        self._latency = observer.latency
        self._may_cash_out = may_cash_out
        self._free_at = 0.0

    def _refuse_cash_out(self, name: str) -> None:
        """No other name for the same wire or the same place gets past."""
        buttons = self._profile.buttons
        if not self._may_cash_out and "cash_out" in buttons and buttons[name].is_same_control(buttons["cash_out"]):
            raise InputError(f"{name} would press cash-out, which needs actuator.allow_cash_out in the bench file")

    def _channel(self, name: str) -> int:
        button = self._profile.buttons[name]
        if button.channel is None or not _is_wired(button, self._actuator):
            raise RigError(f"{name} is touched on the screen, so it cannot be held or pressed along with another")
        return button.channel

    def must_find(self, name: str) -> bool:
        """Whether the button can be pressed only while it is seen."""
        button = self._profile.buttons[name]
        return button.always_seen and not _is_wired(button, self._actuator)

    def is_missing(self, name: str) -> bool:
        """Whether the button must be seen, and was not on the screen when that was last read."""
        return self.must_find(name) and name not in self._observer.controls

    def advice(self, name: str) -> str:
        """What to check, for a button that has had no effect."""
        button = self._profile.buttons[name]
        if _is_wired(button, self._actuator):
            return f"check that channel {button.channel} is wired across its switch, and that the machine takes it on that screen"
        return f"check buttons.{name}, and whether the game takes it on that screen or needs another button first"

    def _place_of(self, name: str) -> Place | None:
        """Returns where the button was last seen, or else where its `click` now is."""
        if place := self._observer.controls.get(name):
            return place
        if click := self._profile.buttons[name].click:
            return self._observer.layout.pushed_place(click)
        return None

    def _act(self, name: str, together: str | None, delay: float) -> None:
        length = self._profile.timing.press
        button = self._profile.buttons[name]
        if together:
            self._actuator.press(
                [Pulse(self._channel(name), 0.0, length), Pulse(self._channel(together), delay, length)]
            )
        elif _is_wired(button, self._actuator):
            self._actuator.press([Pulse(self._channel(name), 0.0, length)])
        elif place := self._place_of(name):
            self._actuator.touch(place, length)
        else:
            raise RigError(f"{name} is not on the screen; check buttons.{name}")

    def press(self, button: str, together: str | None = None, delay: float = 0.0) -> bool:
        """Returns False if the actuator could not say whether the press was made."""
        timing = self._profile.timing
        for name in filter(None, (button, together)):
            self._refuse_cash_out(name)
        self._clock.sleep(self._free_at - self._clock.now())
        began = self._clock.now()
        confirmed = True
        try:
            self._act(button, together, delay)
        except Unconfirmed as doubt:
            confirmed = False
            self._record(Trouble(t=self._clock.now(), device="actuator", text=str(doubt)))
        self._record(Press(t=self._clock.now(), button=button, together=together))
        # A relay's press is over when the call returns. One that took far longer sat out an outage.
        self._latency.pressed(max(began, self._clock.now() - delay - timing.press - 0.2))
        self._free_at = self._clock.now() + delay + timing.press + timing.gap
        return confirmed

    def hold(self, button: str, held: bool) -> None:
        self._refuse_cash_out(button)
        self._actuator.hold(self._channel(button), held)
        self._record(Hold(t=self._clock.now(), button=button, held=held))
        self._latency.pressed(self._clock.now())
        self._latency.spoil()

    def pause(self, seconds: float) -> None:
        self._clock.sleep(seconds)
