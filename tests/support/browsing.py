"""Finds a Chromium for the tests of pages, and installs one if the machine has none."""

import os
import shutil
import subprocess
import sys

OPTIONS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    # A launch takes its frame between two sites three times. If each hop changes process, Playwright can lose the
    # frame. The browser's rules for origins, cookies and storage do not depend on this.
    "--disable-site-isolation-trials",
]


def chromium():
    """Its path; or None for Playwright's own."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    # As root on Debian, as in a container, Playwright's build would lack its system libraries.
    if os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", "chromium"], check=True)
        return shutil.which("chromium")
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return None
