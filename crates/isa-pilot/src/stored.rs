//! How the input passes through `serde`. What comes back is checked as new data is.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::{Columns, Dataset, Error, Result};

/// JSON has no NaN, so a missing value is `None`.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredColumns {
    names: Vec<String>,
    values: Array2<Option<f64>>,
}

impl From<Columns> for StoredColumns {
    fn from(columns: Columns) -> Self {
        let values = columns.values().mapv(|value| Some(value).filter(|value| !value.is_nan()));
        Self { names: columns.names().to_vec(), values }
    }
}

impl TryFrom<StoredColumns> for Columns {
    type Error = Error;

    fn try_from(stored: StoredColumns) -> Result<Self> {
        Self::new(stored.names, stored.values.mapv(|value| value.unwrap_or(f64::NAN)))
    }
}

#[derive(Deserialize)]
pub(crate) struct StoredDataset {
    instances: Vec<String>,
    sources: Vec<String>,
    features: Columns,
    performance: Columns,
    notes: Vec<String>,
}

impl TryFrom<StoredDataset> for Dataset {
    type Error = Error;

    fn try_from(stored: StoredDataset) -> Result<Self> {
        let data = Self::new(stored.instances, stored.features, stored.performance)?;
        let data = Self { notes: stored.notes, ..data };
        if stored.sources.is_empty() { Ok(data) } else { data.with_sources(stored.sources) }
    }
}
