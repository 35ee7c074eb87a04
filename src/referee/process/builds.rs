//! Finds the files that make up an engine's build, and takes their checksums.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::imports::imported_files;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::DataFile;
use crate::platform::program;

/// The file of an engine's program, if there is one.
pub fn program(engine: &EngineConfig) -> Option<PathBuf> {
    program::find(&engine.program_path(), &engine.folder())
}

/// Every file that an engine's command line and options name, its program first.
pub fn files(engine: &EngineConfig) -> Vec<PathBuf> {
    let named = values(engine).chain(quoted_words(engine)).map(|it| engine.folder().join(it));
    program(engine).into_iter().chain(named.filter(|it| it.is_file())).collect()
}

/// The arguments and option values, with the values inside words such as `best:model=FILE`.
fn values(engine: &EngineConfig) -> impl Iterator<Item = &str> {
    let words = engine.command.iter().skip(1).chain(engine.options.iter().map(|(_, value)| value));
    words.flat_map(|word| word.split([',', '=']).skip(1).chain([word.as_str()]))
}

/// The words inside arguments such as that of `sh -c './engine net.bin'`.
fn quoted_words(engine: &EngineConfig) -> impl Iterator<Item = &str> {
    let phrases = engine.command.iter().skip(1).filter(|word| word.contains(' '));
    phrases.flat_map(|phrase| phrase.split([' ', ',', '=', ';']))
}

/// One checksum of the engine's program, and of the programs and scripts among its arguments.
/// Journals hold it, so it must stay the same in every release.
pub fn checksum(engine: &EngineConfig) -> String {
    let named = values(engine).map(|it| engine.folder().join(it)).filter(|it| it.is_file());
    checksum_of(program(engine).into_iter().chain(named).filter(|path| is_code(path)))
}

/// The rest of the engine's build: the named files that [`checksum`] leaves out, and its modules.
pub fn data_files(engine: &EngineConfig) -> Vec<DataFile> {
    let data = values(engine).filter(|it| !is_code(&engine.folder().join(it)));
    let modules = imported_files(engine);
    let mut paths: Vec<&str> = data.chain(quoted_words(engine)).collect();
    paths.extend(modules.iter().map(String::as_str));
    paths.sort_unstable();
    paths.dedup();
    paths.into_iter().filter_map(|path| data_file(engine, path)).collect()
}

/// The current state of the file that the engine calls `path`; `None` if there is no such file.
fn data_file(engine: &EngineConfig, path: &str) -> Option<DataFile> {
    let file = engine.folder().join(path);
    file.is_file().then(|| DataFile {
        engine: engine.name.clone(),
        path: path.to_owned(),
        checksum: checksum_of([file]),
    })
}

/// The script that the engine's command gives to an interpreter.
pub fn script(engine: &EngineConfig) -> Option<&String> {
    let first = engine.command.iter().skip(1).find(|word| !word.starts_with('-'));
    first.filter(|word| is_script(Path::new(word)))
}

/// The program or script that the command names, if that file is missing.
pub fn missing_code(engine: &EngineConfig) -> Option<&String> {
    if program(engine).is_none() {
        return engine.command.first();
    }
    script(engine).filter(|script| !engine.folder().join(script).exists())
}

fn is_script(path: &Path) -> bool {
    const SCRIPTS: [&str; 12] =
        ["py", "js", "mjs", "ts", "jar", "rb", "pl", "lua", "sh", "jl", "dll", "exe"];
    path.extension().is_some_and(|extension| SCRIPTS.iter().any(|script| extension == *script))
}

fn is_code(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o111 != 0) {
        return true;
    }
    #[cfg(windows)]
    if path.extension().is_some_and(|extension| {
        ["exe", "com", "bat", "cmd"].iter().any(|it| extension.eq_ignore_ascii_case(it))
    }) {
        return true;
    }
    is_script(path)
}

pub fn checksum_of(paths: impl IntoIterator<Item = PathBuf>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for path in paths {
        // Read errors are ignored, so unreadable files are indistinguishable.
        let _ = absorb(&mut hasher, &path);
    }
    format!("{:08x}", hasher.finalize())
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored journals hold these checksums. `cbf43926` is the published check value of CRC-32.
    #[test]
    fn the_checksum_is_the_crc_32_of_the_code_alone() {
        let folder = tempfile::tempdir().unwrap();
        for (name, contents) in [("a.py", "1234"), ("net.bin", "weights"), ("b.sh", "56789")] {
            std::fs::write(folder.path().join(name), contents).unwrap();
        }
        let engine = EngineConfig {
            command: ["./absent", "a.py", "model=net.bin", "b.sh"].map(String::from).into(),
            dir: Some(folder.path().display().to_string()),
            ..EngineConfig::default()
        };
        assert_eq!(checksum(&engine), "cbf43926");
        assert_eq!(data_files(&engine).iter().map(|it| &it.path).collect::<Vec<_>>(), ["net.bin"]);
    }
}
