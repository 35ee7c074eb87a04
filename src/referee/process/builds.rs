//! Tells one build of an engine from another, so that a journal cannot mix them unnoticed.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::formats::journal::engine::EngineConfig;

/// The file of an engine's program, if there is one.
pub fn program(engine: &EngineConfig) -> Option<PathBuf> {
    let process = engine.process();
    let program = Path::new(process.get_program());
    if program.components().count() > 1 {
        return Some(folder(engine).join(program)).filter(|it| it.is_file());
    }
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).map(|it| it.join(program)).find(|it| it.is_file())
}

fn folder(engine: &EngineConfig) -> &Path {
    Path::new(engine.dir.as_deref().unwrap_or_default())
}

/// The files that an engine's command line names: its program, and any among its arguments.
pub fn files(engine: &EngineConfig) -> Vec<PathBuf> {
    // `--agent best:model=FILE` and `option.Book=FILE` name files too.
    let words = engine.command.iter().skip(1).chain(engine.options.iter().map(|(_, value)| value));
    let values = words.flat_map(|word| word.split([',', '=']).skip(1).chain([word.as_str()]));
    let named = values.map(|it| folder(engine).join(it)).filter(|it| it.is_file());
    program(engine).into_iter().chain(named).collect()
}

/// A checksum of the engine's program, and of the programs and scripts among its arguments.
/// Other files are left out, since the engine may write them.
pub fn checksum(engine: &EngineConfig) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for path in files(engine).iter().filter(|path| is_code(path)) {
        // A file that cannot be read cannot be told from another.
        let _ = absorb(&mut hasher, path);
    }
    format!("{:08x}", hasher.finalize())
}

pub(super) fn is_script(path: &Path) -> bool {
    const SCRIPTS: [&str; 12] =
        ["py", "js", "mjs", "ts", "jar", "rb", "pl", "lua", "sh", "jl", "dll", "exe"];
    path.extension().is_some_and(|extension| SCRIPTS.iter().any(|script| extension == *script))
}

fn is_code(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o111 != 0) {
        return true;
    }
    is_script(path)
}

fn absorb(hasher: &mut crc32fast::Hasher, path: &Path) -> io::Result<()> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(())
}
