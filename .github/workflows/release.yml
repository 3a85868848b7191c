# Builds the downloads on each platform, joins them, and tests the joined ones on each. A tag then gets a draft release.
# It has been linted with actionlint, and has never been run. docs/releases.md has the same steps by hand.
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
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a library needs the glibc that it was built on.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: .github/runner rust
      - run: bindings/package
      - uses: actions/upload-artifact@v5
        with:
          name: part-${{ matrix.os }}
          path: target/bindings/dist
          if-no-files-found: error

  merge:
    needs: build
    runs-on: ubuntu-22.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          pattern: part-*
          merge-multiple: true
          path: target/parts
      - run: bindings/package --merge target/parts
      - uses: actions/upload-artifact@v5
        with:
          name: downloads
          path: target/bindings/dist
          if-no-files-found: error

  test:
    needs: merge
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - uses: actions/download-artifact@v6
        with:
          name: downloads
          path: target/bindings/dist
      - run: .github/runner rust godot
        env:
          GH_TOKEN: ${{ github.token }}
      - run: bindings/test archives

  draft:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-22.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          name: downloads
          path: target/bindings/dist
      - run: .github/runner draft
        env:
          GH_TOKEN: ${{ github.token }}
