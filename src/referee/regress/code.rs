//! Distinguishes source code from compiled code, and a project's own code from installed packages.

use std::path::{Path, PathBuf};

use crate::platform::file::read_up_to;

/// How ELF, Mach-O, Java class, WebAssembly and `ar` files begin.
const COMPILED_STARTS: [&[u8]; 5] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm", b"!<arch>"];
const COMPILED_LANGUAGES: [&str; 27] = [
    "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "cu", "rs", "go", "zig", "java", "kt", "scala",
    "cs", "fs", "swift", "nim", "d", "hs", "ml", "pas", "f90", "s", "asm", "pyx", "cr",
];

/// Whether `file` is a program, a library or an object file.
pub fn is_compiled(file: &Path) -> bool {
    let start = read_up_to(file, 8).unwrap_or_default();
    COMPILED_STARTS.iter().any(|magic| start.starts_with(magic))
        || has_extension(file, &["jar", "dll", "exe"])
}

/// Whether `file` is source code that has no effect until it is compiled.
pub fn needs_compiling(file: &Path) -> bool {
    has_extension(file, &COMPILED_LANGUAGES)
}

pub fn is_shell_script(file: &Path) -> bool {
    let start = read_up_to(file, 100).unwrap_or_default();
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    has_extension(file, &["sh", "bash"])
        || (first_line.starts_with(b"#!") && first_line.ends_with(b"sh"))
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Whether `file` lies in a virtual environment, a conda environment or `node_modules`.
pub fn is_in_environment(file: &Path) -> bool {
    file.ancestors().any(|folder| {
        folder.ends_with("node_modules")
            || ["pyvenv.cfg", "conda-meta"].iter().any(|mark| folder.join(mark).exists())
    })
}

/// The path of an installed Python module, relative to the folder that holds the packages.
pub fn installed_module(file: &Path) -> Option<&Path> {
    let is_packages = |it: &&Path| it.ends_with("site-packages") || it.ends_with("dist-packages");
    file.strip_prefix(file.ancestors().find(is_packages)?).ok()
}

/// The source file of a cached Python module. Any other path is returned unchanged.
pub fn source_of(file: &Path) -> PathBuf {
    let source = || {
        let cache = file.parent().filter(|folder| folder.ends_with("__pycache__"))?;
        let (module, _) = file.file_name()?.to_str()?.split_once('.')?;
        Some(cache.with_file_name(format!("{module}.py")))
    };
    source().unwrap_or_else(|| file.to_owned())
}
