# What the parts of CI share. Each part can be run alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
checkout=$PWD
export CARGO_TARGET_DIR
CARGO_TARGET_DIR=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")

# Usage: need PROGRAM PACKAGE... It installs the Debian packages unless the program is there.
need() {
    command -v "$1" >/dev/null && return
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    # Two parts may run at once, and apt will not.
    local alone=(flock "$checkout/.ci" "${root[@]}")
    "${alone[@]}" apt-get update -qq
    "${alone[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}"
}

# Moves to an empty folder outside the checkout, which goes when the script ends.
leave_checkout() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
}

# From here on, builds use the oldest Rust that is supported. They are about building and not about speed, so the
# release profile is not optimised.
use_oldest_rust() {
    local version toolchain
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$checkout/Cargo.toml")
    local targets=(aarch64-unknown-linux-gnu wasm32-unknown-unknown aarch64-apple-darwin x86_64-pc-windows-msvc)
    if command -v micromamba >/dev/null; then
        toolchain=$CARGO_TARGET_DIR/rust-$version
        local packages=(rust "${targets[@]/#/rust-std-}" "rust-std-$(rustc --print host-tuple)")
        # Its dependencies are a C toolchain, and the system's will do.
        [ -x "$toolchain/bin/rustc" ] ||
            micromamba create -qy -p "$toolchain" -c conda-forge --no-deps "${packages[@]/%/=$version}"
    else
        rustup toolchain install "$version" --profile minimal --no-self-update "${targets[@]/#/--target=}"
        toolchain=$(rustc "+$version" --print sysroot)
    fi
    PATH=$toolchain/bin:$PATH
    rustc --version | grep -F "rustc $version."
    export CARGO_TARGET_DIR=$CARGO_TARGET_DIR/oldest CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_INCREMENTAL=0
}
