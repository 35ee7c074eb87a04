# Builds the wheels and the programs. A tag such as v0.3.0 attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Install Rust
        run: rustup update stable && rustup default stable
      - name: Build the programs
        run: |
          cargo build --locked --release
          mkdir -p dist bundle
          cp LICENSE-* README.md bundle
          if [[ $RUNNER_OS == Windows ]]; then
            cp target/release/plyline.exe target/release/plyline-referee.exe bundle
            # Piskvork wants this name.
            cp target/release/plyline.exe bundle/pbrain-plyline.exe
            (cd bundle && 7z a "../dist/plyline-$TARGET.zip" .)
          else
            cp target/release/plyline target/release/plyline-referee bundle
            tar -czf "dist/plyline-$TARGET.tar.gz" -C bundle .
          fi
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --out dist
      - name: Try the wheel
        run: |
          pip install --no-index --find-links dist plyline
          python -c 'import plyline; assert plyline.solve(plyline.Board("ttt")).result == "draw"'
          echo isready | plyline | grep readyok
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
