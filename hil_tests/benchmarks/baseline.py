"""What a lab would otherwise put together: a 52-class YOLOv8n at 640 px, and rapidocr's recognizer on each field."""

import warnings

import cv2
import numpy as np
import torch
from rapidocr import RapidOCR

from rig.training import offline  # noqa: F401  (before ultralytics)
from rig.vision import geometry
from rig.vision.lamps import crop
from rig.vision.weights import Net

SIDE = 640


class Baseline:
    def __init__(self, folder):
        from ultralytics.nn.tasks import DetectionModel

        # Untrained weights take the same time.
        model, path = (
            DetectionModel("yolov8n.yaml", nc=52, verbose=False).eval().fuse(verbose=False),
            folder / "yolo.onnx",
        )
        model.model[-1].export, model.model[-1].format = True, "onnx"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.onnx.export(model, (torch.zeros(1, 3, SIDE, SIDE),), path, opset_version=17, dynamo=False)
        self._detector = Net(path)
        threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
        self._ocr = RapidOCR(
            params={"Global.log_level": "error", "Global.use_det": False, "Global.use_cls": False} | threads
        )

    def cards(self, frame):
        scale = SIDE / max(frame.shape)
        small = cv2.resize(frame, None, fx=scale, fy=scale)
        square = cv2.copyMakeBorder(small, 0, SIDE - small.shape[0], 0, SIDE - small.shape[1], cv2.BORDER_CONSTANT)
        found = self._detector(cv2.dnn.blobFromImage(square, 1 / 255, swapRB=True))[0][0]
        return cv2.dnn.NMSBoxes(found[:4].T, found[4:].max(axis=0), 0.25, 0.7)

    def screen(self, frame, reading, profile):
        """It is told where the screen is and which hands are in play, and reads no lamps."""
        screen = geometry.rectify(frame, np.array(reading.corners), profile.screen.size)
        zones = [profile.dealer, *(zone for name, zone in profile.hand_zones().items() if name in reading.rows)]
        boxes = [*(meter.box for _, meter in profile.meters), profile.banner]
        boxes += [box for zone in zones for box in (zone.total, zone.label) if box]
        return self.cards(frame), [self._ocr(crop(screen, box)) for box in boxes]
