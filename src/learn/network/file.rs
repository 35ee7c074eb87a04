//! A network's file: a header of 64 bytes, the weight rows, the output layers, the policy, the
//! convolution if there is one, and a CRC-32 of all that.
//!
//! Numbers are little-endian. The header has [`MAGIC`], the format (16 bits), the game's name (14
//! bytes), the numbers of rows, heads, policy weights and generations trained (32 bits each), the
//! seed (64 bits), the width (16 bits), the number of buckets and the code of the [`Activation`] (8
//! bits each), and the length of the convolution in bytes (32 bits). Format 1 lacks the last four:
//! it is 32 wide and rectified, with one bucket and no convolution.
//!
//! A file may have fewer rows than its game now has, or no policy. What it lacks has zero weights.
//!
//! A convolution has its cells' rows and its lines' rows, with a byte for each weight, and then its
//! dense layers, with two.

use std::borrow::Cow;
use std::iter;
use std::sync::Arc;

use super::convolution::{Convolution, ConvolutionShape};
use super::{Activation, Architecture, HEAD_UNIT, Network, WIDTH_STEP};
use crate::learn::model;
use crate::rules::notation::quoted;
use crate::rules::spec::{Spec, SpecError};

const MAGIC: &[u8; 16] = b"plyline network\n";
const FORMAT: u16 = 2;
const GAME_AT: usize = MAGIC.len() + 2;
const SIZES_AT: usize = 32;
const POLICY_AT: usize = SIZES_AT + 8;
const GENERATIONS_AT: usize = POLICY_AT + 4;
const SEED_AT: usize = GENERATIONS_AT + 4;
const WIDTH_AT: usize = SEED_AT + 8;
const BUCKETS_AT: usize = WIDTH_AT + 2;
const ACTIVATION_AT: usize = BUCKETS_AT + 1;
const CONVOLUTION_AT: usize = ACTIVATION_AT + 1;
/// One cache line, so that the rows are aligned.
const HEADER_BYTES: usize = 64;
const CHECKSUM_BYTES: usize = 4;

/// Holds a built-in file at the start of a cache line.
#[repr(C, align(64))]
pub struct Aligned<T: ?Sized>(pub T);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a network of `plyline train`")]
    Foreign,
    #[error("it has format {0}, and this plyline reads only up to {FORMAT}")]
    Newer(u16),
    #[error("it is a network for {}, not for {expected:?}", quoted(.found))]
    OtherGame { found: String, expected: &'static str },
    #[error("it is damaged: its length or its checksum is wrong")]
    Damaged,
    #[error(
        "it has {rows} features, {width} hidden units and {buckets} output buckets, which this \
         plyline cannot play; is it from a newer one?"
    )]
    OtherShape { rows: usize, width: usize, buckets: usize },
    #[error("it has a convolution that this plyline cannot play; is it from a newer one?")]
    OtherConvolution,
    #[error("it has an activation that this plyline cannot play; is it from a newer one?")]
    OtherActivation,
}

/// How a network was trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Provenance {
    /// The generations of `train network`. It is 0 for a network of `train fit`.
    pub generations: u32,
    pub seed: u64,
}

/// Whether `file` starts as a network does. It may still be damaged.
pub fn is_network(file: &[u8]) -> bool {
    file.starts_with(MAGIC)
}

fn field<const N: usize>(file: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| file[at + index])
}

impl Architecture {
    /// Where the rows, the output layers, the policy, the convolution and the checksum start.
    fn starts(&self) -> [usize; 5] {
        let outputs = HEADER_BYTES + self.rows * self.width * self.weight_bytes;
        let policy = outputs + self.outputs() * self.output_width() * 2;
        let convolution = policy + self.policy_weights * 2;
        [HEADER_BYTES, outputs, policy, convolution, convolution + self.convolution_bytes()]
    }

    fn convolution_bytes(&self) -> usize {
        self.convolution.map_or(0, ConvolutionShape::bytes)
    }

    fn sizes(&self) -> impl Iterator<Item = u8> {
        [self.rows, self.heads, self.policy_weights]
            .into_iter()
            .flat_map(|size| (size as u32).to_le_bytes())
    }

    /// The architecture that `file` is played with. No conversion makes a rectified network
    /// quadratic, so such a network keeps its activation.
    fn for_playing(&self, file: &[u8]) -> Self {
        let is_rectified = file.get(ACTIVATION_AT) == Some(&(Activation::Rectified as u8));
        if is_rectified && self.activation == Activation::Quadratic {
            Self { activation: Activation::Rectified, width: WIDTH_STEP, ..*self }
        } else {
            *self
        }
    }

    /// This architecture with the rows, the width and the buckets that a file's header gives, and
    /// without its policy or its convolution if the file has none.
    fn as_stored_in(&self, file: &[u8]) -> Self {
        let number = |at| usize::from(u16::from_le_bytes(field(file, at)));
        let rows = u32::from_le_bytes(field(file, SIZES_AT)) as usize;
        let has_policy = field(file, POLICY_AT) != [0; 4];
        let policy_weights = if has_policy { self.policy_weights } else { 0 };
        let convolution = self.convolution.filter(|_| field(file, CONVOLUTION_AT) != [0; 4]);
        let (width, buckets, convolution) = match number(MAGIC.len()) {
            1 => (32, 1, None),
            _ => (number(WIDTH_AT), file[BUCKETS_AT].into(), convolution),
        };
        Self { rows, width, buckets, policy_weights, convolution, ..*self }
    }

    fn check(&self, file: &[u8]) -> Result<(), NetworkError> {
        let rest = file.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let format = u16::from_le_bytes(*rest.first_chunk().ok_or(NetworkError::Damaged)?);
        if format > FORMAT {
            return Err(NetworkError::Newer(format));
        }
        let (body, checksum) = file.split_at(file.len() - CHECKSUM_BYTES);
        if format == 0
            || body.len() < HEADER_BYTES
            || checksum != crc32fast::hash(body).to_le_bytes()
        {
            return Err(NetworkError::Damaged);
        }
        let game = String::from_utf8_lossy(&file[GAME_AT..SIZES_AT]).replace('\0', "");
        if game != self.game {
            return Err(NetworkError::OtherGame { found: game, expected: self.game });
        }
        if file[ACTIVATION_AT] != self.activation as u8 {
            return Err(NetworkError::OtherActivation);
        }
        let stored @ Self { rows, width, buckets, .. } = self.as_stored_in(file);
        let least_width = if self.activation == Activation::Quadratic { self.width } else { 1 };
        if !(1..=self.rows).contains(&rows)
            || !(least_width..=self.width).contains(&width)
            || ![1, self.buckets].contains(&buckets)
        {
            return Err(NetworkError::OtherShape { rows, width, buckets });
        }
        if u32::from_le_bytes(field(file, CONVOLUTION_AT)) as usize != stored.convolution_bytes() {
            return Err(NetworkError::OtherConvolution);
        }
        let has_our_sizes = stored.sizes().eq(file[SIZES_AT..GENERATIONS_AT].iter().copied());
        if has_our_sizes && body.len() == stored.starts()[4] {
            Ok(())
        } else {
            Err(NetworkError::Damaged)
        }
    }
}

impl Network {
    /// Uses in place the file at offset `start` in `bytes`. It must be valid and have exactly this
    /// architecture.
    fn in_place(architecture: &Architecture, bytes: Cow<'static, [u8]>, start: usize) -> Self {
        let [starts @ .., end] = architecture.starts().map(|at| start + at);
        let convolution = architecture
            .convolution
            .map(|shape| Convolution::decode(shape, &bytes[starts[3]..end]));
        let multiplier =
            architecture.target.scale() * (1 << 20) as f32 / architecture.hidden_unit() / HEAD_UNIT;
        let checksum = u32::from_le_bytes(field(&bytes, end));
        let (architecture, multiplier) = (*architecture, multiplier as i64);
        Self { architecture, bytes, starts, convolution, multiplier, checksum }
    }

    fn aligned_copy(architecture: &Architecture, file: &[u8]) -> Self {
        let mut bytes = Vec::<u8>::with_capacity(file.len() + HEADER_BYTES);
        let start = bytes.as_ptr().addr().wrapping_neg() % HEADER_BYTES;
        bytes.resize(start, 0);
        bytes.extend(file);
        Self::in_place(architecture, Cow::Owned(bytes), start)
    }

    /// Converts the network to `architecture`, with no change to any value that it gives.
    ///
    /// New features and new hidden units have zero weights, and new buckets are copies of their head.
    fn converted(self, architecture: &Architecture) -> Arc<Self> {
        let stored = &self.architecture;
        let shape = |it: &Architecture| (it.rows, it.width, it.buckets, it.policy_weights);
        if shape(stored) == shape(architecture) {
            return Arc::new(self);
        }
        let weights = self.weights();
        let (rows, rest) = weights.split_at(stored.rows * stored.width);
        let (outputs, policy) = rest.split_at(stored.outputs() * stored.output_width());
        let copies = architecture.buckets / stored.buckets;
        let outputs = outputs
            .chunks(stored.output_width())
            .flat_map(|output| iter::repeat_n(output, copies))
            .flat_map(|output| output.chunks(stored.width));
        let padded = rows
            .chunks(stored.width)
            .chain(iter::repeat_n(&[][..], architecture.rows - stored.rows))
            .chain(outputs)
            .flat_map(|row| row.iter().chain(iter::repeat(&0)).take(architecture.width));
        let weights = &mut padded.chain(policy).copied();
        let copy = Self::assembled(architecture, self.provenance(), weights, self.convolution());
        Arc::new(Self { checksum: self.checksum, ..copy })
    }

    /// A file that is part of the program. The tests verify it, so that starting up does not have to.
    pub fn built_in(architecture: &Architecture, file: &'static Aligned<[u8]>) -> Arc<Self> {
        let architecture = &architecture.for_playing(&file.0);
        let stored = architecture.as_stored_in(&file.0);
        Self::in_place(&stored, Cow::Borrowed(&file.0), 0).converted(architecture)
    }

    pub fn read(architecture: &Architecture, file: &[u8]) -> Result<Arc<Self>, NetworkError> {
        let architecture = &architecture.for_playing(file);
        architecture.check(file)?;
        let stored = architecture.as_stored_in(file);
        Ok(Self::aligned_copy(&stored, file).converted(architecture))
    }

    /// As [`Network::read`], but it also takes the network of a `relative` game, and converts it.
    pub fn read_or_adopt(
        architecture: &Architecture,
        relative: Option<Architecture>,
        file: &[u8],
    ) -> Result<Arc<Self>, NetworkError> {
        match (Self::read(architecture, file), relative) {
            (Err(NetworkError::OtherGame { found, .. }), Some(relative))
                if found == relative.game =>
            {
                let network = Self::read(&relative, file)?;
                let convolution = network.convolution().zip(architecture.convolution);
                let convolution = convolution.map(|(layers, shape)| layers.repeated(shape));
                let weights = &mut network.weights().into_iter();
                Ok(Self::of_weights(
                    architecture,
                    network.provenance(),
                    weights,
                    convolution.as_ref(),
                ))
            }
            (result, _) => result,
        }
    }

    /// The network that the parameter `model` names, if `spec` has it.
    pub fn named_in(
        architecture: &Architecture,
        spec: &mut Spec,
    ) -> Result<Option<Arc<Self>>, SpecError> {
        let load =
            |path: &str| model::load_with(path.as_ref(), |file| Self::read(architecture, file));
        spec.text("model").map(load).transpose()
    }

    /// A network with every weight 0, from which a fit starts afresh.
    pub fn blank(architecture: &Architecture, provenance: Provenance) -> Arc<Self> {
        Self::of_weights(architecture, provenance, &mut iter::empty(), None)
    }

    /// The network with these `weights`: those of the rows, the output layers and the policy, in turn. Any that are missing are 0.
    pub fn of_weights(
        architecture: &Architecture,
        provenance: Provenance,
        weights: &mut dyn Iterator<Item = i16>,
        convolution: Option<&Convolution>,
    ) -> Arc<Self> {
        Arc::new(Self::assembled(architecture, provenance, weights, convolution))
    }

    fn assembled(
        architecture: &Architecture,
        provenance: Provenance,
        weights: &mut dyn Iterator<Item = i16>,
        convolution: Option<&Convolution>,
    ) -> Self {
        let stored = Architecture {
            convolution: convolution.and(architecture.convolution),
            ..*architecture
        };
        Self::aligned_copy(&stored, &encode(&stored, provenance, weights, convolution))
    }

    /// Its weights apart from the convolution's, in the order of [`Network::of_weights`].
    pub fn weights(&self) -> Vec<i16> {
        let narrow =
            if self.architecture.weight_bytes == 1 { self.starts[1] - self.starts[0] } else { 0 };
        let (narrow, wide) = self.bytes[self.starts[0]..self.starts[3]].split_at(narrow);
        let wide = wide.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
        narrow.iter().map(|&byte| i16::from(byte as i8)).chain(wide).collect()
    }

    pub fn file(&self) -> &[u8] {
        &self.bytes[self.starts[0] - HEADER_BYTES..]
    }

    /// The CRC-32 of the file that it was loaded from, which serves to identify it.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    pub fn provenance(&self) -> Provenance {
        Provenance {
            generations: u32::from_le_bytes(field(self.file(), GENERATIONS_AT)),
            seed: u64::from_le_bytes(field(self.file(), SEED_AT)),
        }
    }
}

fn encode(
    architecture: &Architecture,
    provenance: Provenance,
    weights: &mut dyn Iterator<Item = i16>,
    convolution: Option<&Convolution>,
) -> Vec<u8> {
    let Architecture { game, width, rows, weight_bytes, buckets, activation, .. } = *architecture;
    let mut file = [MAGIC, &FORMAT.to_le_bytes()[..], game.as_bytes()].concat();
    file.resize(SIZES_AT, 0);
    file.extend(architecture.sizes());
    file.extend(provenance.generations.to_le_bytes());
    file.extend(provenance.seed.to_le_bytes());
    file.extend((width as u16).to_le_bytes());
    file.extend([buckets as u8, activation as u8]);
    file.extend((architecture.convolution_bytes() as u32).to_le_bytes());
    for weight in (&mut *weights).take(rows * width) {
        file.extend(&weight.to_le_bytes()[..weight_bytes]);
    }
    file.extend(weights.flat_map(i16::to_le_bytes));
    file.resize(architecture.starts()[3], 0);
    if let Some(convolution) = convolution {
        convolution.encode(&mut file);
    }
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}
