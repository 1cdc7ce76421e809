//! Storing a search as JSON, with a format version and a checksum.

use std::fmt::Display;
#[cfg(feature = "files")]
use std::{path::Path, time::Duration};

use sbst_traits::Format;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::{Driven, Driver};
use crate::Error;

const FORMAT: Format = Format::new("moea-engine checkpoint", &[part_tally_from_optimizer]);
const UNREADABLE: &str = "it would not read back. JSON has no infinity or NaN, so keep them out of the \
                          algorithm's fields and each member's fitness, and use `f64::MAX`";
#[cfg(feature = "files")]
const MAX_FILE_BYTES: u64 = 16 << 30;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: &'a str,
    version: u32,
    /// Of `search` as it is written. Damage that still parses must not resume as another search.
    crc32: u32,
    #[serde(borrow)]
    search: &'a RawValue,
}

impl<O: Driven + Serialize + DeserializeOwned> Driver<O> {
    /// The whole state as JSON, from which [`from_checkpoint`](Self::from_checkpoint) goes on to
    /// the identical result. It holds the optimizer with its settings, but not the problem.
    ///
    /// A state that would not read back is an error now, and not when it is needed.
    pub fn to_checkpoint(&self) -> Result<String, Error> {
        let unwritable = |error| refusal("checkpoint", error);
        let search = serde_json::value::to_raw_value(self).map_err(unwritable)?;
        if let Err(error) = serde_json::from_str::<Self>(search.get()) {
            return Err(refusal("checkpoint", format_args!("{UNREADABLE} ({error})")));
        }
        let crc32 = crc32fast::hash(search.get().as_bytes());
        let (format, version) = (FORMAT.name(), FORMAT.version());
        serde_json::to_string(&Envelope { format, version, crc32, search: &search })
            .map_err(unwritable)
    }

    /// Writes a checkpoint file. A kill at any moment leaves the old file or the new one.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(sbst_io::write_atomically(path.as_ref(), self.to_checkpoint()?.as_bytes())?)
    }

    /// The search that [`to_checkpoint`](Self::to_checkpoint) stored.
    pub fn from_checkpoint(json: &str) -> Result<Self, Error> {
        Self::parse(json).map_err(|reason| refusal("checkpoint", reason))
    }

    /// The search that [`save`](Self::save) stored.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let json = sbst_io::open_bytes(&path, MAX_FILE_BYTES).and_then(std::io::read_to_string);
        json.map_err(Into::into)
            .and_then(|json| Self::parse(&json))
            .map_err(|reason| refusal(path.as_ref().display(), reason))
    }

    fn parse(json: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let envelope: Envelope = serde_json::from_str(json)
            .map_err(|error| format!("not a whole {} ({error})", FORMAT.name()))?;
        FORMAT.check_name(envelope.format)?;
        FORMAT.check_version(envelope.version)?;
        if envelope.crc32 != crc32fast::hash(envelope.search.get().as_bytes()) {
            return Err("damaged or edited since it was written; use an untouched copy".into());
        }
        let json = FORMAT.open(envelope.version, envelope.search.get())?;
        let another = |error| format!("written for another encoding or algorithm ({error})");
        Ok(Self::decode(&json).map_err(another)?)
    }

    fn decode(json: &str) -> serde_json::Result<Self> {
        let driver = serde_json::from_str(json)?;
        if let Some(stored) = encoding_in(json)
            && let Some(read) = encoding_in(&serde_json::to_string(&driver)?)
            && has_become_real(&stored, &read)
        {
            return Err(serde::de::Error::custom("it has integers, not real numbers"));
        }
        Ok(driver)
    }
}

/// Version 1 had the fields of the tally, the evolution and the algorithm side by side.
fn part_tally_from_optimizer(json: &str) -> Result<String, String> {
    let mut search: Map<String, Value> = serde_json::from_str(json).map_err(|e| e.to_string())?;
    let mut take = |keys: &[&str]| -> Map<String, Value> {
        keys.iter().filter_map(|&key| search.remove_entry(key)).collect()
    };
    let mut tally = take(&["evaluations", "failures", "ideal", "stagnation"]);
    let strategy = take(&["algorithm", "state"]);
    search.insert("strategy".into(), strategy.into());
    let search = Value::from(search);
    tally.insert("objectives".into(), search["objectives"].clone());
    tally.insert("is_within_generation".into(), (search["told"] != json!([])).into());
    Ok(json!({ "optimizer": search, "tally": tally }).to_string())
}

/// The optimizer's field `encoding`, if it has one.
fn encoding_in(driver: &str) -> Option<Value> {
    #[derive(Deserialize)]
    struct Encoded {
        encoding: Value,
    }
    #[derive(Deserialize)]
    struct Stored {
        optimizer: Encoded,
    }
    Some(serde_json::from_str::<Stored>(driver).ok()?.optimizer.encoding)
}

/// Whether an integer was read as a float, which serde allows.
fn has_become_real(stored: &Value, read: &Value) -> bool {
    match stored {
        Value::Number(number) => !number.is_f64() && read.is_f64(),
        Value::Array(items) => (0..items.len()).any(|at| has_become_real(&items[at], &read[at])),
        Value::Object(fields) => {
            fields.iter().any(|(key, field)| has_become_real(field, &read[key]))
        }
        _ => false,
    }
}

#[cfg(feature = "files")]
impl<'a, O: Driven + Serialize + DeserializeOwned> super::Runner<'a, O> {
    /// [`Driver::save`]s to `path` when the run starts, whenever `interval` has passed, and when it
    /// ends. To resume, [`Driver::load`] it and run with the same budget.
    pub fn checkpoint(self, path: impl AsRef<Path> + 'a, interval: Duration) -> Self {
        self.checkpoint_with(interval, move |search| search.save(&path))
    }
}

fn refusal(place: impl Display, reason: impl Display) -> Error {
    Error::Checkpoint { place: place.to_string(), reason: reason.to_string() }
}
