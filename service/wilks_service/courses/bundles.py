"""A zip that Gradescope or PrairieLearn can run: the assignment, its data, its key, and Wilks itself."""

import json
import re
import sys
import zipfile
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from wilks_service.courses.files import open_assignment, seated
from wilks_worker.questions import dataset_names

_PACKAGES = ("wilks_schemas", "wilks_engine", "wilks_stan", "wilks_worker", "wilks_service")


def write_bundle(source: Path, target: Path) -> None:
    """The scripts are fixed text. Everything of the instructor's goes into JSON, or into files that Wilks names."""
    examiner = open_assignment(source)
    assignment, (_, key) = examiner.assignment, seated(examiner, "")
    named = dataset_names(assignment, examiner.requests.values())
    renamed = {data: f"data/{name}" for name, data in named.items() if isinstance(data, str)}
    definition = assignment.model_dump(mode="json", exclude_defaults=True)
    if isinstance(assignment.data, str):
        definition["data"] = renamed[assignment.data]
    for question in definition["questions"]:
        for field, data in examiner.requests[question["name"]].datasets().items():
            if isinstance(data, str) and field in question["request"]:
                question["request"][field] = renamed[data]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for script in files(__package__).joinpath("bundle").iterdir():
            entry = zipfile.ZipInfo(script.name)
            entry.external_attr = 0o100755 << 16
            bundle.writestr(entry, script.read_bytes())
        bundle.writestr("assignment.json", json.dumps(definition, indent=2))
        bundle.writestr("key.json", key.model_dump_json())
        bundle.writestr("requirements.txt", "".join(f"{line}\n" for line in _requirements()))
        for original, name in renamed.items():
            bundle.write(source.parent / original, name)
        for package in _PACKAGES:
            folder = Path(str(files(package)))
            for path in sorted(folder.rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    bundle.write(path, f"lib/{path.relative_to(folder.parent)}")
        bundle.writestr(".python-version", f"{sys.version_info.major}.{sys.version_info.minor}\n")


def _requirements() -> list[str]:
    """At the versions installed here, so that a student's own data is drawn alike in both places."""
    wanted = [re.match(r"([\w.-]+)(\[\w+\])?", line) for line in metadata.requires("wilks") or ()]
    return [f"{found[0]}=={metadata.version(found[1])}" for found in wanted if found]
