# Shared by the scripts beside it, which source it.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
pinned=$(<.python-version)
newest=3.15
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
builds=$scratch
export PIP_DISABLE_PIP_VERSION_CHECK=1

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Installs the Debian packages that are missing.
debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local sudo=""
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# readme_tests VERSION: runs the README's test command here, with that Python as python3.
readme_tests() {
  mkdir "$scratch/bin-$1"
  # The interpreter itself, since a pyenv shim would obey .python-version. And a script, since .venv
  # would point at a link, and outlives this folder.
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$("python$1" -c 'import sys; print(sys.executable)')" \
    >"$scratch/bin-$1/python3"
  chmod +x "$scratch/bin-$1/python3"
  PATH="$scratch/bin-$1:$PATH" bash -xc "$(grep -x 'python3 -m venv .*/pytest' README.md)"
  .venv/bin/python --version | grep -F "Python $1."
}

# Adds the linters and the build tools to .venv, and puts it on the PATH.
use_tools() {
  [ -x .venv/bin/pytest ] || { "python$pinned" -m venv .venv && .venv/bin/pip install -q -e ".[test]"; }
  if ! cmp -s .ci/tools.txt .venv/tools.txt; then
    .venv/bin/pip install -q -r .ci/tools.txt
    cp .ci/tools.txt .venv
  fi
  debian doctest-dev
  export PATH="$root/.venv/bin:$PATH"
}

# configure NAME [CMake options]: a build folder in which warnings are errors.
configure() {
  cmake -S . -B "$builds/$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DPYSVM_WERROR=ON -DPython_EXECUTABLE="$root/.venv/bin/python" \
    -Dpybind11_DIR="$(python -m pybind11 --cmakedir)" -Wno-unused-cli "${@:2}"
}

# tidy [clang-tidy options]
tidy() {
  configure tidy -DPYSVM_DEVELOP=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
  find csrc -name '*.cpp' -print0 | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$builds/tidy" \
    --extra-arg=-Wno-unknown-warning-option "$@"
}

# Those that this processor has.
instruction_sets() { .venv/bin/python -c 'import pysvm; print(*pysvm._core.simd_targets)'; }

# with_build NAME [CMake options]: builds the package apart from .venv's, and runs the core's own
# tests. Then "${tested[@]}" is pytest on that build, with .venv's other packages.
with_build() {
  local build=$builds/$1
  configure "$@" -DPYSVM_TESTS=ON
  cmake --build "$build" -- --quiet
  setarch -R "$build/core_tests" --minimal # ThreadSanitizer needs fixed addresses
  python -m venv --clear --without-pip "$build/venv"
  local site=("$build"/venv/lib/python*/site-packages)
  echo "$root"/.venv/lib/python*/site-packages >"${site[0]}/borrowed.pth"
  cp -r pysvm "${site[0]}"
  cp "$build"/_core*.so "${site[0]}/pysvm"
  tested=("$build/venv/bin/python" -c "
import os, sys, pytest
del sys.path[0]
import pysvm
assert pysvm._core.__file__.startswith(sys.prefix), pysvm._core.__file__
sys.exit(pytest.main(['-q', '-p', 'no:cacheprovider', '--capture=sys', *sys.argv[1:]]))")
}
