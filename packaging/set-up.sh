# shellcheck shell=bash
# Sourced by ./run, ./check and the packaging checks, from the project's root. Does only what is still missing.

install_debian_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        # Newer releases add "t64" to some names.
        [[ $(dpkg-query -W -f='${Status}' "$package" "${package}t64" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing system packages: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# The Pythons that pyproject.toml allows, newest first.
allowed_pythons() {
    local first past
    read -r first past < <(sed -nE 's/^requires-python = ">=3\.([0-9]+),<3\.([0-9]+)"$/\1 \2/p' pyproject.toml)
    seq -f python3.%g $((past - 1)) -1 "$first"
}

# Prints a command's name in the form python3.N, and fails unless that Python is allowed.
allowed_name() {
    grep -Fx "$("$1" -c 'import sys; print("python%d.%d" % sys.version_info[:2])' 2>/dev/null)" <(allowed_pythons)
}

create_environment() {
    local python name
    for python in "python$(<.python-version)" python3 $(allowed_pythons); do
        name=$(allowed_name "$python") || continue
        "$python" -c 'import ensurepip' 2>/dev/null || install_debian_packages "$name-venv"
        "$python" -m venv --clear .venv
        .venv/bin/python -m pip install --quiet "$(grep '^uv==' requirements.lock)" >&2
        return
    done
    echo "Install one of these and put it on the path: $(allowed_pythons | xargs)" >&2
    exit 2
}

install_environment() {
    local wanted
    wanted=$(pwd; cksum requirements.lock pyproject.toml)
    [[ $(cat .venv/installed 2>/dev/null) == "$wanted" ]] && return 0
    echo "Setting up .venv" >&2
    if [[ ! -x .venv/bin/uv ]] || ! allowed_name .venv/bin/python >/dev/null; then
        create_environment
    fi
    .venv/bin/uv pip install --quiet --system-certs --compile-bytecode --python .venv/bin/python \
        --requirement requirements.lock --editable . >&2
    echo "$wanted" >.venv/installed
}

install_debian_packages fonts-dejavu-core fonts-wqy-microhei libdbus-1-3 libegl1 libfontconfig1 libgl1 \
    libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 \
    libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0
install_environment
