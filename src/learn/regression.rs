//! Least squares for a model that sums a few of many weights.

/// One observation: the weights at `terms` should add up to `target`.
pub struct Row<const TERMS: usize> {
    pub terms: [u32; TERMS],
    pub target: f32,
    /// How much the row counts.
    pub importance: f32,
}

impl<const TERMS: usize> Row<TERMS> {
    fn sum(&self, weights: &[f32]) -> f32 {
        self.terms.iter().map(|&term| weights[term as usize]).sum()
    }

    fn spread(&self, amount: f32, totals: &mut [f32]) {
        for &term in &self.terms {
            totals[term as usize] += self.importance * amount;
        }
    }
}

/// Moves `weights` to minimise the rows' squared error plus `stiffness` times the squared length of the move.
///
/// So a weight that few rows use stays near where it was. It takes `steps` of conjugate gradients,
/// each weight's scaled by how often it is used.
pub fn refit<const TERMS: usize>(
    weights: &mut [f32],
    rows: &[Row<TERMS>],
    stiffness: f32,
    steps: usize,
) {
    let (mut descent, mut uses) = (vec![0.0; weights.len()], vec![stiffness; weights.len()]);
    for row in rows {
        row.spread(row.target - row.sum(weights), &mut descent);
        row.spread(1.0, &mut uses);
    }
    let (mut direction, mut last_slope) = (vec![0.0; weights.len()], f64::INFINITY);
    for _ in 0..steps {
        let scaled: Vec<f32> = descent.iter().zip(&uses).map(|(part, uses)| part / uses).collect();
        let slope = dot(&descent, &scaled);
        if slope < f64::from(f32::EPSILON) {
            return;
        }
        let kept = (slope / std::mem::replace(&mut last_slope, slope)) as f32;
        direction = scaled.iter().zip(&direction).map(|(new, old)| new + kept * old).collect();

        let mut curvature: Vec<f32> = direction.iter().map(|part| stiffness * part).collect();
        for row in rows {
            row.spread(row.sum(&direction), &mut curvature);
        }
        let length = (slope / dot(&direction, &curvature)) as f32;
        add_scaled(weights, length, &direction);
        add_scaled(&mut descent, -length, &curvature);
    }
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

fn add_scaled(total: &mut [f32], factor: f32, added: &[f32]) {
    total.iter_mut().zip(added).for_each(|(total, added)| *total += factor * added);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: &[f32], expected: &[f32]) {
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-2), "{found:?}");
    }

    #[test]
    fn it_solves_three_sums_of_pairs_and_leaves_an_unused_weight_alone() {
        let rows = [([0, 1], 3.0), ([1, 2], -2.0), ([0, 2], -3.0)].map(|(terms, target)| Row {
            terms,
            target,
            importance: 1.0,
        });
        let mut weights = [0.0, 0.0, 0.0, 7.0];
        refit(&mut weights, &rows, 1e-4, 10);
        assert_near(&weights, &[1.0, 2.0, -4.0, 7.0]);
    }

    #[test]
    fn stiffness_counts_as_that_many_rows_at_the_old_weight() {
        let mut weights = [2.0];
        refit(&mut weights, &[Row { terms: [0], target: 10.0, importance: 1.0 }], 3.0, 10);
        assert_near(&weights, &[4.0]);
    }
}
