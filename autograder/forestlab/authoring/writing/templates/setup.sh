#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the grading image.
set -euo pipefail
umask 022
source=/autograder/source
home=/opt/forestlab  # not under /root: the user who runs students' code must be able to read it
mkdir -p "$home"
cd "$home"

if ! /sbin/ldconfig -p | grep 'libseccomp\.so' >/dev/null; then
    apt-get update
    apt-get install -y --no-install-recommends libseccomp2
fi

# uv brings Colab's Python, and leaves alone the one that Gradescope's harness needs.
if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    apt-get install -y --no-install-recommends python3-pip
fi
python3 -m pip install --quiet --no-cache-dir --upgrade --target "$home/uv" uv==0.13.15
uv="$home/uv/bin/uv"
export UV_PYTHON_INSTALL_DIR="$home/python" UV_NO_CACHE=1 UV_LINK_MODE=copy
"$uv" python find --system 3.13 >/dev/null 2>&1 || "$uv" python install --no-bin 3.13
prefix=$("$("$uv" python find --system 3.13)" -c 'import sys; print(sys.base_prefix)')
if [[ $prefix == /root/* ]]; then
    cp -aT "$prefix" "$home/python"
    prefix="$home/python"
fi
"$uv" venv --clear --python "$prefix/bin/python3.13" "$home/venv"
python="$home/venv/bin/python"

# Every library is pinned. Of otter only the test files are used, so its browser is left out.
"$uv" pip install --python "$python" --no-deps --only-binary :all: -r "$source/requirements.txt"
if [[ -s $source/activity-requirements.txt ]]; then
    "$uv" pip install --python "$python" -c "$source/requirements.txt" -r "$source/activity-requirements.txt"
fi
rm -r "$home/uv"

# Without these, every submission would compile scikit-learn and list the fonts again.
# Some libraries ship files that are not meant to compile.
"$python" -m compileall -qq -j 2 -x '/(tests?|site-packages/pip)/' "$home" "$source/forestlab" || true
MPLCONFIGDIR="$home/matplotlib" "$python" -c 'import matplotlib.font_manager'

cd "$source"
"$python" -m forestlab.grading.gradescope --prove
