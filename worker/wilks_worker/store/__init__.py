"""The SQL record of datasets and jobs."""
