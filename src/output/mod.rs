//! Every file that either program writes. A file is claimed before the work that fills it, and
//! no claim may replace a journal, an input of the same run, or another of its outputs.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;
use serde::Serialize;

const MAX_LINKS: usize = 40;

/// Why a file may not be written, or could not be.
#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{} is named for two purposes", .0.display())]
    TwoPurposes(PathBuf),
    #[error("{} is a journal, and nothing replaces one; name another file", .0.display())]
    Journal(PathBuf),
    #[error("cannot write {name}: {cause}")]
    Io { name: String, cause: io::Error },
}

/// The files of one run, so that none serves two purposes.
#[derive(Debug, Default)]
pub struct Claims {
    paths: Vec<PathBuf>,
    has_stdout: bool,
}

/// A file that may be written.
#[derive(Clone, Debug)]
pub struct Output {
    /// As the user wrote it.
    path: PathBuf,
    target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Target {
    Stdout,
    Stderr,
    /// A device, a pipe or an open descriptor, which is added to.
    Stream,
    /// A regular file, or the place for one, with all links followed.
    File(PathBuf),
}

impl Claims {
    /// A run that reads `inputs`, among which `-` is standard input.
    pub fn reading(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let locate = |path: &Path| if is_dash(path) { "/dev/stdin".into() } else { path.into() };
        Self {
            paths: inputs.into_iter().map(|it| locate(it.as_ref())).collect(),
            has_stdout: false,
        }
    }

    /// Claims a file, a stream, or standard output for `-`.
    pub fn output(&mut self, path: &Path) -> Result<Output, OutputError> {
        let output = self.claim(path)?;
        output.spare_journal()?;
        Ok(output)
    }

    pub fn optional(&mut self, path: Option<&Path>) -> Result<Option<Output>, OutputError> {
        path.map(|path| self.output(path)).transpose()
    }

    /// Claims a regular file, for work that is saved again and again or is read back.
    pub fn file(&mut self, path: &Path) -> Result<Output, OutputError> {
        // Here `-` is a name like any other.
        let output = self.output(if is_dash(path) { Path::new("./-") } else { path })?;
        match output.target {
            Target::File(_) => Ok(output),
            _ => Err(failure(path, io::Error::other("it is not a regular file"))),
        }
    }

    /// Claims the run's journal, which may exist since it is only added to.
    pub fn journal(&mut self, path: &Path) -> Result<Output, OutputError> {
        let output = self.claim(path)?;
        match output.target {
            Target::Stdout | Target::Stderr => Err(OutputError::TwoPurposes(path.to_owned())),
            _ => Ok(output),
        }
    }

    fn claim(&mut self, path: &Path) -> Result<Output, OutputError> {
        let target = Target::of(path).map_err(|cause| failure(path, cause))?;
        let is_taken = match &target {
            _ if is_dash(path) => std::mem::replace(&mut self.has_stdout, true),
            Target::File(file) if self.paths.contains(file) => true,
            _ => self.paths.iter().any(|other| is_same_file(path, other)),
        };
        if is_taken {
            return Err(OutputError::TwoPurposes(path.to_owned()));
        }
        if let Target::File(file) = &target {
            try_writing(file).map_err(|cause| failure(path, cause))?;
            self.paths.push(file.clone());
        }
        Ok(Output { path: path.to_owned(), target })
    }
}

impl Output {
    pub fn stdout() -> Self {
        Self { path: "-".into(), target: Target::Stdout }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it was named `-`, and so is to have standard output to itself.
    pub fn is_dash(&self) -> bool {
        is_dash(&self.path)
    }

    /// Fills the output. A file is replaced in one step, so a failure leaves what was there.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        // Another run may have begun a journal here since the claim.
        self.spare_journal()?;
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            fill(&mut out).and_then(|()| out.flush())
        };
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

    /// Opens it to be added to bit by bit. A file is emptied first, unless `keep_contents`.
    pub fn open(&self, keep_contents: bool) -> io::Result<Box<dyn Write + Send>> {
        match &self.target {
            Target::Stdout => return Ok(Box::new(io::stdout())),
            Target::Stderr => return Ok(Box::new(io::stderr())),
            Target::File(file) if !keep_contents => drop(File::create(file)?),
            _ => {}
        }
        Ok(Box::new(File::options().create(true).append(true).open(&self.path)?))
    }

    pub fn failure(&self, cause: io::Error) -> OutputError {
        failure(&self.path, cause)
    }

    fn spare_journal(&self) -> Result<(), OutputError> {
        if !self.is_dash() && holds_journal(&self.path) {
            return Err(OutputError::Journal(self.path.clone()));
        }
        Ok(())
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            return Ok(Self::Stdout);
        }
        let found = path.metadata().ok();
        if found.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::other("it is a directory"));
        }
        if found.is_some_and(|found| !found.is_file()) {
            return Ok(Self::Stream);
        }
        // A file that the shell has opened for us is written where the shell left off.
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

    /// Unlike `canonicalize`, this also follows a link to a file that is yet to be made.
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

fn failure(path: &Path, cause: io::Error) -> OutputError {
    let name = if is_dash(path) { "standard output".into() } else { path.display().to_string() };
    OutputError::Io { name, cause }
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

/// A file in a folder that we may not write, or one mounted into a container, is written in place.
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

/// Whether the file begins as a journal of any format does, even a torn or a headless one.
fn holds_journal(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |start: &mut Vec<u8>| File::open(path)?.take(1 << 16).read_to_end(start);
    if !path.is_file() || read(&mut start).is_err() {
        return false;
    }
    let text = encoding_rs::UTF_8.decode(&start).0;
    let first = text.trim_start().lines().next().unwrap_or_default();
    let has = |key: &str| first.contains(&format!("\"{key}\""));
    first.starts_with('{') && ((has("format") && !has("learner")) || has("opening_plies"))
}
