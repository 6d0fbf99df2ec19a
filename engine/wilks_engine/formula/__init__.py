"""The model language: R syntax, parsed by our own code and never evaluated as Python."""
