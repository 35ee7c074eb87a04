//! The AdamW optimiser for a table of weight rows, of which a batch may use only a few.
//!
//! The rows are dealt out to shards, which are updated in parallel. Each row adds up its gradients
//! in the order of the batch, so the result does not depend on the number of shards or threads.

use rayon::prelude::*;

use crate::learn::network::dot;
use crate::platform::cpu::Tier;
use crate::platform::memory::{HugeVec, prefetch};

const MOMENTUM: f32 = 0.9;
/// The number of steps over which a row's squared gradient is averaged.
const AVERAGED_STEPS: u16 = 1000;
const WEIGHT_DECAY: f32 = 0.01;
/// How many rows ahead to prefetch, since a large table is mostly out of the cache.
const PREFETCH_DISTANCE: usize = 6;
const FLOATS_PER_CACHE_LINE: usize = 16;

/// The vectors that are stored side by side for each row.
#[derive(Clone, Copy)]
enum Part {
    Weights,
    Gradient,
    Momentum,
    /// The weights plus those of the row's factors. Only a table with factors stores it.
    Total,
}

#[derive(Clone, Copy)]
struct RowState {
    /// Adam's second moment. The whole row shares one.
    mean_square: f32,
    rate_scale: f32,
    /// How many gradients the row has had in all. It saturates.
    uses: u32,
    steps: u16,
    has_gradient: bool,
}

/// Some of a table's rows.
struct Shard {
    width: usize,
    parts: usize,
    numbers: HugeVec<f32>,
    states: Vec<RowState>,
    /// The rows that have a gradient.
    pending: Vec<u32>,
}

impl Shard {
    fn new(rows: usize, width: usize, parts: usize) -> Self {
        let numbers = HugeVec::zeroed(rows * parts * width);
        let state =
            RowState { mean_square: 0.0, rate_scale: 1.0, uses: 0, steps: 0, has_gradient: false };
        Self { width, parts, numbers, states: vec![state; rows], pending: Vec::new() }
    }

    #[inline(always)]
    fn offset(&self, row: usize, part: Part) -> usize {
        (row * self.parts + part as usize) * self.width
    }

    #[inline(always)]
    fn get(&self, row: usize, part: Part) -> &[f32] {
        &self.numbers[self.offset(row, part)..][..self.width]
    }

    #[inline(always)]
    fn get_mut(&mut self, row: usize, part: Part) -> &mut [f32] {
        let offset = self.offset(row, part);
        &mut self.numbers[offset..][..self.width]
    }

    #[inline(always)]
    fn add_gradient(&mut self, row: usize, count: f32, gradient: &[f32]) {
        add_scaled(self.get_mut(row, Part::Gradient), count, gradient);
        let state = &mut self.states[row];
        state.uses = state.uses.saturating_add(1);
        if !std::mem::replace(&mut state.has_gradient, true) {
            self.pending.push(row as u32);
        }
    }

    /// Updates each row that has a gradient, and clears the gradient.
    #[inline(always)]
    fn step(&mut self, rate: f32, limit: f32) {
        for (place, &row) in self.pending.iter().enumerate() {
            if let Some(&later) = self.pending.get(place + PREFETCH_DISTANCE) {
                for part in [Part::Weights, Part::Gradient, Part::Momentum] {
                    prefetch_all(self.get(later as usize, part));
                }
            }
            let offset = self.offset(row as usize, Part::Weights);
            let (weights, rest) = self.numbers[offset..].split_at_mut(self.width);
            let (gradient, momentum) = rest.split_at_mut(self.width);
            let state = &mut self.states[row as usize];
            (state.steps, state.has_gradient) = (AVERAGED_STEPS.min(state.steps + 1), false);
            let square = dot(gradient, gradient) / self.width as f32;
            state.mean_square += (square - state.mean_square) / f32::from(state.steps);
            let step_size = rate * state.rate_scale / (state.mean_square.sqrt() + 1e-6);
            for ((weight, gradient), momentum) in weights.iter_mut().zip(gradient).zip(momentum) {
                // Adding 1e-20 keeps a dead unit's momentum from decaying into subnormal floats,
                // which are slow.
                *momentum = MOMENTUM * *momentum + (1.0 - MOMENTUM) * *gradient + 1e-20;
                let moved = *weight * (1.0 - rate * WEIGHT_DECAY) - step_size * *momentum;
                *weight = if moved > limit { limit } else { moved };
                *weight = if *weight < -limit { -limit } else { *weight };
                *gradient = 0.0;
            }
        }
        self.pending.clear();
    }
}

/// How rows are dealt out: to each shard in turn, so that the common rows are spread evenly.
#[derive(Clone, Copy)]
struct Sharding {
    bits: u32,
}

impl Sharding {
    fn shards(self) -> usize {
        1 << self.bits
    }

    /// A row's shard, and its index there.
    #[inline(always)]
    fn locate(self, row: usize) -> (usize, usize) {
        (row & (self.shards() - 1), row >> self.bits)
    }

    /// The rows of one shard, out of `rows` in all.
    #[inline(always)]
    fn rows_of(self, shard: usize, rows: usize) -> impl Iterator<Item = usize> {
        (shard..rows).step_by(self.shards())
    }
}

/// One occurrence of a row in a batch.
#[derive(Clone, Copy)]
struct Occurrence {
    index_in_shard: u32,
    /// Where its gradient starts in [`Gradients::vectors`].
    vector: u32,
    count: f32,
}

/// The gradients that a part of a batch gives for one table.
pub struct Gradients {
    sharding: Sharding,
    vectors: Vec<f32>,
    by_shard: Vec<Vec<Occurrence>>,
}

impl Gradients {
    pub fn clear(&mut self) {
        self.vectors.clear();
        self.by_shard.iter_mut().for_each(Vec::clear);
    }

    /// Notes that each of `rows` has `count` times this `gradient`.
    #[inline(always)]
    pub fn add(&mut self, gradient: &[f32], rows: impl IntoIterator<Item = (usize, f32)>) {
        let vector = self.vectors.len() as u32;
        self.vectors.extend_from_slice(gradient);
        for (row, count) in rows {
            let (shard, index) = self.sharding.locate(row);
            self.by_shard[shard].push(Occurrence { index_in_shard: index as u32, vector, count });
        }
    }
}

/// Rows of weights with their optimiser state.
///
/// The network's own rows come first, then the factors: virtual rows shared by similar features. A
/// row's effective weights are its own plus those of its factors.
pub struct Table {
    sharding: Sharding,
    rows: usize,
    own: Vec<Shard>,
    shared: Vec<Shard>,
    /// The factors of each row, numbered from 0. Empty if the table has no factors.
    factors: Vec<Vec<usize>>,
    /// The rows of each factor. Empty if the table has no factors.
    members: Vec<Vec<usize>>,
    /// The quantisation scale.
    unit: f32,
    /// The largest weight that can be quantised.
    limit: f32,
}

impl Table {
    /// Starts from quantised `weights`, which are scaled by `unit` and can reach `limit`.
    pub fn new(
        weights: &[i16],
        width: usize,
        unit: f32,
        limit: i16,
        factors_of: &dyn Fn(usize) -> Vec<usize>,
    ) -> Self {
        let rows = weights.len() / width;
        let (mut factors, mut members) = (Vec::<Vec<_>>::new(), Vec::<Vec<_>>::new());
        for row in 0..rows {
            for factor in factors_of(row).into_iter().map(|factor| factor - rows) {
                factors.resize(rows, Vec::new());
                members.resize(members.len().max(factor + 1), Vec::new());
                factors[row].push(factor);
                members[factor].push(row);
            }
        }
        let sharding =
            Sharding { bits: rayon::current_num_threads().min(64).next_power_of_two().ilog2() };
        let shards = |rows: usize, parts| -> Vec<_> {
            let shard = |number| Shard::new(sharding.rows_of(number, rows).count(), width, parts);
            (0..sharding.shards()).map(shard).collect()
        };
        let (own, shared) =
            (shards(rows, if members.is_empty() { 3 } else { 4 }), shards(members.len(), 3));
        let limit = f32::from(limit) / unit;
        let mut table = Self { sharding, rows, own, shared, factors, members, unit, limit };
        table.edit(|row, floats, _| {
            for (float, &weight) in floats.iter_mut().zip(weights.iter().skip(row * width)) {
                *float = f32::from(weight) / unit;
            }
        });
        table
    }

    /// The number of rows, including the factors.
    pub fn len(&self) -> usize {
        self.rows + self.members.len()
    }

    pub fn factors(&self, row: usize) -> impl Iterator<Item = usize> {
        self.factors.get(row).into_iter().flatten().map(|factor| self.rows + factor)
    }

    /// Lets `change` set the weights and the learning-rate scale of each row, including the factors.
    pub fn edit(&mut self, mut change: impl FnMut(usize, &mut [f32], &mut f32)) {
        for row in 0..self.len() {
            let (shards, (shard, index)) = match row.checked_sub(self.rows) {
                None => (&mut self.own, self.sharding.locate(row)),
                Some(factor) => (&mut self.shared, self.sharding.locate(factor)),
            };
            let mut rate_scale = shards[shard].states[index].rate_scale;
            change(row, shards[shard].get_mut(index, Part::Weights), &mut rate_scale);
            shards[shard].states[index].rate_scale = rate_scale;
        }
        self.step(&[], 0.0);
    }

    /// The weights of one of the network's rows, with its factors added in.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        let (shard, index) = self.sharding.locate(row);
        self.own[shard]
            .get(index, if self.members.is_empty() { Part::Weights } else { Part::Total })
    }

    pub fn new_gradients(&self) -> Gradients {
        let by_shard = vec![Vec::new(); self.sharding.shards()];
        Gradients { sharding: self.sharding, vectors: Vec::new(), by_shard }
    }

    /// Takes one step against the sum of the gradients in `batch`.
    pub fn step(&mut self, batch: &[&Gradients], rate: f32) {
        let Self { sharding, rows, own, shared, factors, members, limit, .. } = self;
        let (sharding, rows, limit, tier) = (*sharding, *rows, *limit, Tier::chosen());
        if rows == 0 {
            return;
        }
        // Sum each row's gradient. Without factors, the row can be updated at once.
        own.par_iter_mut().enumerate().for_each(|(number, shard)| {
            tier.run(
                #[inline(always)]
                || {
                    for Gradients { vectors, by_shard, .. } in batch {
                        let occurrences = &by_shard[number];
                        for (place, occurrence) in occurrences.iter().enumerate() {
                            if let Some(later) = occurrences.get(place + PREFETCH_DISTANCE) {
                                let later = later.index_in_shard as usize;
                                prefetch(&shard.states[later]);
                                prefetch_all(shard.get(later, Part::Gradient));
                            }
                            let gradient = &vectors[occurrence.vector as usize..];
                            shard.add_gradient(
                                occurrence.index_in_shard as usize,
                                occurrence.count,
                                gradient,
                            );
                        }
                    }
                    if members.is_empty() {
                        shard.step(rate, limit);
                    }
                },
            );
        });
        if members.is_empty() {
            return;
        }
        // Update the factors. The gradient of each is the sum of its rows' gradients.
        shared.par_iter_mut().enumerate().for_each(|(number, shard)| {
            tier.run(
                #[inline(always)]
                || {
                    for (index, factor) in sharding.rows_of(number, members.len()).enumerate() {
                        for &row in &members[factor] {
                            let (source, row) = sharding.locate(row);
                            if own[source].states[row].has_gradient {
                                shard.add_gradient(
                                    index,
                                    1.0,
                                    own[source].get(row, Part::Gradient),
                                );
                            }
                        }
                    }
                    shard.step(rate, limit);
                },
            );
        });
        // Update the rows, and recompute their totals with the factors.
        own.par_iter_mut().enumerate().for_each(|(number, shard)| {
            tier.run(
                #[inline(always)]
                || {
                    shard.step(rate, limit);
                    for (index, row) in sharding.rows_of(number, rows).enumerate() {
                        let (from, to) =
                            (shard.offset(index, Part::Weights), shard.offset(index, Part::Total));
                        shard.numbers.copy_within(from..from + shard.width, to);
                        for &factor in &factors[row] {
                            let (source, factor) = sharding.locate(factor);
                            let added = shared[source].get(factor, Part::Weights);
                            add_scaled(shard.get_mut(index, Part::Total), 1.0, added);
                        }
                    }
                },
            );
        });
    }

    /// How many gradients one of the network's rows has had.
    pub fn uses(&self, row: usize) -> u32 {
        let (shard, index) = self.sharding.locate(row);
        self.own[shard].states[index].uses
    }

    /// The network's rows, quantised, with their factors added in.
    pub fn quantised(&self) -> impl Iterator<Item = i16> {
        let weights = (0..self.rows).flat_map(|row| self.row(row));
        weights.map(|weight| (weight.clamp(-self.limit, self.limit) * self.unit).round() as i16)
    }
}

#[inline(always)]
pub fn prefetch_all(numbers: &[f32]) {
    for line in numbers.chunks(FLOATS_PER_CACHE_LINE) {
        prefetch(&line[0]);
    }
}

#[inline(always)]
pub fn add_scaled(sum: &mut [f32], factor: f32, added: &[f32]) {
    for (sum, added) in sum.iter_mut().zip(added) {
        *sum += factor * added;
    }
}
