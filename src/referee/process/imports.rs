//! Finds the modules of its own that a Python engine imports, since they are part of its build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::formats::journal::engine::EngineConfig;
use crate::platform::file::read_up_to;

const MAX_MODULES: usize = 2000;
const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The modules that lie beside the engine's script, or in its folder if it is run by `-m`, and that
/// it imports directly or through others. The paths are as the engine would give them.
pub fn python_modules(engine: &EngineConfig) -> Vec<String> {
    let folder = engine.folder();
    let script = engine.command.iter().find(|word| word.ends_with(".py")).map(Path::new);
    let run_module = engine.command.windows(2).find(|words| words[0] == "-m").map(|it| &it[1]);
    let root = script.and_then(Path::parent).unwrap_or(Path::new(""));
    let mut waiting: Vec<PathBuf> = match (script, run_module) {
        (Some(script), _) => vec![script.into()],
        (None, Some(module)) => files_of(root, &format!("{module}.__main__")),
        (None, None) => Vec::new(),
    };
    let mut found = BTreeSet::new();
    while found.len() < MAX_MODULES
        && let Some(path) = waiting.pop()
    {
        let file = folder.join(&path);
        if !file.is_file() || !found.insert(path.clone()) {
            continue;
        }
        let source = read_up_to(&file, MAX_SOURCE_BYTES).unwrap_or_default();
        for name in imported_names(&String::from_utf8_lossy(&source)) {
            let absolute = name.trim_start_matches('.');
            let start = match name.len() - absolute.len() {
                0 => Some(root),
                dots => path.ancestors().nth(dots),
            };
            waiting.extend(start.into_iter().flat_map(|start| files_of(start, absolute)));
        }
    }
    found.retain(|path| Some(path.as_path()) != script);
    found.iter().map(|path| path.display().to_string()).collect()
}

/// Each file that importing the dotted `name` from the folder `start` may run.
fn files_of(start: &Path, name: &str) -> Vec<PathBuf> {
    let mut path = start.to_owned();
    let mut files = Vec::new();
    for part in name.split('.').filter(|part| !part.is_empty()) {
        path.push(part);
        files.extend([path.with_extension("py"), path.join("__init__.py")]);
    }
    files
}

/// The dotted names in the `import` statements of `source`. `from a import b` gives `a.b`.
fn imported_names(source: &str) -> Vec<String> {
    let (mut names, mut lines) =
        (Vec::new(), source.lines().map(|it| it.split('#').next().unwrap_or(it)));
    while let Some(line) = lines.next() {
        let line = line.trim_start();
        let (package, listed) = match (line.strip_prefix("import "), line.strip_prefix("from ")) {
            (Some(listed), _) => ("", listed),
            (_, Some(rest)) => rest.split_once(" import").unwrap_or_default(),
            _ => continue,
        };
        let mut listed = listed.to_owned();
        while listed.contains('(') && !listed.contains(')') {
            listed += lines.next().unwrap_or(")");
        }
        let package = package.trim();
        let dot = if package.is_empty() || package.ends_with('.') { "" } else { "." };
        let firsts =
            listed.split([',', '(', ')', ';']).filter_map(|it| it.split_whitespace().next());
        names.extend(firsts.map(|name| format!("{package}{dot}{name}")));
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_are_followed_from_a_script_or_from_dash_m_and_strangers_are_left_out() {
        let folder = tempfile::tempdir().unwrap();
        for (name, source) in [
            ("app/bot.py", "import sys, search as s  # import unused\n"),
            ("app/search.py", "def go():\n    from core import (\n        rules,\n    )\n"),
            ("app/core/__init__.py", ""),
            ("app/core/__main__.py", "from . import rules\n"),
            ("app/core/rules.py", "from .bits import *\n"),
            ("app/core/bits.py", ""),
            ("app/unused.py", ""),
        ] {
            let file = folder.path().join(name);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, source).unwrap();
        }
        let modules = |command: &str, dir: &str| {
            let command = command.split(' ').map(String::from).collect();
            let dir = Some(folder.path().join(dir).display().to_string());
            python_modules(&EngineConfig { command, dir, ..EngineConfig::default() }).join(" ")
        };
        assert_eq!(
            modules("python3 app/bot.py", ""),
            "app/core/__init__.py app/core/bits.py app/core/rules.py app/search.py"
        );
        assert_eq!(
            modules("python3 -m core", "app"),
            "core/__init__.py core/__main__.py core/bits.py core/rules.py"
        );
    }
}
