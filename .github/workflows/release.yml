# Builds the archives for every platform. A tag such as v0.2.0 also drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The extension is the same on every platform, so it is built once.
  extension:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
      - run: ./x build --no-station
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  station:
    needs: extension
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a program runs only on a glibc as new as the one that built it.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: rustup toolchain install stable --profile minimal
      - run: cargo xtask build --no-extension
      - run: cargo xtask package --no-build
      - name: Start the unpacked station
        run: |
          mkdir target/unpacked && cd target/unpacked
          tar -xzf ../packages/bridge-station-*.tar.gz --strip-components=1
          ./bridge-station start --data data --port 39000 --model-url http://127.0.0.1:39001/v1 --model none &
          trap 'kill $!' EXIT
          curl --fail --retry 30 --retry-delay 1 --retry-connrefused http://127.0.0.1:39000/api/auth/status
          cmp data/extension/manifest.json ../../dist/manifest.json
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: target/packages
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: station
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: packages-*
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir release
          cp packages-*/*.tar.gz packages-ubuntu-22.04/*.zip release
          cd release
          sha256sum -- *.tar.gz *.zip > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
