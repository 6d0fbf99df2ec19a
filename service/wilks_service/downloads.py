"""CSV files as HTTP responses."""

from typing import Any

from fastapi import Response

AS_CSV: dict[str, Any] = {"content": {"text/csv": {"schema": {"type": "string"}}}}


def csv_reply(text: str, stem: str) -> Response:
    """`stem` goes into a header, so it is never a user's text."""
    headers = {"Content-Disposition": f'attachment; filename="{stem}.csv"', "X-Content-Type-Options": "nosniff"}
    return Response(text, headers=headers, media_type="text/csv")
