#!/usr/bin/env bash
# Opens the HTML reports and the live board in headless Chromium, and uses them as a person would.
set -euo pipefail

.ci/apt-install chromium
pip install --quiet playwright
python .ci/trials/page_trial.py --binaries "${BINARIES:-target/release}"
python -B .ci/trials/web_trial.py --binaries "${BINARIES:-target/release}"
