"""Tests the rewriting packs against gcc and gfortran. book/src/oracles.md describes the method."""
