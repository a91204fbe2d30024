"""Runs: settings, the stage cache, and the chains of stages that make and compare models."""
