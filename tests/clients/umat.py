"""OpenCV's operations on a UMat, which use OpenCL, checked against those on an array, which do not."""
import cv2
import numpy as np

grey = np.random.default_rng(1).integers(0, 255, (64, 96)).astype(np.uint8)
for operation in (
    lambda image: cv2.add(image, image),
    lambda image: cv2.threshold(image, 99, 255, cv2.THRESH_BINARY)[1],
    cv2.transpose,
):
    np.testing.assert_array_equal(operation(cv2.UMat(grey)).get(), operation(grey))
