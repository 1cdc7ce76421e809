//! A model as dimod's `BinaryQuadraticModel.to_serializable` writes it, in schema 3.0.0.

use sbst_traits::require;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value};

use crate::model::Labels;
use crate::{Error, Label, Model, Vartype};

#[derive(Serialize, Deserialize)]
enum Kind {
    // dimod writes the name of the subclass.
    #[serde(alias = "Float32BQM", alias = "Float64BQM", alias = "DictBQM")]
    BinaryQuadraticModel,
}

#[derive(Serialize, Deserialize)]
struct Version {
    bqm_schema: String,
}

#[derive(Serialize, Deserialize)]
struct Document {
    #[serde(rename = "type")]
    kind: Kind,
    version: Version,
    use_bytes: bool,
    #[serde(skip_deserializing)]
    index_type: &'static str,
    #[serde(skip_deserializing)]
    bias_type: &'static str,
    num_variables: usize,
    num_interactions: usize,
    variable_labels: Vec<Label>,
    variable_type: Vartype,
    offset: f64,
    #[serde(skip_deserializing)]
    info: Map<String, Value>,
    linear_biases: Vec<f64>,
    quadratic_biases: Vec<f64>,
    quadratic_head: Vec<usize>,
    quadratic_tail: Vec<usize>,
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (quadratic_head, quadratic_tail, quadratic_biases) = self.terms().collect();
        let document = Document {
            kind: Kind::BinaryQuadraticModel,
            version: Version { bqm_schema: "3.0.0".into() },
            use_bytes: false,
            index_type: "int32",
            bias_type: "float64",
            num_variables: self.variables(),
            num_interactions: self.couplers().len(),
            variable_labels: self.labels().collect(),
            variable_type: self.vartype(),
            offset: self.offset(),
            info: Map::new(),
            linear_biases: self.linear().to_vec(),
            quadratic_biases,
            quadratic_head,
            quadratic_tail,
        };
        document.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Document::deserialize(deserializer)?.into_model().map_err(de::Error::custom)
    }
}

impl Document {
    fn into_model(self) -> Result<Model, Error> {
        let schema = &self.version.bqm_schema;
        let is_known = schema.starts_with("3.") || schema.starts_with("2.");
        require(is_known, "bqm_schema", schema, "2 or 3")?;
        for (name, length, promised) in [
            ("linear_biases", self.linear_biases.len(), self.num_variables),
            ("quadratic_biases", self.quadratic_biases.len(), self.num_interactions),
            ("quadratic_head", self.quadratic_head.len(), self.num_interactions),
            ("quadratic_tail", self.quadratic_tail.len(), self.num_interactions),
        ] {
            require(length == promised, format_args!("the length of {name}"), length, promised)?;
        }
        let pairs = self.quadratic_head.into_iter().zip(self.quadratic_tail);
        let couplers = pairs.zip(self.quadratic_biases).map(|((i, j), weight)| (i, j, weight));
        let labels = Labels::new(self.variable_labels)?;
        Model::labelled(self.variable_type, labels, self.linear_biases, couplers, self.offset)
    }
}
