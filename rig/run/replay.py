"""Reads a recorded run's frames again, and judges them afresh."""

from pathlib import Path

import numpy as np

from rig.devices.clock import VirtualClock
from rig.errors import InputError
from rig.games.blackjack.profile import Profile
from rig.judging.agreement import agreed_ranks
from rig.pixels import Image
from rig.record.folder import TAUGHT, decode, frame_bytes, read_journal
from rig.run.runs import open_session
from rig.run.session import Session, Setup
from rig.schema.journal import NO_END, End, Event, Glimpse, HelpPage, Look, Outcome, Pruned, frames_of
from rig.schema.reading import LampReading, TextReading
from rig.schema.regions import METERS, OPTIONS
from rig.schema.result import Result
from rig.vision import text
from rig.vision.glance import Glance


def _copied(run: Path, session: Session, name: str, sha256: str | None = None) -> Image:
    data = frame_bytes(run, name, sha256)
    session.folder.write(name, data)
    return decode(data)


def _stale(look: Look, profile: Profile) -> Look:
    """The old reading still marks where its round lies. Parts that another profile adds to it go unread."""
    reading = look.reading
    texts = {METERS + name: TextReading(text=None, confidence=0) for name in profile.meters.present()} | reading.texts
    lamps = {OPTIONS + name: LampReading(lit=None, confidence=0) for name in profile.options} | reading.lamps
    return look.model_copy(
        update={"stale": True, "reading": reading.model_copy(update={"texts": texts, "lamps": lamps})}
    )


def _read_again(run: Path, session: Session, event: Event) -> Event | None:
    reader = session.reader
    if isinstance(event, Look):
        reading = reader.read(_copied(run, session, event.frame, event.sha256))
        return event.model_copy(update={"reading": reading}) if reading else None
    if not isinstance(event, Glimpse | HelpPage):
        return event
    size = reader.profile.screen.size
    frames = [_copied(run, session, name) for name in event.frames]
    glances = [Glance(frame, np.array(event.corners), size) for frame in frames]
    if isinstance(event, Glimpse):
        lit = [{name for name, on in reader.lamps(glance).items() if on} for glance in glances]
        return event.model_copy(
            update={"lit": tuple(sorted(set.intersection(*lit))), "rows": agreed_ranks(map(reader.read, frames))}
        )
    pages = [text.read_page(glance.screen) for glance in glances]
    return event.model_copy(
        update={"texts": tuple(words for words, _ in pages), "unread_lines": min(n for _, n in pages)}
    )


def recorded_profile(run: Path) -> Profile:
    profile = read_journal(run)[0].profile
    return profile.model_copy(update={"taught": profile.taught and str(run / TAUGHT)})


def _pruned_frames(run: Path) -> set[str]:
    """Every other frame is checked first, so that a damaged run leaves no half-written folder."""
    pruned = {name for event in read_journal(run)[1] if isinstance(event, Pruned) for name in event.frames}
    for event in read_journal(run)[1]:
        for name in set(frames_of(event)) - pruned:
            frame_bytes(run, name, event.sha256 if isinstance(event, Look) else None)
    return pruned


def replay(run: Path, setup: Setup, out: Path | None) -> tuple[Result, Path]:
    start, events = read_journal(run)
    pruned = _pruned_frames(run)
    if setup.profile.screen.size != start.profile.screen.size and start.corners == "full":
        raise InputError(
            f"the run's screen is {start.profile.screen.size}, and the profile's is {setup.profile.screen.size}"
        )
    session = open_session(setup.as_recorded(start), out, VirtualClock())

    def work(session: Session) -> Outcome:
        end = None
        for event in events:
            if end:  # the run was resumed after it
                session.record(end)
            if end := event if isinstance(event, End) else None:
                continue
            if isinstance(event, Look) and event.frame in pruned:
                session.record(_stale(event, setup.profile))
            elif pruned.isdisjoint(frames_of(event)) and (again := _read_again(run, session, event)):
                session.record(again)
        end = end or NO_END
        return Outcome(end.ending, end.reason)

    return session.run(work), session.folder.path
