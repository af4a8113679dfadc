#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Its own Python is too old, so uv brings one.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
cd "$root"

if ! command -v uv >/dev/null; then
    if ! python3 -m pip --version >/dev/null 2>&1; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
    fi
    python3 -m pip install --target "$root/uv" uv
    PATH="$root/uv/bin:$PATH"
fi

# Not in root's home folder, which the user who runs the answers cannot read.
export UV_PYTHON_INSTALL_DIR="$root/python"
# An answer cannot write .pyc files, and its imports count towards its time.
export UV_COMPILE_BYTECODE="${UV_COMPILE_BYTECODE:-1}"
uv venv --python @PYTHON@ venv
uv pip install --python venv/bin/python --requirement source/requirements.txt

library="$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
cp -R source/packages/. "$library"
chmod -R go-rwx source "$library/slmlib"

# Draws the hidden cases, and fails the build unless the master's answers earn full marks.
venv/bin/python -m slmcourse._gradescope.autograder "$root" --prepare
