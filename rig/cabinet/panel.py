"""The machine's buttons by name. Each press is journalled once it is acknowledged, or may have been made."""

from collections.abc import Callable

from rig.cabinet.latency import Latency
from rig.cabinet.profile import CabinetProfile
from rig.devices.actuator import Actuator, Unconfirmed
from rig.devices.clock import Clock
from rig.devices.responder import Pulse
from rig.errors import InputError
from rig.schema.journal import Event, Hold, Press, Trouble


class Panel:
    def __init__(
        self,
        actuator: Actuator,
        profile: CabinetProfile,
        clock: Clock,
        record: Callable[[Event], None],
        latency: Latency,
        may_cash_out: bool = False,
    ) -> None:
        self._actuator = actuator
        self._profile = profile
        self._clock = clock
        self._record = record
        self._latency = latency
        self._may_cash_out = may_cash_out
        self._free_at = 0.0

    def _channel(self, button: str) -> int:
        """By channel, so that no other name for the same wire gets past."""
        buttons = self._profile.buttons
        if not self._may_cash_out and "cash_out" in buttons and buttons[button].channel == buttons["cash_out"].channel:
            raise InputError(f"{button} would press cash-out, which needs actuator.allow_cash_out in the bench file")
        return buttons[button].channel

    def press(self, button: str, together: str | None = None, delay: float = 0.0) -> bool:
        """Returns False if the actuator could not say whether the press was made."""
        timing = self._profile.timing
        pulses = [
            Pulse(self._channel(name), at, timing.press) for name, at in ((button, 0.0), (together, delay)) if name
        ]
        self._clock.sleep(self._free_at - self._clock.now())
        began = self._clock.now()
        confirmed = True
        try:
            self._actuator.press(pulses)
        except Unconfirmed as doubt:
            confirmed = False
            self._record(Trouble(t=self._clock.now(), device="actuator", text=str(doubt)))
        self._record(Press(t=self._clock.now(), button=button, together=together))
        # A relay's press is over when the call returns. One that took far longer sat out an outage.
        self._latency.pressed(max(began, self._clock.now() - delay - timing.press - 0.2))
        self._free_at = self._clock.now() + delay + timing.press + timing.gap
        return confirmed

    def hold(self, button: str, held: bool) -> None:
        self._actuator.hold(self._channel(button), held)
        self._record(Hold(t=self._clock.now(), button=button, held=held))
        self._latency.pressed(self._clock.now())
        self._latency.spoil()

    def pause(self, seconds: float) -> None:
        self._clock.sleep(seconds)
