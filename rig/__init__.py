"""A camera-and-serial test rig for gaming machines.

The public Python API is `rig.__version__` and `rig.cli.main.main`. Everything else is internal.
"""

import os

__version__ = "0.1.0"

# onnxruntime reports to its maker unless this is set before it is imported, whether by the rig or by rapidocr.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
