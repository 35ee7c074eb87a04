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
      - uses: actions/checkout@v7
      - name: Install Rust
        run: rustup update stable && rustup default stable
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cargo/registry
            ${{ runner.temp }}/target
          key: regress-${{ runner.os }}-${{ hashFiles('Cargo.lock') }}
      - uses: ./.github/actions/regress
        env:
          CARGO_TARGET_DIR: ${{ runner.temp }}/target
        with:
          base: ${{ inputs.base }}
          build: cargo build --release --locked --bin plyline && cp "$CARGO_TARGET_DIR/release/plyline" .
          run: ./plyline --hash 4
          games: tictactoe connect othello quarto isolation
          flags: --games 60000
