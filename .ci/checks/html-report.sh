#!/usr/bin/env bash
# Opens the HTML reports in headless Chromium, and steps through a replay of each game.
set -euo pipefail

.ci/apt-install chromium
pip install --quiet playwright
python .ci/trials/page_trial.py
