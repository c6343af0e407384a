# Builds the package for each system. A tag such as v0.2.0 also drafts a release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a program needs a C library as new as the one that it was built on.
        system: [ubuntu-22.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os == 'Windows'
        run: choco install nsis --yes && echo 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"
      - run: cargo xtask package
      - name: Analyse a recording with the packaged program
        run: target/release/package/voicemap-*/voicemap analyze tests/files/tones/tone.flac --out "$RUNNER_TEMP/results"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes desktop-file-utils
          packaging/linux/try.sh target/release/package/voicemap-*
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/package/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packages/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
