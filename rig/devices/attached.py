"""What is plugged in, under the names that last through a replug."""

from pathlib import Path

from serial.tools.list_ports import comports

from rig.devices.usb import list_cameras


def attached() -> dict[str, list[dict[str, str]]]:
    """Returns the `cameras` and the serial `ports`, each with its name and what to put in a bench file."""
    stable = {str(link.resolve()): str(link) for link in Path("/dev/serial/by-id").glob("*")}
    return {
        "cameras": [{"source": camera.source, "name": camera.name} for camera in list_cameras()],
        "ports": [
            {"port": stable.get(port.device, port.device), "name": port.description} for port in sorted(comports())
        ],
    }
