"""Pure statistics: no files, no network, no processes."""
