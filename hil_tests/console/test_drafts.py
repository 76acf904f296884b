"""The set-up pages lose nothing."""

import re
import tomllib

import cv2
import pytest
from playwright.sync_api import expect

from hil_tests.clear_view import SD
from hil_tests.console.browser import PHONE, browsing, click, console, enter, fits_the_width
from hil_tests.programs import serving
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.emulator.state import View
from rig.schema.taught import TaughtDeck

LONG_PHRASE = "CONGRATULATIONS, YOU HAVE BEATEN THE DEALER ONCE AGAIN"


def write_bench(folder, emulator, screen):
    """With the emulator's own profile, and a film of this screen."""
    film = cv2.VideoWriter(str(folder / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, screen.shape[1::-1])
    for _ in range(20):
        film.write(screen)
    film.release()
    (folder / "machine.toml").write_text(emulator.profile_text())
    (folder / "bench.toml").write_text('profile = "machine.toml"\ncamera = { source = "film.avi", corners = "full" }\n')


@pytest.fixture
def bench(tmp_path):
    """The emulator's own profile, and a film of one finished round."""
    emulator = Emulator(SD, VirtualClock(), seed=1)
    screen = emulator.screen.draw(View(("9D", "KC"), (("TS", "QH"),), totals=("",), results=("",)))
    write_bench(tmp_path, emulator, screen)
    return tmp_path


def settings(folder):
    return tomllib.loads((folder / "machine.toml").read_text())


def save(page):
    page.get_by_role("link", name="Save", exact=True).click()
    page.get_by_role("button", name="Save", exact=True).click()


def test_back_a_reload_a_second_machine_and_a_restart_lose_nothing(tmp_path):
    source, port = "Camera, stream or film", re.compile("^Port")
    with serving("console", tmp_path, "--port", 0) as (first, announced), browsing(announced["url"]) as page:
        click(page, "Learn a cabinet")
        page.get_by_label(source).press_sequentially("usb:")
        page.reload()
        expect(page.get_by_label(source)).to_have_value("usb:")
        click(page, "Next: controls")
        enter(page, port, "COM7")
        page.get_by_label("Who plays").select_option("watch")
        page.get_by_label("Who plays").select_option("touch")
        expect(page.get_by_label(port)).to_have_value("COM7")
        page.get_by_role("link", name="Save", exact=True).click()
        enter(page, "Name, for reports", "First")
        page.go_back()
        expect(page.get_by_label(port)).to_have_value("COM7")

        page.get_by_role("banner").get_by_role("link", name="Learn").click()
        expect(page.get_by_role("cell", name="First")).to_be_visible()
        click(page, "Learn a cabinet")
        expect(page.get_by_label(source)).to_have_value("")
        enter(page, source, "screen")
        page.get_by_role("link", name="Benches").click()
        expect(page.get_by_role("link", name="Continue")).to_have_count(2)

        first.terminate()
        first.wait()
        # On another port, the browser's own storage is of no help.
        with serving("console", tmp_path, "--port", 0) as (_, restarted):
            page.goto(restarted["url"])
            page.get_by_role("row", name="First").get_by_role("link", name="Continue").click()
            expect(page.get_by_label(source)).to_have_value("usb:")
            click(page, "Next: controls")
            expect(page.get_by_label(port)).to_have_value("COM7")
            expect(page.get_by_label("Who plays")).to_have_value("touch")

            click(page, "Next: rules")
            click(page, "Next: learn")
            enter(page, "Stake at most", "20")
            click(page, "Start learning")
            expect(page.locator("#notice")).to_contain_text("Rules, “What does a natural pay?”: it needs an answer.")
            save(page)
            expect(page.locator("#notice")).to_contain_text("Nothing has been found on the picture yet")


def test_saving_keeps_what_was_edited_by_hand_and_teaches_only_what_was_named(bench):
    with console(bench, PHONE) as page:
        click(page, "Edit")
        click(page, "Phrases")
        page.get_by_label("Another phrase").fill(LONG_PHRASE)
        page.reload()
        click(page, "Add")
        page.get_by_label(LONG_PHRASE).select_option("win")
        unwanted = settings(bench)["phrases"]["push"][0]
        page.get_by_label(unwanted, exact=True).focus()
        page.get_by_label(unwanted, exact=True).select_option("")
        expect(page.get_by_label(unwanted, exact=True)).to_be_focused()
        assert fits_the_width(page)

        click(page, "Layout")
        expect(page.locator("#kept")).to_contain_text("1 screens")
        click(page, "Next: phrases")
        expect(page.get_by_label(unwanted, exact=True)).to_have_value("")
        click(page, "Next: cards")
        click(page, "Sort the cards that were seen")
        page.get_by_role("button", name="is KC").click()
        page.reload()
        expect(page.get_by_label("Card 1", exact=True)).to_have_value("KC")

        by_hand = (bench / "machine.toml").read_text().replace("[meters]", "[sas]\npush = 'neither' # ours\n[meters]")
        (bench / "machine.toml").write_text(by_hand)
        save(page)
        expect(page.get_by_role("link", name="Run it")).to_be_visible()
        page.get_by_role("link", name="Benches").click()
        expect(page.get_by_role("button", name="Edit")).to_be_visible()
        expect(page.get_by_role("link", name="Continue")).to_have_count(0)
        click(page, "Edit")
        click(page, "Phrases")
        expect(page.get_by_label(unwanted, exact=True)).to_have_value("")
    saved = settings(bench)
    assert (saved["sas"], "# ours" in (bench / "machine.toml").read_text()) == ({"push": "neither"}, True)
    assert (LONG_PHRASE in saved["phrases"]["win"], unwanted in saved["phrases"].get("push", ())) == (True, False)
    assert saved["buttons"] == tomllib.loads(by_hand)["buttons"]
    deck = TaughtDeck.model_validate_json((bench / "machine.taught.json").read_text())
    assert [sample.card for sample in deck.samples] == ["KC"]
