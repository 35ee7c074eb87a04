#!/usr/bin/env bash
# Lints and type-checks the script of the HTML pages, which is two files joined into one module.
set -euo pipefail

command -v npm >/dev/null || .ci/apt-install nodejs npm
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat src/page/drawing.js src/page/replay.js >"$work/page.mjs"
cd "$work"
npm install --silent --prefix . eslint@9 @eslint/js@9 globals@15 typescript@5
cat >eslint.config.mjs <<'END'
import js from "@eslint/js";
import globals from "globals";
export default [js.configs.recommended, { languageOptions: { globals: globals.browser } }];
END
npx eslint --max-warnings 0 page.mjs
npx tsc --noEmit --allowJs --checkJs --target es2022 --moduleDetection force --typeRoots none page.mjs
