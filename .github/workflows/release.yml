name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && brew install actionlint poppler qpdf shellcheck
      - run: tests/run
      - run: scripts/package
      # An artifact keeps neither permissions nor signatures unless it is an archive.
      - run: ditto -c -k --keepParent target/packages/Mindle.app Mindle.zip
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: Mindle.zip

  linux:
    # The oldest system that the packages should run on, since they need its C library or a newer one.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: target/packages/*

  publish:
    if: github.ref_type == 'tag'
    needs: [macos, linux]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
