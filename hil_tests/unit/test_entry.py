"""What happens as the rig is entered. Each test looks at a fresh process."""

import os
import subprocess
import sys

import pytest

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
        "import rig.testing.bench",
        "import rig.vision.text",
        "import rig.testing; import rapidocr.inference_engine.onnxruntime",
    ],
    ids=["main", "python -m", "fixtures", "a module", "rapidocr"],
)
def test_telemetry_is_off_before_onnxruntime_is_imported(entry):
    assert python(TELL_THE_SWITCH + entry, ORT_DISABLE_TELEMETRY="0") == "1\n"
