#!/usr/bin/env bash
# Opens the HTML reports in headless Chromium, and uses them as a reader would.
set -euo pipefail

.ci/apt-install chromium
pip install --quiet playwright
python .ci/trials/page_trial.py --binaries "${BINARIES:-target/release}"
