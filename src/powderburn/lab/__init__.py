"""Exact odds, simulation and comparison."""
