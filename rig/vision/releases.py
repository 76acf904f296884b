"""Tells the networks that a release shipped from a user's own."""

from rig.vision import weights

_SHIPPED_EARLIER = {
    "80ecf92469a97eed7997b53658a40234399fdf00e1f8b14130db1e97fef0611c",  # finder.onnx
    "d30e962bc1cb51d06b7359111bfee9cc221cfa97920deb0344435ab88a983c43",  # meter.onnx
    "95e7e141d62a4c1c910c9ddf62c13d280d4b5d7fd3dd43757cf004abd39cc11d",  # reader.onnx
    "dd6430a34969efbf5f7e02d77a8252d7a914c656d6ddbba343d078e7923148b5",  # sorter.onnx
    "561203fb33d93460dedbcad5509b6bf218088fa34723814035717e582587ef44",  # spotter.onnx
}
"""At commit 86f52c8. Add a network's hash here when a released one is replaced."""


def is_upgrade(name: str, before: str | None, after: str | None) -> bool:
    """Takes a model's file name and two hashes. Returns whether only a later release of the rig lies between them."""
    return before in _SHIPPED_EARLIER and after == weights.checksums(weights.SHIPPED).get(name)
