//! Samples as dimod's `SampleSet.to_serializable` writes them, in schema 3.2.0.

use sbst_traits::{StopReason, require};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::model::Labels;
use crate::{Error, Improvement, Label, Sample, SampleSet, Vartype};

#[derive(Serialize, Deserialize)]
enum Kind {
    SampleSet,
}

#[derive(Serialize, Deserialize)]
struct Version {
    sampleset_schema: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "array")]
struct Array<T> {
    data: Vec<T>,
    data_type: String,
    shape: Vec<usize>,
    use_bytes: bool,
}

impl<T> Array<T> {
    fn new(data_type: &str, data: Vec<T>, width: Option<usize>) -> Self {
        let shape = [data.len()].into_iter().chain(width).collect();
        Self { data, data_type: data_type.into(), shape, use_bytes: false }
    }
}

#[derive(Serialize, Deserialize)]
struct Vectors {
    energy: Array<f64>,
    num_occurrences: Array<u64>,
}

#[derive(Default, Serialize, Deserialize)]
struct Info {
    qubo_anneal: Option<Run>,
}

#[derive(Serialize, Deserialize)]
struct Run {
    reads: u64,
    best_hits: u64,
    stop: StopReason,
    /// dimod would turn a boolean into a number.
    optimal: u8,
    improvements: Vec<Improvement>,
}

#[derive(Serialize, Deserialize)]
struct Document {
    #[serde(rename = "type")]
    kind: Kind,
    version: Version,
    num_variables: usize,
    num_rows: usize,
    /// Packed, a row has 32 values to a number, the first in its lowest bit.
    sample_data: Array<Vec<i64>>,
    sample_type: String,
    sample_packed: Option<bool>,
    vectors: Vectors,
    variable_labels: Vec<Label>,
    variable_type: Vartype,
    #[serde(default)]
    info: Info,
}

impl Serialize for SampleSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let word =
            |values: &[i8]| values.iter().rev().fold(0, |word, &v| word << 1 | i64::from(v == 1));
        let rows = self.samples.iter().map(|sample| sample.values.chunks(32).map(word).collect());
        let (energies, counts) = self.samples.iter().map(|s| (s.energy, s.occurrences)).collect();
        let &Self { reads, best_hits, stop, optimal, .. } = self;
        let (optimal, improvements) = (optimal.into(), self.improvements.clone());
        let document = Document {
            kind: Kind::SampleSet,
            version: Version { sampleset_schema: "3.2.0".into() },
            num_variables: self.labels.len(),
            num_rows: self.samples.len(),
            sample_data: Array::new("uint32", rows.collect(), Some(self.labels.len().div_ceil(32))),
            sample_type: "int8".into(),
            sample_packed: Some(true),
            vectors: Vectors {
                energy: Array::new("float64", energies, None),
                num_occurrences: Array::new("int64", counts, None),
            },
            variable_labels: self.labels().collect(),
            variable_type: self.vartype,
            info: Info { qubo_anneal: Some(Run { reads, best_hits, stop, optimal, improvements }) },
        };
        document.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SampleSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Document::deserialize(deserializer)?.into_samples().map_err(de::Error::custom)
    }
}

impl Document {
    fn into_samples(self) -> Result<SampleSet, Error> {
        let schema = &self.version.sampleset_schema;
        require(schema.starts_with("3."), "sampleset_schema", schema, "3")?;
        let Vectors { energy, num_occurrences } = &self.vectors;
        for (name, length, promised) in [
            ("variable_labels", self.variable_labels.len(), self.num_variables),
            ("sample_data", self.sample_data.data.len(), self.num_rows),
            ("energy", energy.data.len(), self.num_rows),
            ("num_occurrences", num_occurrences.data.len(), self.num_rows),
        ] {
            require(length == promised, format_args!("the length of {name}"), length, promised)?;
        }
        let mut set =
            SampleSet::empty(self.variable_type, Labels::new(self.variable_labels.clone())?);
        for (row, (&energy, &occurrences)) in
            self.sample_data.data.iter().zip(energy.data.iter().zip(&num_occurrences.data))
        {
            set.add(Sample { values: self.values(row)?, energy, occurrences });
        }
        if let Some(Run { reads, best_hits, stop, optimal, improvements }) = self.info.qubo_anneal {
            set = SampleSet { reads, best_hits, stop, optimal: optimal == 1, improvements, ..set };
        }
        if self.num_variables == 0 && self.num_rows == 0 {
            // dimod's samplers give no row for a model without variables.
            set.add(Sample { values: Vec::new(), energy: 0.0, occurrences: 0 });
        }
        set.finished(usize::MAX)
    }

    fn values(&self, row: &[i64]) -> Result<Vec<i8>, Error> {
        let values: Vec<_> = if self.sample_packed.unwrap_or(true) {
            let bits = row.iter().flat_map(|word| (0..32).map(move |bit| word >> bit & 1 == 1));
            bits.take(self.num_variables).map(|bit| self.variable_type.value(bit)).collect()
        } else {
            row.iter().map(|&value| value.clamp(i8::MIN.into(), i8::MAX.into()) as i8).collect()
        };
        self.variable_type.check(&values, self.num_variables)?;
        Ok(values)
    }
}
