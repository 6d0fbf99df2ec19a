"""Records NumPy code as a program of integers, and runs it in one compiled interpreter."""
