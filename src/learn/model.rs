//! Model files: one JSON object that names its format and its learner, with a checksum.

use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::platform::file::read_up_to;
use crate::rules::notation::quoted;
use crate::rules::spec::SpecError;

const FORMAT: u64 = 1;
const MAX_FILE_MIB: usize = 32;
pub const MAX_FILE_BYTES: usize = MAX_FILE_MIB << 20;

/// What a learner has learned.
pub trait Model: Serialize + DeserializeOwned {
    /// The `plyline train` command that makes it.
    const LEARNER: &'static str;

    /// Whether the model's numbers are valid for an agent to play with.
    fn is_sound(&self) -> bool;
}

/// Why a file does not give a model.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than the limit of {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("it is not a model file of `plyline train {0}`")]
    Foreign(&'static str),
    #[error("it is a model of {}, not of {expected:?}", quoted(.found))]
    OtherLearner { found: String, expected: &'static str },
    #[error("it has format {0}, and this plyline reads format {FORMAT}; is it from a newer one?")]
    OtherFormat(u64),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

/// The fields that every format has.
#[derive(Serialize, Deserialize)]
struct Label {
    format: u64,
    learner: String,
}

#[derive(Serialize, Deserialize)]
struct Contents<M> {
    /// For people: the options that it was trained with.
    #[serde(default)]
    trained: String,
    checksum: String,
    model: M,
}

#[derive(Serialize)]
struct Whole<M> {
    #[serde(flatten)]
    label: Label,
    #[serde(flatten)]
    contents: Contents<M>,
}

/// The CRC-32 of the model as we serialise it, not of the file's bytes, so that an editor may
/// change the file's whitespace.
fn checksum(model: &impl Serialize) -> serde_json::Result<String> {
    Ok(format!("{:08x}", crc32fast::hash(&serde_json::to_vec(model)?)))
}

/// `number` to the decimals that a model keeps.
pub fn rounded(number: f64) -> f64 {
    // Adding zero turns -0 into 0, which is how other tools write it back.
    (number * 1000.0).round() / 1000.0 + 0.0
}

/// The text of a model's file. `trained` says how it was made.
pub fn encode<M: Model>(model: &M, trained: String) -> io::Result<String> {
    let label = Label { format: FORMAT, learner: M::LEARNER.to_owned() };
    let contents = Contents { trained, checksum: checksum(model)?, model };
    Ok(serde_json::to_string_pretty(&Whole { label, contents })? + "\n")
}

pub fn decode<M: Model>(bytes: &[u8]) -> Result<M, ModelError> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let damaged = |error: serde_json::Error| ModelError::Damaged(error.to_string());
    let Label { format, learner } = match serde_json::from_str(&text) {
        Err(error) if text.contains("\"learner\"") => return Err(damaged(error)),
        label => label.map_err(|_| ModelError::Foreign(M::LEARNER))?,
    };
    if learner != M::LEARNER {
        return Err(ModelError::OtherLearner { found: learner, expected: M::LEARNER });
    }
    if format != FORMAT {
        return Err(ModelError::OtherFormat(format));
    }
    let contents: Contents<M> = serde_json::from_str(&text).map_err(damaged)?;
    if contents.checksum != checksum(&contents.model).map_err(damaged)? {
        return Err(ModelError::Damaged("its checksum is wrong".to_owned()));
    }
    let out_of_range = || ModelError::Damaged("its numbers are out of range".to_owned());
    Some(contents.model).filter(M::is_sound).ok_or_else(out_of_range)
}

/// A model whose file is part of the program.
pub fn built_in<M: Model>(file: &[u8]) -> M {
    decode(file).expect("the tests load every built-in model")
}

/// The model in the file that a spec names.
pub fn load<M: Model>(path: &Path) -> Result<M, SpecError> {
    load_with(path, decode)
}

/// Reads the file that a spec names, and has `decode` make a model of it.
pub fn load_with<M, E: ToString>(
    path: &Path,
    decode: impl FnOnce(&[u8]) -> Result<M, E>,
) -> Result<M, SpecError> {
    let bytes = read(path).map_err(|error| error.to_string());
    bytes
        .and_then(|bytes| decode(&bytes).map_err(|error| error.to_string()))
        .map_err(|cause| SpecError::Unusable(format!("cannot load the model {path:?}: {cause}")))
}

fn read(path: &Path) -> Result<Vec<u8>, ModelError> {
    // Opening a pipe or a terminal could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file").into());
    }
    let bytes = read_up_to(path, MAX_FILE_BYTES + 1)?;
    if bytes.len() > MAX_FILE_BYTES { Err(ModelError::TooLarge) } else { Ok(bytes) }
}
