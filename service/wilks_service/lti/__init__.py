"""LTI 1.3: launches from an LMS, Deep Linking, and scores going back. PyJWT and httpx are imported where used."""
