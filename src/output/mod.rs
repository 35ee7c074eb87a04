//! Writes the output files that the user names, without overwriting anything valuable.
//!
//! Each path is claimed (checked and reserved) before the work starts. An output may replace only
//! an empty file or a file of the same kind. It never replaces a journal, an input, or another
//! output of the same run.

mod kind;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;
use serde::Serialize;

pub use self::kind::Kind;

const MAX_LINKS: usize = 40;
/// How many bytes of a file are read to identify its kind.
const HEAD_BYTES: u64 = 1 << 16;

/// Why a file may not be written, or could not be.
#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{} is named for two purposes", .0.display())]
    TwoPurposes(PathBuf),
    #[error("{} is a journal, and nothing replaces one; name another file", .0.display())]
    Journal(PathBuf),
    #[error("{} is not {wanted}, so it is kept; name another file, or remove it", path.display())]
    OtherKind { path: PathBuf, wanted: String },
    #[error("cannot write {name}: {cause}")]
    Io { name: String, cause: io::Error },
}

/// The paths that one run reads and writes, tracked so that no file is used twice.
#[derive(Debug, Default)]
pub struct Claims {
    paths: Vec<PathBuf>,
    has_stdout: bool,
}

/// A file that may be written.
#[derive(Clone, Debug)]
pub struct Output {
    /// The path as the user wrote it, for messages.
    path: PathBuf,
    target: Target,
    /// The kind of file that this output may replace. `None` means that the caller has checked the
    /// contents itself, and any file but a journal may be replaced.
    kind: Option<Kind>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Target {
    Stdout,
    Stderr,
    /// A device, a pipe or an open file descriptor. Output is appended.
    Stream,
    /// The path of a regular file, which may not exist yet, with symbolic links resolved.
    File(PathBuf),
}

impl Claims {
    /// Starts a run that reads `inputs`, where `-` means standard input.
    pub fn reading(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let locate = |path: &Path| if is_dash(path) { "/dev/stdin".into() } else { path.into() };
        Self {
            paths: inputs.into_iter().map(|it| locate(it.as_ref())).collect(),
            has_stdout: false,
        }
    }

    /// Claims a file, a stream, or standard output for `-`. A file must be empty or of this `kind`.
    pub fn output(&mut self, path: &Path, kind: Kind) -> Result<Output, OutputError> {
        self.claim_to_replace(path, Some(kind))
    }

    pub fn optional(
        &mut self,
        path: Option<&Path>,
        kind: Kind,
    ) -> Result<Option<Output>, OutputError> {
        path.map(|path| self.output(path, kind)).transpose()
    }

    /// Claims a regular file that a job will resume from. The caller must read the file, and refuse
    /// it if it holds something else.
    pub fn file(&mut self, path: &Path) -> Result<Output, OutputError> {
        let output = self.claim_to_replace(path, None)?;
        match output.target {
            Target::File(_) => Ok(output),
            Target::Stream => Err(failure(path, io::Error::other("it is not a regular file"))),
            Target::Stdout | Target::Stderr => {
                let cause = "it is standard output or standard error; name a file of its own";
                Err(failure(path, io::Error::other(cause)))
            }
        }
    }

    /// Claims the run's journal. The file may already exist, because a journal is only appended to.
    pub fn journal(&mut self, path: &Path) -> Result<Output, OutputError> {
        let output = self.claim(path)?;
        match output.target {
            Target::Stdout | Target::Stderr => Err(OutputError::TwoPurposes(path.to_owned())),
            _ => Ok(output),
        }
    }

    fn claim_to_replace(&mut self, path: &Path, kind: Option<Kind>) -> Result<Output, OutputError> {
        let output = Output { kind, ..self.claim(path)? };
        output.check_replaceable()?;
        Ok(output)
    }

    fn claim(&mut self, path: &Path) -> Result<Output, OutputError> {
        let target = Target::of(path).map_err(|cause| failure(path, cause))?;
        let is_taken = match &target {
            _ if is_dash(path) => std::mem::replace(&mut self.has_stdout, true),
            Target::File(file) if self.paths.iter().any(|it| is_same_name(it, file)) => true,
            _ => self.paths.iter().any(|other| is_same_file(path, other)),
        };
        if is_taken {
            return Err(OutputError::TwoPurposes(path.to_owned()));
        }
        if let Target::File(file) = &target {
            try_writing(file).map_err(|cause| failure(path, cause))?;
            self.paths.push(file.clone());
        }
        Ok(Output { path: path.to_owned(), target, kind: None })
    }
}

impl Output {
    pub fn stdout() -> Self {
        Self { path: "-".into(), target: Target::Stdout, kind: None }
    }

    /// Restricts this output so that it may replace only a file of the given kind.
    pub fn of_kind(self, kind: Kind) -> Result<Self, OutputError> {
        let output = Self { kind: Some(kind), ..self };
        output.check_replaceable()?;
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path with all links followed, even if the file does not exist yet.
    pub fn real_path(&self) -> &Path {
        match &self.target {
            Target::File(file) => file,
            _ => &self.path,
        }
    }

    /// Whether the path is `-`. Nothing else may then be printed to standard output.
    pub fn is_dash(&self) -> bool {
        is_dash(&self.path)
    }

    /// Whether this is a regular file, which need not exist yet, and not a stream.
    pub fn is_file(&self) -> bool {
        matches!(self.target, Target::File(_))
    }

    /// Writes the whole output. A file is replaced atomically, so a failure leaves the old
    /// contents.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            fill(&mut out).and_then(|()| out.flush())
        };
        // Another run may have written to this path since it was claimed.
        self.check_replaceable()?;
        let written = match &self.target {
            Target::File(file) if can_replace(file) => AtomicWriteFile::open(file)
                .and_then(|mut draft| buffered(&mut draft).and_then(|()| draft.commit())),
            _ => self.open(false).and_then(|mut out| buffered(&mut out)),
        };
        written.map_err(|cause| self.failure(cause))
    }

    pub fn write_json(&self, value: &impl Serialize) -> Result<(), OutputError> {
        self.write(|out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            writeln!(out)
        })
    }

    /// Opens the output for incremental writing. A file is truncated first, unless `keep_contents`
    /// is set.
    pub fn open(&self, keep_contents: bool) -> io::Result<Box<dyn Write + Send>> {
        if let (Target::File(file), false) = (&self.target, keep_contents) {
            File::create(file)?;
        }
        Ok(match self.target {
            Target::Stdout => Box::new(io::stdout()),
            Target::Stderr => Box::new(io::stderr()),
            _ => Box::new(File::options().create(true).append(true).open(&self.path)?),
        })
    }

    /// Whether this is a file whose last line has no line end.
    pub fn ends_within_a_line(&self) -> bool {
        let last_byte = || -> io::Result<[u8; 1]> {
            let (mut file, mut byte) = (File::open(&self.path)?, [0]);
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut byte).map(|()| byte)
        };
        self.is_file() && last_byte().is_ok_and(|byte| byte != *b"\n")
    }

    pub fn failure(&self, cause: io::Error) -> OutputError {
        failure(&self.path, cause)
    }

    /// Fails if the path now holds something that this output may not replace.
    fn check_replaceable(&self) -> Result<(), OutputError> {
        if self.is_dash() || !self.path.is_file() {
            return Ok(());
        }
        let old = File::open(&self.path).and_then(|mut file| head(&mut file));
        let old = old.map_err(|cause| self.failure(cause))?;
        if kind::is_journal(&old) {
            return Err(OutputError::Journal(self.path.clone()));
        }
        // Nothing can be lost if the file is empty, or if it is a stream that we only append to.
        if old.is_empty() || !matches!(self.target, Target::File(_)) {
            return Ok(());
        }
        match self.kind {
            Some(kind) if !kind.matches(&old) => {
                Err(OutputError::OtherKind { path: self.path.clone(), wanted: kind.to_string() })
            }
            _ => Ok(()),
        }
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            return Ok(Self::Stdout);
        }
        if is_windows_device(path) {
            return Ok(Self::Stream);
        }
        let found = path.metadata().ok();
        if found.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::other("it is a directory"));
        }
        if found.is_some_and(|found| !found.is_file()) {
            return Ok(Self::Stream);
        }
        // If the path is our own redirected standard output or error, append to it instead of
        // replacing it.
        let is_open_as = |stream: io::Result<Handle>| {
            stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
        };
        if is_open_as(Handle::stdout()) {
            return Ok(Self::Stdout);
        }
        if is_open_as(Handle::stderr()) {
            return Ok(Self::Stderr);
        }
        Self::follow_links(path.to_owned())
    }

    /// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
    fn follow_links(mut path: PathBuf) -> io::Result<Self> {
        for _ in 0..MAX_LINKS {
            let is_last = |name: &&std::ffi::OsStr| {
                path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
            };
            let name = path.file_name().filter(is_last);
            let name = name.ok_or_else(|| io::Error::other("it names a directory, not a file"))?;
            let folder = Path::new(".").join(path.parent().unwrap_or(&path)).canonicalize()?;
            let is_descriptor = folder.ends_with("fd")
                && (folder.starts_with("/proc") || folder.starts_with("/dev"));
            if is_descriptor {
                return path.metadata().map(|_| Self::Stream);
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder.join(next),
                Err(_) => return Ok(Self::File(folder.join(name))),
            }
        }
        Err(io::Error::other("its links form a loop"))
    }
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether the path is one such as `NUL` or `\\.\pipe\name`, which has no metadata to say what it is.
fn is_windows_device(path: &Path) -> bool {
    cfg!(windows)
        && std::path::absolute(path).is_ok_and(|it| it.to_string_lossy().starts_with(r"\\.\"))
}

fn failure(path: &Path, cause: io::Error) -> OutputError {
    let name = if is_dash(path) { "standard output".into() } else { path.display().to_string() };
    OutputError::Io { name, cause }
}

/// Whether two resolved paths name one file, which need not exist yet. Windows and macOS usually
/// ignore letter case.
fn is_same_name(a: &Path, b: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    a == b || (cfg!(any(windows, target_os = "macos")) && folded(a) == folded(b))
}

/// Only regular files are compared: opening a pipe could block, and a device may be shared.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

fn try_writing(file: &Path) -> io::Result<()> {
    match file.metadata() {
        Ok(_) => File::options().append(true).open(file).map(drop),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            AtomicWriteFile::open(file)?.discard()
        }
        Err(error) => Err(error),
    }
}

/// Whether `file` can be replaced by a rename. If not, as in a read-only folder or for a file
/// mounted into a container, it is written in place.
fn can_replace(file: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let device = |path: &Path| path.metadata().ok().map(|found| found.dev());
        if device(file).is_some_and(|own| Some(own) != file.parent().and_then(device)) {
            return false;
        }
    }
    AtomicWriteFile::open(file).and_then(AtomicWriteFile::discard).is_ok()
}

/// The text at the start of a file, without leading white space.
fn head(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    let is_cut = file.take(HEAD_BYTES).read_to_end(&mut bytes)? as u64 == HEAD_BYTES;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let text = text.trim_start();
    // Drop a last line that the size limit truncated, unless it is the only line.
    let end = if is_cut { text.rfind('\n') } else { None };
    Ok(text[..end.unwrap_or(text.len())].to_owned())
}
