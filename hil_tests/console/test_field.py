"""A technician's check: a phone's film, and the one-page record."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from hil_tests.clear_view import Bench
from hil_tests.console.browser import click, console, enter, picture
from hil_tests.films import film
from rig.schema.visit import ticket_fields

SITE = "<b>Main Street</b> & 3rd"


@pytest.mark.long
def test_a_portrait_film_is_added_judged_and_recorded_through_the_pages(tmp_path):
    (work := tmp_path / "work").mkdir()
    emulator, _ = film(tmp_path / "phone.mp4", 3, seed=4, size=(1080, 1920), turn="noted")
    for name in ("bench.toml", "profile.toml"):
        shutil.copy(tmp_path / name, work)
    with console(work) as page:
        click(page, "Run")
        page.get_by_label("What to do").select_option("watch")
        page.get_by_label("Or add a film").set_input_files(tmp_path / "phone.mp4")
        expect(page.get_by_label("Picture").first).to_have_value(re.compile("phone.mp4"))
        for label, text in {
            "Serial number": "SD-40117",
            "Site": "Main Street",
            "Software": "2.4.1",
            "Technician": "T-12",
        }.items():
            enter(page, label, text)
        click(page, "Start")
        click(page, "Review this run")
        page.goto(page.url.partition("#")[0] + page.get_by_role("link", name="One-page record").get_attribute("href"))
        assert re.search(
            r"SD-40117.*3 rounds: 2 passed, 1 failed.*1 round\(s\) that the start", page.inner_text("body"), re.DOTALL
        )
        assert page.locator("img").evaluate("screen => screen.naturalWidth > screen.naturalHeight")
        page.set_viewport_size({"width": 780, "height": 720})
        picture(page, "record")
    result = json.loads(next(work.glob("runs/*/result.json")).read_text())
    assert [(f["round"] - 1, f["clause"]) for f in result["findings"]] == [(emulator.cabinet.game.struck, "sd.4")]


def test_the_page_orders_no_watch_until_the_film_that_was_offered_is_there(tmp_path):
    (tmp_path / "bench.toml").write_text('profile = "profile.toml"\ncamera.source = "earlier.mp4"\n')
    (tmp_path / "earlier.mp4").write_bytes(b"another machine")
    held = []

    def offer(name):
        with page.expect_request("**/api/films/*"):
            page.get_by_label("Or add a film").set_input_files({"name": name, "mimeType": "video/mp4", "buffer": b"x"})

    with console(tmp_path) as page:
        page.route("**/api/films/*.mp4", lambda route: held.append(route))
        start, chosen = page.get_by_role("button", name="Start"), page.get_by_label("Picture").first
        click(page, "Run")
        page.get_by_label("What to do").select_option("watch")
        chosen.select_option("earlier.mp4")

        offer("notes.txt")
        expect(page.locator("#notice")).to_contain_text("a film ends in")
        assert start.is_disabled()
        chosen.select_option("earlier.mp4")
        assert start.is_enabled()

        offer("new.mp4")
        assert start.is_disabled()
        page.evaluate("location.hash = '#/runs'")
        expect(start).to_have_count(0)
        click(page, "Run")
        assert start.is_disabled()
        page.get_by_label("Serial number").press_sequentially("SD-2")
        held.pop().continue_()
        with page.expect_request(lambda request: request.method == "POST") as ordered:
            start.click()
        order = ordered.value.post_data_json
    assert (order["video"].endswith("-new.mp4"), order["visit"]) == (True, {"serial": "SD-2"})


def test_a_film_that_lies_on_its_side_with_no_note_of_it_is_turned(rig, tmp_path):
    film(tmp_path / "phone.mp4", 1, seed=2, turn="unnoted", short_from=9)
    ran = rig("watch", "bench.toml", "--video", "phone.mp4", "--json")
    assert (ran.code, ran.json["rounds"]["passed"], ran.json["partial_rounds"]) == (0, 1, 1)


def test_tickets_are_held_against_the_rounds_and_the_record_is_one_page(rig, tmp_path):
    Bench(tmp_path / "run", fault="short-pay").play(*["TS 9D QH KC / stand"] * 12)
    longest = ["--serial", "W" * 200, "--software", "W " * 100, "--technician", "W" * 200]
    assert rig("record", "run", "--site", SITE, "--before", "in=1,204.50 out=$980,25 games=2,311", *longest).code == 0
    assert rig("record", "run", "--after", "Coin In: 1210.50; Coin Out: 991.65; Games: 2323").code == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((tmp_path / "run/record.html").as_uri())
        rows = [line.split("\t") for line in page.locator("tr").all_inner_texts()[1:]]
        assert SITE in page.inner_text("dl")
        assert "fresh random shuffle" in page.locator("h2:text('Not checked') + ul").inner_text()
        for paper in ("Letter", "A4"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    assert [(row[3], row[4], row[5]) for row in rows] == [
        ("6.00", "6.00", "agrees"),
        ("11.40", "12.00", "DIFFERS"),
        ("12", "12", "agrees"),
    ]


@pytest.mark.parametrize(
    ("typed", "message"),
    [("1204.50", "write it as in"), ("cash=3", "'cash'"), ("in=1,000", "thousands"), ("games=1.5", "--before")],
)
def test_a_ticket_that_is_not_understood_is_refused_before_the_watch(rig, typed, message):
    ran = rig("watch", "bench.toml", "--before", typed)
    assert (ran.code, message in ran.err) == (2, True)


def test_a_ticket_may_be_typed_in_any_order_and_case():
    assert ticket_fields("GAMES PLAYED = 2 311, coin_out=980,25") == {"games": "2311", "coin_out": "980,25"}
