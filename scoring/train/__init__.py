"""Learn from labelled rows: encoders, algorithms, calibration and the model registry."""
