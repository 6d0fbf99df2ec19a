"""Requests, results and problem codes: the names that users see."""
