"""Pair features, learners, calibration and rejection."""
