"""Opens ONNX weights, after checking them against the checksum list beside them."""

import hashlib
from functools import cache
from pathlib import Path

from rig.errors import InputError
from rig.hashing import sha256_of
from rig.pixels import Array
from rig.shipped import shipped

SHIPPED = shipped("models")
CHECKSUMS = "SHA256SUMS"
LARGEST = 200 * 2**20
VANISHING = 1e-20
"""Well above the smallest normal float, since a product of weights must be normal too."""


def checksums(folder: Path) -> dict[str, str]:
    """Returns the digests that a folder lists, by file name."""
    listing = folder / CHECKSUMS
    if not listing.is_file():
        return {}
    lines = listing.read_text("utf-8-sig", "replace").splitlines()
    rows = [line.split(maxsplit=1) for line in lines]
    return {row[1].strip().lstrip("*"): row[0].lower() for row in rows if len(row) == 2}


def register(path: Path) -> None:
    """Puts a model's digest in the list beside it."""
    listed = checksums(path.parent) | {path.name: sha256_of(path)}
    lines = [f"{digest}  {name}\n" for name, digest in sorted(listed.items())]
    (path.parent / CHECKSUMS).write_text("".join(lines))


def locate(name: str, folder: Path | None) -> Path:
    """Returns a network's file: the folder's own, or else the shipped one. Raises InputError for a folder with none."""
    if folder is not None and not any(folder.glob("*.onnx")):
        raise InputError(f"{folder}: no .onnx file there; models are ONNX files, never pickles")
    own = (folder or SHIPPED) / f"{name}.onnx"
    if own.is_file():
        return own
    return SHIPPED / own.name


def without_denormals(path: Path) -> bytes:
    """Returns a model with its vanishing weights set to zero.

    Training leaves them in dead channels. They change no result, but an Intel processor multiplies them far more
    slowly. The runtime's own switch for this reaches only the thread that opens a process's first network.
    """
    import onnx

    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            weights = onnx.numpy_helper.to_array(tensor)
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights * (abs(weights) > VANISHING), tensor.name))
    return bytes(model.SerializeToString())


class Net:
    """One network on one thread, so that benches that share a computer do not starve each other."""

    def __init__(self, model: bytes | Path) -> None:
        # Imported here, since several commands use this package's types and run no network.
        import onnxruntime

        # The switch in `rig/__init__.py` does not reach older Windows builds, or a program that imported this first.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._input = self.session.get_inputs()[0].name

    def __call__(self, batch: Array) -> list[Array]:
        return list(self.session.run(None, {self._input: batch}))


@cache
def load(name: str, folder: Path | None = None) -> Net:
    """Returns a network. Raises InputError if its file is missing, too large, unlisted, altered or not ONNX."""
    path = locate(name, folder)
    if not path.is_file() or path.stat().st_size > LARGEST:
        raise InputError(f"{path}: missing, or over the limit of {LARGEST // 2**20} MB")
    model = path.read_bytes()
    listed = checksums(path.parent).get(path.name)
    if listed is None:
        raise InputError(f"{path} is not listed in {path.parent / CHECKSUMS}")
    if listed != hashlib.sha256(model).hexdigest():
        raise InputError(f"{path} does not match its checksum in {path.parent / CHECKSUMS}")
    try:
        return Net(model)
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise InputError(f"{path}: not an ONNX model that can be run ({error})") from error
