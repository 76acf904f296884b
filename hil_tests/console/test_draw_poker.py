"""Draw poker in the set-up pages."""

import tomllib

from playwright.sync_api import expect

from hil_tests.console.browser import PHONE, click, console, enter, fits_the_width, picture
from hil_tests.console.test_drafts import save, write_bench
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator


def test_its_rules_are_answered_and_its_boxes_corrected(tmp_path):
    emulator = Emulator("draw-poker", VirtualClock(), seed=1)
    game = emulator.cabinet.game
    game.stacked = ["KS", "KD", "4C", "7H", "9S"]
    game.press("deal")
    game.press("hold1")
    write_bench(tmp_path, emulator, emulator.screen.draw(game.view()))

    with console(tmp_path, PHONE) as page:
        click(page, "Edit")
        click(page, "Rules")
        expect(page.get_by_label("The game")).to_have_value("draw-poker")
        page.get_by_label("Which paytable is declared?").select_option("")
        enter(page, "What is one coin worth?", "a quarter")
        picture(page, "poker-rules")
        save(page)
        expect(page.locator("#notice")).to_contain_text("Rules, “What is one coin worth?”")
        click(page, "Rules")
        enter(page, "What is one coin worth?", "0.25")
        click(page, "Layout")
        expect(page.get_by_role("link", name="Phrases")).to_have_count(0)
        expect(page.get_by_role("row", name="hand")).to_contain_text("KS KD 4C 7H 9S")
        expect(page.get_by_role("row", name="paytable[1]")).to_contain_text("9 rows")
        page.get_by_role("row", name="held[1]").click()
        expect(page.get_by_role("row", name="held[1]")).to_contain_text("lit")
        enter(page, "Its words", "HOLD")
        expect(page.get_by_role("row", name="held[1]")).to_contain_text("unlit")
        assert fits_the_width(page)
        picture(page, "poker-layout")
        save(page)
        expect(page.get_by_role("link", name="Run it")).to_be_visible()
    saved = tomllib.loads((tmp_path / "machine.toml").read_text())
    assert (saved["hand"]["held"]["text"], saved["rules"]["denomination"]) == ("HOLD", "0.25")
    assert "paytable" not in saved["rules"]
