//! Finds the local files that a script imports or runs, since they are part of its build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::formats::journal::engine::EngineConfig;
use crate::platform::file::read_up_to;

const MAX_MODULES: usize = 2000;
const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The files in an engine's own folders that its script imports or runs, directly or indirectly.
/// The paths are written as the engine would write them.
pub fn imported_files(engine: &EngineConfig) -> Vec<String> {
    let folder = engine.folder();
    let named: Vec<PathBuf> = engine.command.iter().map(PathBuf::from).collect();
    let run_module = engine.command.windows(2).find(|words| words[0] == "-m");
    let module_files =
        run_module.map(|words| files_of(Path::new(""), &format!("{}.__main__", words[1])));
    // Each file comes with the folder from which Python would resolve its absolute imports.
    let mut waiting: Vec<_> = named.iter().cloned().map(as_script).collect();
    waiting.extend(module_files.into_iter().flatten().map(|path| (path, PathBuf::new())));
    let mut found = BTreeSet::new();
    while found.len() < MAX_MODULES
        && let Some((path, root)) = waiting.pop()
    {
        let file = folder.join(&path);
        if !file.is_file() || !found.insert(path.clone()) {
            continue;
        }
        let source = read_up_to(&file, MAX_SOURCE_BYTES).unwrap_or_default();
        let source = String::from_utf8_lossy(&source);
        let (beside, extension) =
            (path.parent().unwrap_or(&root), path.extension().unwrap_or_default());
        match extension.to_str() {
            Some("py") => {
                let files =
                    imported_names(&source).into_iter().flat_map(|it| resolve(&it, &path, &root));
                waiting.extend(files.map(|file| (file, root.clone())));
            }
            Some("js" | "mjs" | "cjs" | "ts") => {
                let names = source
                    .split(['\'', '"'])
                    .filter(|it| it.starts_with("./") || it.starts_with("../"));
                let files = names
                    .flat_map(|name| ["", ".js", "/index.js"].map(|end| format!("{name}{end}")));
                waiting
                    .extend(files.map(|file| as_script(beside.join(file).components().collect())));
            }
            Some("sh") => {
                let commands = source.lines().filter(|line| line.trim_start().starts_with("exec "));
                let words = commands.flat_map(|line| shlex::split(line).unwrap_or_default());
                waiting.extend(
                    words.take_while(|it| !it.contains('>')).map(|it| as_script(it.into())),
                );
            }
            _ => {}
        }
    }
    found.retain(|path| !named.contains(path));
    found.iter().map(|path| path.display().to_string()).collect()
}

fn as_script(path: PathBuf) -> (PathBuf, PathBuf) {
    let root = path.parent().map(Path::to_owned).unwrap_or_default();
    (path, root)
}

/// The files that the Python module at `path` may mean by importing `name`.
fn resolve(name: &str, path: &Path, root: &Path) -> Vec<PathBuf> {
    let absolute = name.trim_start_matches('.');
    let start = match name.len() - absolute.len() {
        0 => Some(root),
        dots => path.ancestors().nth(dots),
    };
    start.map(|start| files_of(start, absolute)).unwrap_or_default()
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
            ("run.sh", "#!/bin/sh\nexec node js/bot.js 2>app/unused.py\n"),
            ("js/bot.js", "const brain = require('./lib/brain');\n"),
            ("js/lib/brain.js", ""),
        ] {
            let file = folder.path().join(name);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, source).unwrap();
        }
        let modules = |command: &str, dir: &str| {
            let command = command.split(' ').map(String::from).collect();
            let dir = Some(folder.path().join(dir).display().to_string());
            imported_files(&EngineConfig { command, dir, ..EngineConfig::default() }).join(" ")
        };
        assert_eq!(
            modules("python3 app/bot.py", ""),
            "app/core/__init__.py app/core/bits.py app/core/rules.py app/search.py"
        );
        assert_eq!(modules("./run.sh", ""), "js/bot.js js/lib/brain.js");
        assert_eq!(
            modules("python3 -m core", "app"),
            "core/__init__.py core/__main__.py core/bits.py core/rules.py"
        );
    }
}
