//! The AdamW optimiser for many rows of weights, of which a batch touches few.

use crate::platform::memory::prefetch;

const MOMENTUM: f32 = 0.9;
/// The steps over which the size of a row's gradient is averaged.
const MEMORY: u16 = 1000;
const WEIGHT_DECAY: f32 = 0.01;

#[derive(Clone)]
#[repr(C)]
pub struct Parameter<const N: usize> {
    pub weights: [f32; N],
    gradient: [f32; N],
    /// The mean square of the gradient, over all of the row.
    energy: f32,
    /// Scales the learning rate.
    pub pace: f32,
    steps: u16,
    is_touched: bool,
    momentum: [f32; N],
}

/// Rows of `N` weights. The first are the model's own, and each stands for its sum with its factors, which come after.
pub struct Adam<const N: usize> {
    pub rows: Vec<Parameter<N>>,
    /// For each of the model's rows; empty if none has any.
    factors: Vec<Vec<usize>>,
    own_rows: usize,
    touched: Vec<u32>,
    /// No weight grows larger.
    limit: f32,
}

impl<const N: usize> Adam<N> {
    /// Starts from quantised `weights` in `unit` parts, which reach `limit` at most.
    pub fn new(weights: &[i16], unit: f32, limit: i16, factors: fn(usize) -> Vec<usize>) -> Self {
        let row = |weights: &[i16; N]| Parameter {
            weights: weights.map(|weight| f32::from(weight) / unit),
            gradient: [0.0; N],
            momentum: [0.0; N],
            energy: 0.0,
            pace: 1.0,
            steps: 0,
            is_touched: false,
        };
        let mut rows: Vec<_> = weights.as_chunks().0.iter().map(row).collect();
        let own_rows = rows.len();
        let mut factors: Vec<_> = (0..own_rows).map(factors).collect();
        match factors.iter().flatten().max() {
            Some(last) => rows.resize(last + 1, row(&[0; N])),
            None => factors.clear(),
        }
        Self { rows, factors, own_rows, touched: Vec::new(), limit: f32::from(limit) / unit }
    }

    #[inline(always)]
    pub fn factors(&self, row: usize) -> &[usize] {
        self.factors.get(row).map_or(&[], Vec::as_slice)
    }

    /// Starts loading a row, since a large table is mostly out of the cache.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        let row = &self.rows[row];
        for part in [&row.weights, &row.gradient, &row.momentum] {
            prefetch(&part[0]);
            prefetch(&part[N / 2]);
        }
    }

    /// Adds `count` times the model's `row` to `sum`.
    #[inline(always)]
    pub fn add_to(&self, sum: &mut [f32; N], row: usize, count: f32) {
        add_scaled(sum, count, &self.rows[row].weights);
        for &factor in self.factors(row) {
            add_scaled(sum, count, &self.rows[factor].weights);
        }
    }

    /// Adds `count` times `gradient` to that of the model's `row`.
    #[inline(always)]
    pub fn blame(&mut self, row: usize, count: f32, gradient: &[f32; N]) {
        let factors = self.factors.get(row).map_or(&[][..], Vec::as_slice);
        for place in 0..=factors.len() {
            let index = factors.get(place).copied().unwrap_or(row);
            let parameter = &mut self.rows[index];
            add_scaled(&mut parameter.gradient, count, gradient);
            if !std::mem::replace(&mut parameter.is_touched, true) {
                self.touched.push(index as u32);
            }
        }
    }

    /// Moves the rows that were blamed since the last step.
    #[inline(always)]
    pub fn step(&mut self, rate: f32) {
        for (place, &index) in self.touched.iter().enumerate() {
            if let Some(&later) = self.touched.get(place + 6) {
                self.prefetch(later as usize);
            }
            let row = &mut self.rows[index as usize];
            (row.steps, row.is_touched) = (MEMORY.min(row.steps + 1), false);
            row.energy +=
                (dot(&row.gradient, &row.gradient) / N as f32 - row.energy) / f32::from(row.steps);
            let stride = rate * row.pace / (row.energy.sqrt() + 1e-6);
            for lane in 0..N {
                // The tiny term keeps a dead unit's momentum from fading into slow subnormal numbers.
                row.momentum[lane] =
                    MOMENTUM * row.momentum[lane] + (1.0 - MOMENTUM) * row.gradient[lane] + 1e-20;
                let weight =
                    row.weights[lane] * (1.0 - rate * WEIGHT_DECAY) - stride * row.momentum[lane];
                row.weights[lane] = weight.clamp(-self.limit, self.limit);
            }
            row.gradient = [0.0; N];
        }
        self.touched.clear();
    }

    /// The model's weights in `unit` parts, with the factors folded in.
    pub fn quantised(&self, unit: f32) -> impl Iterator<Item = i16> {
        (0..self.own_rows).flat_map(move |row| {
            let mut sum = [0.0; N];
            self.add_to(&mut sum, row, 1.0);
            sum.map(|weight| (weight.clamp(-self.limit, self.limit) * unit).round() as i16)
        })
    }
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, added: &[f32; N]) {
    for lane in 0..N {
        sum[lane] += factor * added[lane];
    }
}

/// Summed in eight lanes, which vectorises and yet gives the same on every CPU.
#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for lane in 0..N {
        sums[lane % 8] += a[lane] * b[lane];
    }
    sums.into_iter().sum()
}
