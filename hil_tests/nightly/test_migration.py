"""Journals of format 1 said in words what format 2 says in types."""

import json
from pathlib import Path

import pytest

from hil_tests.clear_view import Bench, verdicts
from rig.errors import InputError
from rig.record.journal import read_end
from rig.schema.journal import Ending
from rig.stations import read_journal

STORED = Path(__file__).parents[1] / "format1/run/journal.jsonl"
WIN = "TS 9D QH KC / stand"
MINUTES = "the limit of 0.5 minutes was reached"
MONEY = "another round could pass the spend limit of 5,000.00"


def write(folder, *lines, command="run", scripted=False):
    start = json.loads(STORED.read_text().splitlines()[0]) | {"command": command}
    if not scripted:
        del start["sources"]["script"]
    lines = [start, *({"t": 1} | line for line in lines)]
    (folder / "journal.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def end(reason, rig_error=False):
    return {"event": "end", "reason": reason, "rig_error": rig_error}


@pytest.mark.parametrize(
    ("line", "command", "scripted", "ending"),
    [
        (end("100 rounds were played"), "run", False, Ending.FINISHED),
        (end("the script was played"), "run", True, Ending.FINISHED),
        (end("stopped by the operator"), "run", False, Ending.STOPPED),
        (end("stopped by the operator"), "watch", False, Ending.FINISHED),
        (end("the video ended"), "watch", False, Ending.FINISHED),
        (end("the credits ran out"), "run", False, Ending.NO_CREDITS),
        (end(MINUTES), "run", False, Ending.FINISHED),
        (end(MINUTES), "run", True, Ending.LIMIT),
        (end(MONEY), "run", False, Ending.FINISHED),
        (end(MONEY), "run", True, Ending.LIMIT),
        (end("`seat 1 folds` was not confirmed in 120 s"), "run", True, Ending.STOPPED),
        (end("the camera stopped sending frames", rig_error=True), "watch", False, Ending.RIG_ERROR),
    ],
)
def test_an_old_reason_gives_the_ending(tmp_path, line, command, scripted, ending):
    write(tmp_path, line, command=command, scripted=scripted)
    ended = read_end(tmp_path)
    assert (ended.ending, ended.reason, ended.rig_error) == (ending, line["reason"], line["rig_error"])


def test_the_replay_of_a_stopped_run_is_known_by_its_plans(tmp_path):
    write(tmp_path, {"event": "plan"}, end("stopped by the operator"), command="replay")
    assert read_end(tmp_path).ending is Ending.STOPPED


@pytest.mark.parametrize(
    ("text", "deck", "event"),
    [
        ("the script's double did not fit what was lit; the strategy played on", [], "off-script"),
        ("the script's !split did not fit what was lit; the strategy played on", ["TS"], "off-script"),
        ("the round ended before the script's hit stand", ["TS"], "off-script"),
        ("the round ended before the script's hit stand", [], "note"),
        ("the help button brought up no new page", ["TS"], "note"),
    ],
)
def test_an_old_note_may_say_that_the_script_was_left(tmp_path, text, deck, event):
    write(tmp_path, {"event": "plan", "deck": ["AS"]}, {"event": "plan", "deck": deck}, {"event": "note", "text": text})
    *_, last = read_journal(tmp_path)[1]
    assert (last.event, last.text) == (event, text)


def as_format_1(line, reason):
    line = json.loads(line)
    if line["event"] == "start":
        line["format"] = 1
        del line["people_add_money"]
    if line["event"] == "end":
        line = {"t": line["t"]} | end(reason)
    return json.dumps(line) + "\n"


def test_an_old_run_resumes_and_its_lines_stay_as_they_were(tmp_path):
    bench, journal = Bench(tmp_path), tmp_path / "journal.jsonl"
    bench.play(WIN)
    old = "".join(as_format_1(line, "stopped by the operator") for line in journal.read_text().splitlines())
    journal.write_text(old)
    bench.open()
    assert not bench.earlier.complete
    result = bench.play(WIN, WIN, WIN)
    assert (result.verdict, verdicts(result)) == ("pass", ["pass"] * 3)
    assert journal.read_text().startswith(old)
    assert json.loads(journal.read_text().removeprefix(old).splitlines()[0])["format"] == 2
    ends = [event.ending for event in read_journal(tmp_path)[1] if event.event == "end"]
    assert ends == [Ending.STOPPED, Ending.FINISHED]


@pytest.mark.parametrize("line", ["[1]", "{", '{"t": 1, "event": "end"}', '{"t": 1, "event": "resume", "format": 3}'])
def test_a_line_that_is_no_event_is_refused(tmp_path, line):
    write(tmp_path)
    with (tmp_path / "journal.jsonl").open("a") as journal:
        journal.write(line + "\n")
    with pytest.raises(InputError, match=r"line 2: not a journal event|format 3 is newer"):
        list(read_journal(tmp_path)[1])
