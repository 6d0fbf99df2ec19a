"""Every way of shipping Wilks has all of its packages, and the example data."""

import os
import subprocess
import sys
import tomllib
from shutil import copyfile

from serving import ROOT
from wilks_schemas.packages import PACKAGES
from wilks_store.installation import installed_files


def test_the_wheel_and_the_image_are_built_from_every_package():
    folders = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("*/wilks_*") if path.is_dir()}
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert folders == {f"{name.removeprefix('wilks_')}/{name}" for name in PACKAGES}
    assert set(wheel["packages"]) == folders | {"clients/python/wilks"}
    assert wheel["force-include"] == {"examples": "wilks_readers/examples"}
    in_context = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    assert in_context >= {"examples/*.csv", "clients/python", *(folder.partition("/")[0] for folder in folders)}


def test_a_copy_of_the_files_reads_its_own_examples(tmp_path):
    """As an autograder's copy must, with no checkout around it."""
    for name, path in installed_files().items():
        (copy := tmp_path / "lib" / name).parent.mkdir(parents=True, exist_ok=True)
        copyfile(path, copy)
    script = "from wilks_readers.sources import example_path; print(example_path('fir'))"
    variables = os.environ | {"PYTHONPATH": str(tmp_path / "lib")}
    found = subprocess.check_output([sys.executable, "-P", "-c", script], env=variables, text=True)
    assert found.strip() == str(tmp_path / "lib/wilks_readers/examples/fir.csv")
