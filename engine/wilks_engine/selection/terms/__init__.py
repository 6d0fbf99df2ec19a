"""Tests of each term of one model."""
