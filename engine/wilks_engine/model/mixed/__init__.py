"""Random effects: each parameter's linear predictor is Xβ + Zb, and the normal effects b are integrated out.

docs/architecture.md has the notation, and what each file does.
"""
