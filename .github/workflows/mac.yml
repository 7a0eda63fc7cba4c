name: On a Mac

on:
  push:
    branches: ["**"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: mac-${{ github.ref }}
  cancel-in-progress: true

jobs:
  use:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: MINDLE_ONLY_THIS_MAC=1 scripts/package app
      - run: python3 -B tests/mac/first_hour.py target/packages/Mindle.app target/screenshots
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots
          path: target/screenshots

  oldest-rust:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: echo "OLDEST=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)" >> "$GITHUB_ENV"
      - run: rustup toolchain install --profile minimal "$OLDEST"
      - run: cargo "+$OLDEST" build --locked --release --package mindle
