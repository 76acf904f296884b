import cv2
import numpy as np
import onnx

from rig.vision import text, weights


def denormals_in(model):
    arrays = (onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer)
    sizes = np.concatenate([abs(array).ravel() for array in arrays if array.dtype == np.float32])
    return np.count_nonzero((sizes > 0) & (sizes < np.finfo(np.float32).smallest_normal))


def test_the_text_detector_loses_its_denormal_weights_and_finds_the_same():
    path = text._model(text.DETECTOR)
    cleaned = weights.without_denormals(path)
    assert denormals_in(onnx.load(path)) > 100_000
    assert denormals_in(onnx.load_from_string(cleaned)) == 0

    picture = cv2.putText(np.zeros((64, 256, 3), np.uint8), "Dealer wins", (20, 44), 0, 1, (255, 255, 255), 2)
    batch = picture.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    before, after = (weights.Net(model)(batch)[0] for model in (path, cleaned))
    assert before.max() > 0.9
    assert np.allclose(before, after, atol=1e-6)
