name: Strength regression

on:
  pull_request:
  workflow_dispatch:
    inputs:
      base:
        description: Revision to compare against
        default: origin/main
        required: true

permissions:
  contents: read

concurrency:
  group: regress-${{ github.ref }}
  cancel-in-progress: true

jobs:
  regress:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install Rust
        run: rustup update stable && rustup default stable
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target/regress/build
          key: regress-${{ runner.os }}-${{ hashFiles('Cargo.lock') }}
      - name: Play the new build against the base
        env:
          BASE: ${{ github.event.pull_request.base.sha || inputs.base }}
          OUT: regress-reports
        run: scripts/regress.sh "$BASE" HEAD
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: regress-reports
          path: regress-reports
