//! Square matrices, kept by column so that a product with a vector vectorizes.

pub(super) type Vector = smallvec::SmallVec<[f64; 32]>;

#[derive(Default)]
pub(super) struct Matrix(Vec<f64>);

impl Matrix {
    pub fn of_columns(columns: Vec<f64>) -> Self {
        Self(columns)
    }

    pub fn times(&self, vector: &[f64]) -> Vector {
        let mut product = Vector::from_elem(0.0, vector.len());
        for (column, x) in self.0.chunks_exact(vector.len()).zip(vector) {
            product.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * x);
        }
        product
    }

    /// The map that applies `first`, and then this one.
    pub fn after(&self, first: &Self) -> Self {
        Self(first.0.chunks(first.0.len().isqrt()).flat_map(|column| self.times(column)).collect())
    }

    /// The map that applies this one, and then multiplies each coordinate by its factor.
    pub fn stretched(mut self, factors: &[f64]) -> Self {
        self.0.iter_mut().zip(factors.iter().cycle()).for_each(|(entry, factor)| *entry *= factor);
        self
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
