"""The routes of the set-up pages."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Annotated, Any, get_args

import cv2
from fastapi import APIRouter, Body, Response

from rig.cabinet.files import taught_beside
from rig.cabinet.profile import CabinetProfile
from rig.console import drafts, overlay, piles
from rig.console.advice import advise
from rig.console.drafts import Draft
from rig.console.fields import checked
from rig.console.proposals import layout, phrases
from rig.console.proposals.table import TableStudy, propose_table
from rig.console.runner import Runner
from rig.console.workbench import Workbench
from rig.console.workspace import Workspace
from rig.errors import InputError
from rig.files import writer
from rig.games.blackjack.phrases import statements
from rig.games.blackjack.profile import Profile
from rig.games.draw_poker import settings as poker
from rig.pixels import Image
from rig.record.visit import read_result
from rig.schema.bench import ActuatorSettings
from rig.schema.regions import LampRegion, Side
from rig.stations import CABINET, TABLE, station_for
from rig.table.play.conductor import SAMPLE_GAME, keys_of
from rig.table.schema.profile import KEYS, ChipColour, TableProfile
from rig.table.vision.zones import TableReader
from rig.training import teach
from rig.vision.indices import Recognizer
from rig.vision.lamps import crop, hexadecimal, sample
from rig.vision.screen import ScreenReader
from rig.vision.taught import Taught, check_teachable

Field = Body(embed=True)
Share = Annotated[float, Body(embed=True, ge=0, le=1)]
RUNS_SEARCHED = 5
_LAYOUT_KEYS = ("screen", "dealer", "hands", "hand", "paytable", "banner", "banner_line", "options", "phrases")


def jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def _layout(draft: Draft) -> CabinetProfile:
    """A draft can be read from before its rules and buttons are settled."""
    rules: Draft = {"base": "surrender-deluxe"}
    if draft.get("rules", {}).get("base") == poker.GAME:
        rules = {"base": poker.GAME, "paytable": poker.SHIPPED[0]}
    model = CABINET.kit_for(rules).profile_type
    parts = {key: draft[key] for key in _LAYOUT_KEYS if key in draft and key in model.model_fields}
    meters = {"credit": {"box": [0, 0, 8, 8]}} | draft.get("meters", {})
    layout: CabinetProfile = checked(
        model, parts | {"name": "", "rules": rules, "habits": {"fixed_bet": "1"}, "meters": meters}
    )
    return layout


def _read_table(draft: Draft, picture: Image) -> Draft:
    """Every colour is named, whether or not it has its value yet."""
    parts = {key: draft[key] for key in ("table", "board", "pot", "cube", "vacant", "seats") if key in draft}
    colours = dict.fromkeys(get_args(ChipColour), 1)
    table = checked(TableProfile, parts | {"name": "", "chips": colours, "wager_chips": colours})
    return {"readings": overlay.by_zone(TableReader(table, "full").read(picture, dict(table.boxes())))}


def _read_screen(draft: Draft, screen: Image) -> Draft:
    known = _layout(draft)
    reading = ScreenReader(known, "full").read(screen)
    readings = {}
    if reading:
        readings = overlay.by_region(reading)
    lit = {name: region.lamp for name, region in known.regions().items() if isinstance(region, LampRegion)}
    colours = {name: hexadecimal(sample(crop(screen, lamp.box), lamp.sample)) for name, lamp in lit.items()}
    return {"readings": readings, "colours": colours}


@dataclass(frozen=True)
class StationSetup:
    """How the pages set up one kind of station."""

    study_type: type[layout.Study | TableStudy]
    propose: Callable[[Any], tuple[Draft, list[str]]]
    """Takes a study. Returns the parts of a profile that it found, and the names of those that it did not."""
    read: Callable[[Draft, Image], Draft]
    """Reads a picture by a profile's draft."""


SETUPS = {
    CABINET.kind: StationSetup(layout.Study, layout.propose, _read_screen),
    TABLE.kind: StationSetup(TableStudy, propose_table, _read_table),
}


def device_routes(workspace: Workspace, bench: Workbench, runner: Runner) -> APIRouter:
    router = APIRouter(prefix="/api/setup")

    @router.post("/camera")
    def open_camera(
        camera: Annotated[Draft, Field],
        table: Annotated[bool, Field] = False,
        size: Annotated[tuple[Side, Side] | None, Field] = None,
        file: Annotated[str | None, Field] = None,
        owner: Annotated[str, Field] = "",
    ) -> None:
        runner.refuse_if_running()
        kind = TABLE.kind if table else CABINET.kind
        bench.open_camera(drafts.camera_of(camera, workspace, file), size, SETUPS[kind].study_type)
        bench.owner = owner

    @router.post("/corners")
    def aim(corners: Annotated[Any, Field], resize: Annotated[bool, Field] = True) -> None:
        bench.preview.aim(drafts.camera_of({"source": "screen", "corners": corners}, workspace).corners)
        bench.preview.size = None if resize else bench.preview.size

    @router.get("/view")
    def view() -> Draft:
        preview, study = bench.preview, bench.studied
        return {
            "owner": bench.owner,
            "frame": preview.frame.image.shape[1::-1],
            "corners": None if preview.corners is None else preview.corners.round(1).tolist(),
            "size": preview.size,
            "kept": len(preview.kept),
            "studied": len(study.screens) if study else 0,
            "error": preview.error,
            "ended": preview.ended,
        }

    @router.get("/advice")
    def advice() -> list[Draft]:
        return [asdict(check) for check in advise(bench.preview, bench.studied.card if bench.studied else None)]

    @router.get("/frame.jpg")
    def frame() -> Response:
        return Response(jpeg(bench.preview.frame.image), media_type="image/jpeg")

    @router.get("/screen.jpg")
    def screen(number: int | None = None) -> Response:
        return Response(jpeg(bench.screen(number)), media_type="image/jpeg")

    @router.post("/actuator")
    def connect(actuator: Annotated[Draft, Field]) -> Draft:
        runner.refuse_if_running()
        opened = bench.open_actuator(checked(ActuatorSettings, actuator, "actuator"))
        return {"name": opened.name, "channels": opened.channels}

    @router.post("/press")
    def press(channel: Annotated[int, Body(embed=True, ge=0)]) -> None:
        bench.press(channel)

    @router.post("/deal")
    def deal() -> Draft:
        """Has a table that deals by itself play a short game. Returns the channel of each of its keys."""
        channels = {str(key): channel for channel, key in enumerate(KEYS)}
        for key in keys_of(SAMPLE_GAME):
            bench.press(channels[key])
        return channels

    @router.post("/click")
    def click(x: Share, y: Share) -> None:
        bench.click({"x": x, "y": y})

    return router


def draft_routes(workspace: Workspace, bench: Workbench) -> APIRouter:
    router = APIRouter(prefix="/api/setup")

    def study_meanwhile() -> None:
        with suppress(InputError):
            bench.study(wait=False)

    @router.post("/collect")
    def collect(on: Annotated[bool, Field], now: Annotated[bool, Field] = False) -> None:
        bench.preview.measure()
        bench.preview.collecting = on
        if now:
            bench.preview.keep()
        threading.Thread(target=study_meanwhile, daemon=True).start()

    @router.post("/propose")
    def propose() -> Draft:
        study = bench.study()
        assert study
        setup = next(setup for setup in SETUPS.values() if isinstance(study, setup.study_type))
        parts, missing = setup.propose(study)
        return {"parts": parts, "missing": missing}

    @router.post("/read")
    def read(profile: Annotated[Draft, Field], number: Annotated[int | None, Field] = None) -> Draft:
        return SETUPS[station_for(profile).kind].read(profile, bench.screen(number))

    @router.post("/phrases")
    def collect_phrases(profile: Annotated[Draft, Field]) -> list[dict[str, str | None]]:
        """From the kept screens, and from this machine's last runs."""
        known, texts = _layout(profile), []
        if not isinstance(known, Profile):
            raise InputError("only blackjack has phrases")
        reader = ScreenReader(known, "full")
        with suppress(InputError):
            texts += [
                text for seen in map(reader.read, list(bench.preview.kept)) if seen for text in phrases.outcomes(seen)
            ]
        for folder in workspace.runs()[:RUNS_SEARCHED]:
            with suppress(InputError):
                result = read_result(folder)
                reasons = [reason for round in result.round_list for reason in round.reasons]
                found = [re.search(r"reads ['\"](.*)['\"], which is not among", reason) for reason in reasons]
                texts += [match[1] for match in found if match and result.machine == profile.get("name")]
        return phrases.proposals(text for text in texts if statements(text, known) is None)

    @router.post("/piles")
    def sort_cards(profile: Annotated[Draft, Field]) -> list[Draft]:
        check_teachable(known := _layout(profile))
        bench.piles = teach.sort_into_piles(list(bench.preview.kept), known, Taught(), Recognizer())
        return [piles.shown(pile) for pile in bench.piles]

    @router.get("/draft")
    def reopen(file: str) -> Draft:
        return drafts.open_draft(workspace, file)

    @router.post("/save")
    def save(draft: Annotated[Draft, Field], cards: Annotated[list[str] | None, Field] = None) -> Draft:
        drafts.check_parts(draft)
        samples = piles.named_samples(draft.get("taught", ()), cards or (), bench.piles)
        if not samples:
            return drafts.save(workspace, draft)
        path = taught_beside(drafts.places(workspace, draft)[1])
        deck = piles.deck_with(samples, path, _layout(draft["profile"]))
        saved = drafts.save(workspace, draft)
        writer.write(path, deck.model_dump_json(indent=1))
        return saved

    return router
