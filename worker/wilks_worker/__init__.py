"""The Celery app, the job and dataset store, the table of analyses and the managed toolchain."""
