# shellcheck shell=bash
# What building and running Mindle need from the system. Sourced by the other scripts.

# shellcheck disable=SC2034
WINDOW_PACKAGES=(
    libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libfontconfig1
    libgl1 libegl1 libgl1-mesa-dri fonts-noto-color-emoji curl openssh-client
)

# Installs those of the named Debian packages that are missing. Other systems bring their own.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# On a Mac, says in one message which of the tests' tools are missing, and how to get them.
require_tools_on_a_mac() {
    [[ "$(uname)" == Darwin ]] || return 0
    local tool missing=()
    for tool in npm:node shellcheck:shellcheck qpdf:qpdf pdftotext:poppler; do
        command -v "${tool%:*}" >/dev/null || missing+=("${tool#*:}")
    done
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || missing+=(python)
    ((${#missing[@]})) || return 0
    echo "The tests need more tools. Run this, and then run them again: brew install ${missing[*]}" >&2
    return 1
}

install_build_tools() {
    PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    if ! command -v cargo >/dev/null; then
        echo "Mindle is built with Rust 1.95 or later. Install it from https://rustup.rs, then run this again." >&2
        return 1
    fi
    install_packages gcc libc6-dev pkg-config
}

install_node_packages() {
    command -v npm >/dev/null || install_packages nodejs npm
    (cd tests/clients && npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts)
}

# Puts a program on the path, from conda-forge if need be. Says so and fails if there is no way to get it.
has_linter() {
    local prefix="${CARGO_TARGET_DIR:-$PWD/target}/$1"
    PATH="$PATH:$prefix/bin"
    if command -v "$1" >/dev/null; then
        return 0
    fi
    if ! command -v micromamba >/dev/null; then
        echo "$1 was not run. To have its checks, install it or micromamba." >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$1" || exit
}
