#!/usr/bin/env bash
# Installs the Python and the libraries that Wilks needs. It runs once, when the grader's image is built.
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd /autograder/source
if ! command -v uv >/dev/null; then
  apt-get update -qq
  apt-get install -qq -y python3-pip
  python3 -m pip install --quiet --target .uv uv
  PATH="$PWD/.uv/bin:$PATH"
fi
uv venv --quiet --python "$(cat .python-version)" venv
uv pip install --quiet --compile-bytecode --python venv/bin/python -r requirements.txt
# Running the questions now compiles the solver, so that no submission waits for it.
bash wilks assignments check assignment.json >/dev/null
