"""A fingerprint follows the runtime's arithmetic, which differs by version and processor."""

import numpy as np

import samesense
from samesense.model import build
from samesense.models.runtime import onnxruntime


def test_a_last_bit_of_the_runtimes_changes_the_fingerprint(monkeypatch):
    def fingerprint():
        return build(saved, "default", model.compute).fingerprint

    model = samesense.load("default")
    saved, run = model.saved, onnxruntime.InferenceSession.run
    assert fingerprint() == model.fingerprint

    def run_otherwise(*arguments):
        *others, last = run(*arguments)
        last.flat[-1] = np.nextafter(last.flat[-1], np.float32(0))
        return [*others, last]

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", run_otherwise)
    assert fingerprint() != model.fingerprint
