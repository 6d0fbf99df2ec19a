"""Reads a model from its lines of text and its JSON fields, and prints it as text again."""
