"""What happens as the rig is entered. What is imported is looked at in a fresh process."""

import inspect
import os
import re
import subprocess
import sys

import pytest

from rig.cli.catalogue import COMMANDS, Group

TELL_THE_SWITCH = """
import os, sys

class Witness:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
            os._exit(0)

sys.meta_path.insert(0, Witness())
"""


def python(code, **environment):
    ran = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.mark.parametrize(
    "entry",
    [
        "from rig.cli.main import main; main(['read', 'picture.png'])",
        "import runpy; sys.argv[1:] = ['read', 'picture.png']; runpy.run_module('rig', run_name='__main__')",
        "from rig.vision import weights; weights.load('meter')",
        "import rig.testing; import rapidocr.inference_engine.onnxruntime",
    ],
    ids=["main", "python -m", "a module", "rapidocr"],
)
def test_telemetry_is_off_before_onnxruntime_is_imported(entry):
    assert python(TELL_THE_SWITCH + entry, ORT_DISABLE_TELEMETRY="0") == "1\n"


def imported_by(*arguments):
    code = f"import sys; from rig.cli.main import main; main({list(arguments)}); print(); print(*sys.modules)"
    return set(python(code).splitlines()[-1].split())


@pytest.mark.parametrize("arguments", ["--help", "--version", "", "dmeo", "rules --help"])
def test_the_help_imports_no_command(arguments):
    modules = imported_by(*arguments.split())
    assert not modules & {"cv2", "numpy", "onnxruntime", "rig.schema", "fastapi"}
    if arguments == "--help":  # Typer itself uses pydantic, once it has an option to convert
        assert "pydantic" not in modules
    assert {name for name in modules if name.startswith("rig.cli.")} == {"rig.cli.main", "rig.cli.catalogue"}


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        ("rules play", {"cv2", "onnxruntime", "rig.emulator"}),
        ("faults", {"cv2", "onnxruntime"}),
        ("bridge", {"cv2", "onnxruntime", "rig.emulator"}),
        ("emulate", {"onnxruntime"}),
        ("fleet", {"onnxruntime", "distributed", "rig.emulator"}),
        ("read", {"rig.emulator", "rig.run"}),
    ],
)
def test_a_command_imports_only_what_it_uses(command, unused):
    modules = imported_by(*command.split(), "--help")
    assert "rig.cli.common" in modules
    assert not modules & {*unused, "fastapi", "torch"}


def every_command(commands=COMMANDS, before=()):
    for name, command in commands.items():
        if isinstance(command, Group):
            yield from every_command(command.commands, (*before, name))
        else:
            yield pytest.param((*before, name), command, id=" ".join((*before, name)))


@pytest.mark.parametrize(("words", "command"), list(every_command()))
def test_each_summary_is_the_first_sentence_of_its_commands_own_help(rig, words, command):
    assert command.summary == re.split(r"(?<=\.)\s", inspect.getdoc(command.load()))[0]
    helped = rig(*words, "--help")
    assert helped.code == 0
    assert helped.out.startswith(f"Usage: rig {' '.join(words)} [OPTIONS]")
    assert command.summary in " ".join(helped.out.split())


@pytest.mark.parametrize(("typed", "meant"), [("dmeo", "demo"), ("rules egde", "edge")])
def test_a_mistyped_command_is_bad_usage_and_gets_a_suggestion(rig, typed, meant):
    ran = rig(*typed.split())
    assert (ran.code, f"Did you mean '{meant}'?" in ran.err) == (2, True)


def test_a_closed_output_does_not_exit_as_a_failed_machine():
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([sys.executable, "-m", "rig", "faults"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert ran.returncode == 4
