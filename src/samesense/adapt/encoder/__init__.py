"""The joint encoder in PyTorch: fine-tuning it, and exporting it to ONNX."""
