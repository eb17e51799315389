#!/bin/sh
# Finds or installs a Rust toolchain that can build wasm, then hands over to crates/xtask.
set -eu
root=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${BRIDGE_TOOLS:=$root/.tools}"
conda="$(cd "$BRIDGE_TOOLS" && pwd)/rust"
wasm=wasm32-unknown-unknown

has() { command -v "$1" >/dev/null 2>&1; }

rust_will_do() {
  minor=$(rustc --version 2>/dev/null | cut -d. -f2)
  needed=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' "$root/Cargo.toml")
  [ "${minor:-0}" -ge "$needed" ] || return 1
  [ -d "$(rustc --print sysroot)/lib/rustlib/$wasm" ] || { has rustup && rustup target add $wasm; }
}

install_from_conda_forge() {
  for installer in micromamba mamba conda; do
    has $installer || continue
    echo "==> Installing Rust, Trunk and Node from conda-forge into $conda" >&2
    $installer create --yes --prefix "$conda" --override-channels --channel conda-forge \
      rust=1.96 rust-std-$wasm=1.96 trunk=0.21.14 binaryen=121 nodejs=22 >&2
    return
  done
  echo "error: this needs a current Rust with the $wasm target." >&2
  echo "Install rustup (https://rustup.rs) or run 'rustup update'; or install micromamba." >&2
  return 1
}

[ -x "$conda/bin/cargo" ] || rust_will_do || install_from_conda_forge
[ -x "$conda/bin/cargo" ] && PATH="$conda/bin:$PATH"

# Not `cargo run`, so that signals reach xtask itself. Its own target folder keeps it clear of the
# builds that it starts.
xtask="$root/target/xtask/debug/xtask"
[ -x "$xtask" ] || echo "==> Building the task runner" >&2
(cd "$root" && cargo build --quiet --package xtask --target-dir target/xtask)
exec "$xtask" "$@"
