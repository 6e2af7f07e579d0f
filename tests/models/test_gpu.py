"""The GPU's graph and batching, run on the CPU provider."""

import numpy as np
import pytest

import samesense
from samesense.models.neural import gpu

PAIRS = [
    ("The shop opens at nine on weekdays.", "On weekdays the store opens at 9."),
    ("Hi", "The committee has not yet approved the plan for the new bridge."),
    ("Pay the invoice.", "Don't pay the invoice."),
]


def test_batches_in_floating_point_give_about_the_int8_results(monkeypatch):
    monkeypatch.setattr(gpu, "_PROVIDER", "CPUExecutionProvider")
    monkeypatch.setattr(gpu, "_PROVIDERS", ["CPUExecutionProvider"])
    batched, usual = samesense.load(device="cuda"), samesense.load()
    together = batched.score_pairs(PAIRS)
    np.testing.assert_allclose(together, [batched.score(b, a) for a, b in PAIRS], atol=1e-4)
    np.testing.assert_allclose(together, usual.score_pairs(PAIRS), atol=0.3)
    assert [e.verdict for e in batched.explain_pairs(PAIRS)] == ["same", "unrelated", "conflict"]
    assert batched.fingerprint != usual.fingerprint


def test_a_provider_that_fails_to_start_is_an_error_and_prints_nothing(monkeypatch, capfd):
    monkeypatch.setattr(gpu.onnxruntime, "get_available_providers", lambda: [gpu._PROVIDER])
    monkeypatch.setattr(gpu.onnxruntime, "preload_dlls", lambda: print("Failed to load a library"))
    monkeypatch.setattr(gpu, "_PROVIDERS", ["CPUExecutionProvider"])
    with pytest.raises(samesense.ModelError, match="driver"):
        samesense.load(device="cuda")
    assert capfd.readouterr() == ("", "")


def test_a_missing_gpu_is_an_error_and_no_silent_fallback(monkeypatch):
    monkeypatch.setattr(gpu.onnxruntime, "get_available_providers", list)
    with pytest.raises(samesense.ModelError, match="onnxruntime-gpu"):
        samesense.load(device="cuda")
