"""The layer for Stan programs and CmdStan. No analysis uses Stan yet."""
