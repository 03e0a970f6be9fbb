# shellcheck shell=bash
# Functions that install tools on first use, outside the checkout. Source this file.
#
# Toolchains and OpenSSL come from conda-forge, which needs no container engine and has both the
# oldest supported Rust and the cross targets' standard libraries.

tools=${SPHINCS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/sphincs-tools}

# alone INSTALLER COMMAND...: runs a command once no other stage is using that installer.
alone() {
    mkdir -p "$tools"
    (
        flock 9
        "${@:2}" 9>&-
    ) 9>"$tools/$1.lock" >&2
}

# need_packages PACKAGE...: Debian packages.
need_packages() {
    if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -c '^installed$')" -lt $# ]; then
        local as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        alone apt "${as_root[@]}" apt-get update -q
        alone apt "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
    fi
}

# need_conda NAME ARGUMENT...: a conda-forge environment in $tools/NAME.
need_conda() {
    alone conda install_conda "$tools/$1" "${@:2}"
}

install_conda() {
    if [ ! -e "$1/.complete" ]; then
        rm -rf "$1"
        micromamba create -qy -p "$1" -c conda-forge "${@:2}"
        touch "$1/.complete"
    fi
}

# need_pip NAME PACKAGE...: a Python environment in $tools/NAME.
need_pip() {
    local prefix=$tools/$1
    shift
    if [ ! -e "$prefix/.complete" ]; then
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        python3 -m venv --clear "$prefix"
        "$prefix/bin/pip" install --quiet "$@" >&2
        touch "$prefix/.complete"
    fi
}

# need_crate NAME VERSION: a program from crates.io, in $tools/NAME-VERSION/bin. It is not optimised,
# which takes less time in all.
need_crate() {
    local prefix=$tools/$1-$2
    [ -x "$prefix/bin/$1" ] ||
        alone cargo env -u CARGO_TARGET_DIR cargo install --quiet --locked --debug --root "$prefix" "$1@$2"
}

# need_postgres: puts PostgreSQL's programs on PATH. Unless `initdb` is there, they are Debian's, or
# on other systems conda-forge's.
need_postgres() {
    local found
    if found=$(command -v initdb); then
        found=$(dirname "$(realpath "$found")")
    elif command -v apt-get >/dev/null; then
        need_packages postgresql
        found=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
    else
        need_conda postgresql postgresql
        found=$tools/postgresql/bin
    fi
    PATH=$found:$PATH
}

# need_kernel: Debian's Linux kernel as $tools/vmlinuz. It is unpacked, not installed.
need_kernel() {
    [ ! -e "$tools/vmlinuz" ] || return 0
    local package
    package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')
    alone apt env -C "$tools" apt-get download -q "$package"
    dpkg-deb --fsys-tarfile "$tools/$package"_*.deb | tar -xO --wildcards '*/vmlinuz-*' >"$tools/vmlinuz.part"
    rm "$tools/$package"_*.deb
    mv "$tools/vmlinuz.part" "$tools/vmlinuz"
}

# with_rust VERSION COMMAND...: runs a command with that toolchain, in a target folder of its own.
with_rust() {
    local version=$1 targets=(x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu)
    shift
    if [ "$version" != 1.89.0 ]; then
        targets+=(wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin)
    fi
    local packages=(rust rust-src "${targets[@]/#/rust-std-}")
    need_conda "rust-$version" --no-deps "${packages[@]/%/=$version}"
    PATH=$tools/rust-$version/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/rust-$version "$@"
}

# with_std_from_source COMMAND...: likewise, for a target whose standard library is not packaged.
with_std_from_source() {
    RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std with_rust 1.94.0 "$@"
}

# with_cortex_m3 COMMAND...: runs a command whose Cargo can build for thumbv7m-none-eabi. Without
# `rustup target add` of that target, `core` is built from its source.
with_cortex_m3() {
    if [ -d "$(rustc --print sysroot)/lib/rustlib/thumbv7m-none-eabi" ]; then
        "$@"
    else
        RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=core with_rust 1.94.0 "$@"
    fi
}

# with_wasm BACKEND COMMAND...: likewise, for WebAssembly's `portable` or `simd128` build.
with_wasm() {
    local flags=
    [ "$1" = portable ] || flags="-C target-feature=+$1"
    command -v node >/dev/null || need_packages nodejs
    RUSTFLAGS=$flags CARGO_BUILD_TARGET=wasm32-unknown-unknown \
        CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/wasm-$1 with_rust 1.94.0 "${@:2}"
}

# fails_with TEXT COMMAND...
fails_with() {
    local output
    if output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
        printf '%s\n' "${*:2} did not fail with: $1" "$output" >&2
        return 1
    fi
}

# blocks LABEL FILE...: the contents of the fenced code blocks with that label.
blocks() {
    awk -v fence="\`\`\`$1" '$0 == "```" { inside = 0 } inside; $0 == fence { inside = 1 }' "${@:2}"
}
