"""One run from start to report. However it ends, the folder is complete."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distributions
from itertools import islice
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

from rig import __version__
from rig.audit.auditor import Auditor
from rig.devices.clock import Clock, Shifted
from rig.devices.frames import EndOfVideo, FilmCutShort
from rig.devices.signals import uninterrupted
from rig.errors import InputError, RigError
from rig.files import sources
from rig.files.settings import models_of
from rig.games.blackjack.profile import Profile
from rig.record.budget import DiskBudget
from rig.record.folder import TAUGHT, RunFolder, read_journal
from rig.report.write import write_reports
from rig.run.remote import Remote, Standing
from rig.run.resume import Earlier
from rig.schema.bench import Bench, Corners
from rig.schema.journal import (
    End,
    Ending,
    Look,
    Outcome,
    Pruned,
    Resume,
    Source,
    Stamp,
    Start,
    Timed,
    Trouble,
    frames_of,
)
from rig.schema.result import Result
from rig.vision import text, weights
from rig.vision.screen import ScreenReader

STOPPED = "stopped by the operator"
LIBRARIES = ("onnxruntime", "opencv-python-headless", "rapidocr", "pokerkit")


@cache
def _libraries() -> dict[str, str]:
    """Those that bear on a verdict."""
    return {name: found.version for name in LIBRARIES for found in islice(distributions(name=name), 1)}


class Judge(Standing, Protocol):
    def feed(self, event: Any) -> None: ...

    def finish(self) -> Result: ...


J = TypeVar("J", bound=Judge)


@dataclass(frozen=True)
class Surroundings:
    """What a run at a cabinet and a run at a table are both given."""

    command: str
    _: KW_ONLY
    corners: Corners = "auto"
    models: Path | None = None
    inconclusive_limit: float = 0.02
    progress: Callable[[Standing], None] = field(default=lambda standing: None)
    warn: Callable[[str], None] = field(default=lambda text: None)
    remote: Remote | None = None
    sources: Mapping[str, Source] = field(default_factory=dict)
    build: str = ""
    people_add_money: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    """Set when the operator stops the run. It ends a station that is off the main thread, where Ctrl-C does not reach."""

    def at(self, path: Path, bench: Bench) -> Self:
        """With what this bench file says."""
        return replace(
            self,
            corners=bench.camera.corners,
            models=models_of(bench),
            inconclusive_limit=bench.inconclusive_limit,
            people_add_money=bench.people_add_money,
            sources={"profile": sources.of_file(path.parent / Path(bench.profile).expanduser()), **self.sources},
        )

    def as_recorded(self, start: Stamp) -> Self:
        """For a replay, which keeps all that it is not given anew."""
        kept = {role: source for role, source in start.sources.items() if role != "taught"}
        return replace(
            self,
            corners=start.corners,
            inconclusive_limit=start.inconclusive_limit,
            build=start.build,
            people_add_money=start.people_add_money,
            sources={**kept, **self.sources},
        )

    def stamp(self, networks: Iterable[str]) -> dict[str, Any]:
        paths = [weights.locate(name, self.models) for name in networks]
        return {
            "t": 0,
            "version": __version__,
            "began": datetime.now(UTC).isoformat(timespec="seconds"),
            "command": self.command,
            "corners": self.corners,
            "models": {path.name: weights.checksums(path.parent)[path.name] for path in paths},
            "inconclusive_limit": self.inconclusive_limit,
            "sources": dict(self.sources),
            "libraries": _libraries(),
            "build": self.build,
            "people_add_money": self.people_add_money,
        }


@dataclass(frozen=True)
class Setup(Surroundings):
    profile: Profile
    disk_budget: int | None = None
    credit_wait: float = 0.0

    def at(self, path: Path, bench: Bench) -> Self:
        budget = self.disk_budget or bench.disk_budget
        return replace(super().at(path, bench), disk_budget=budget, credit_wait=bench.credit_wait)

    def start(self) -> Start:
        profile, stamp = self.profile, self.stamp(("finder", "reader", "meter"))
        stamp["sources"].setdefault("profile", sources.built_in(profile.name, profile))
        stamp["models"] |= text.fingerprint()
        if profile.taught:
            stamp["sources"]["taught"] = sources.of_file(Path(profile.taught))
        return Start(profile=profile.model_copy(update={"taught": profile.taught and TAUGHT}), **stamp)


class Recorder(ABC, Generic[J]):
    def __init__(self, setup: Surroundings, start: Timed, auditor: J, folder: RunFolder, clock: Clock) -> None:
        self.folder, self.auditor, self.clock, self.remote = folder, auditor, clock, setup.remote
        self._t, self._warn, self._progress = 0.0, setup.warn, setup.progress
        self.stop = setup.stop
        self.folder.append(start)
        if self.remote:
            self.remote.heard(start, self.auditor)

    @abstractmethod
    def _write(self, result: Result) -> None:
        """The result and the reports."""

    def record(self, event: Timed) -> None:
        self.folder.append(event)
        self.auditor.feed(event)
        self._t = event.t
        self._tell(event)

    def _tell(self, event: Timed) -> None:
        self._progress(self.auditor)
        if self.remote:
            self.remote.heard(event, self.auditor)

    def trouble(self, device: str, text: str, blind: bool = False) -> None:
        self._warn(text)
        # This may be called while a button is being released, which a full disk must not stop.
        with suppress(RigError):
            self.record(Trouble(t=self.clock.now(), device=device, text=text, blind=blind))

    def _conclude(self, outcome: Outcome, progress_of: int | None, interrupted: bool) -> Result:
        end = End(t=self._t, ending=outcome.ending, reason=outcome.reason)
        self.auditor.feed(end)
        result = self.auditor.finish()
        if interrupted:
            # Only now is it known whether the round in play counts.
            goal = "" if progress_of is None else f" of {progress_of}"
            reason = f"{end.reason} after {result.rounds.played}{goal} rounds"
            result = result.model_copy(update={"ended": reason, "reason": result.reason.replace(end.reason, reason)})
            end = end.model_copy(update={"reason": reason})
        self.folder.release_reserve()
        with suppress(RigError):
            self.folder.append(end)
        self.folder.close()
        self._tell(end)
        try:
            self._write(result)
        except RigError as error:
            cause = f"{error}; the journal is whole, and `rig replay` makes the report again"
            verdict, reason = ("fail", f"{result.reason}; {cause}") if result.findings else ("rig-error", cause)
            return result.model_copy(update={"verdict": verdict, "reason": reason, "rig_error": cause})
        return result

    def run(self, work: Callable[[Self], Outcome | str], rounds: int | None = None) -> Result:
        """Does the work, and writes the reports however it ends. `rounds` is how many it means to play."""
        interrupted, bad_input = False, None
        try:
            outcome = work(self)
            if isinstance(outcome, str):
                outcome = Outcome(Ending.FINISHED, outcome)
        except FilmCutShort as cut:
            outcome = Outcome(Ending.FILM_CUT, str(cut))
        except EndOfVideo:
            outcome = Outcome(Ending.FINISHED, "the video ended")
        except KeyboardInterrupt:
            self.stop.set()
            outcome, interrupted = Outcome(Ending.STOPPED, STOPPED), True
        except RigError as error:
            outcome = Outcome(Ending.RIG_ERROR, str(error))
        except Exception as error:
            # The evidence so far is still worth a report.
            outcome = Outcome(Ending.RIG_ERROR, str(error) if isinstance(error, InputError) else repr(error))
            bad_input = error
        with uninterrupted(then_obey=False):
            result = self._conclude(outcome, rounds, interrupted)
        if bad_input:
            raise bad_input
        return result


class Session(Recorder[Auditor]):
    def __init__(
        self, setup: Setup, reader: ScreenReader, out: Path, clock: Clock, earlier: Earlier | None = None
    ) -> None:
        self.setup, self.reader, start = setup, reader, setup.start()
        folder, look_back = RunFolder(out, resume=bool(earlier)), setup.profile.habits.recall_games
        self._budget = DiskBudget(folder, setup.disk_budget, look_back) if setup.disk_budget else None
        if earlier:
            clock = Shifted(clock, max(0.0, earlier.t - clock.now()))
            resume = Resume(**start.model_dump(exclude={"event", "profile", "t"}), t=clock.now())
            super().__init__(setup, resume, Auditor(earlier.start), folder, clock)
            self._recall(earlier)
        else:
            super().__init__(setup, start, Auditor(start), folder, clock)
        if setup.profile.taught and not earlier:
            folder.write(TAUGHT, Path(setup.profile.taught).read_bytes())

    def _recall(self, earlier: Earlier) -> None:
        for event in read_journal(self.folder.path)[1]:
            self.auditor.feed(event)
            for name in frames_of(event)[-1:]:
                self.folder.skip_frames_to(name)
            if self._budget:
                self._budget.see(event)
        self._t = self.clock.now()
        if earlier.lost:
            self._prune(Pruned(t=self._t, frames=tuple(earlier.lost)))

    def _prune(self, pruned: Pruned) -> None:
        """Journalled first, so that no frame is ever missing unexplained."""
        super().record(pruned)
        for name in pruned.frames:
            self.folder.delete(name)

    def record(self, event: Timed) -> None:
        super().record(event)
        if self._budget:
            self._budget.see(event)
            auditor = self.auditor
            if isinstance(event, Look) and (due := self._budget.due(event.t, auditor.rounds, auditor.findings)):
                self._prune(due)

    def _write(self, result: Result) -> None:
        write_reports(self.folder, self.auditor.start, result, self.auditor.trials)
