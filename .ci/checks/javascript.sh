#!/usr/bin/env bash
# Lints and type-checks the scripts of the reports and of the live board. Each is several files joined into one module.
set -euo pipefail

command -v npm >/dev/null || .ci/apt-install nodejs npm
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
shared=(src/page/{elements,pieces,surfaces,board,review}.js)
cat "${shared[@]}" src/page/{scores,replay}.js >"$work/report.mjs"
cat "${shared[@]}" src/web/assets/{server,values,moving,setup,panels,dialogs,main}.js >"$work/live.mjs"
cd "$work"
npm install --silent --prefix . eslint@9 @eslint/js@9 globals@15 typescript@5
cat >eslint.config.mjs <<'END'
import js from "@eslint/js";
import globals from "globals";
export default [js.configs.recommended, { languageOptions: { globals: globals.browser } }];
END
npx eslint --max-warnings 0 report.mjs live.mjs
npx tsc --noEmit --allowJs --checkJs --target es2022 --moduleDetection force --typeRoots none report.mjs live.mjs
