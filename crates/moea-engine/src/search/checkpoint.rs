//! Storing a search as JSON, with a format version and a checksum.

use std::fmt::Display;
#[cfg(feature = "files")]
use std::{path::Path, time::Duration};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Search;
use crate::{Encoding, Error};

const FORMAT: &str = "moea-engine checkpoint";
const VERSION: u32 = 1;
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

impl<E: Encoding<Solution: Serialize> + Serialize> Search<E> {
    /// The whole state as JSON, from which [`from_checkpoint`](Self::from_checkpoint) goes on to
    /// the identical result. It holds the encoding and the settings, but not the problem.
    pub fn to_checkpoint(&self) -> Result<String, Error> {
        let write = || {
            let search = serde_json::value::to_raw_value(self)?;
            let crc32 = crc32fast::hash(search.get().as_bytes());
            serde_json::to_string(&Envelope {
                format: FORMAT,
                version: VERSION,
                crc32,
                search: &search,
            })
        };
        write().map_err(|error| refusal("checkpoint", error))
    }

    /// Writes a checkpoint file. A kill at any moment leaves the old file or the new one.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(sbst_io::write_atomically(path.as_ref(), self.to_checkpoint()?.as_bytes())?)
    }
}

impl<E: Encoding<Solution: DeserializeOwned> + DeserializeOwned + Serialize> Search<E> {
    /// The search that [`to_checkpoint`](Self::to_checkpoint) stored.
    pub fn from_checkpoint(json: &str) -> Result<Self, Error> {
        Self::parse(json).map_err(|reason| refusal("checkpoint", reason))
    }

    /// The search that [`save`](Self::save) stored.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let json = sbst_io::open_bytes(&path, MAX_FILE_BYTES).and_then(std::io::read_to_string);
        json.map_err(|error| error.to_string())
            .and_then(|json| Self::parse(&json))
            .map_err(|reason| refusal(path.as_ref().display(), reason))
    }

    fn parse(json: &str) -> Result<Self, String> {
        let envelope: Envelope = serde_json::from_str(json)
            .map_err(|error| format!("not a whole {FORMAT} ({error})"))?;
        if envelope.format != FORMAT {
            Err(format!("not a {FORMAT}, but {:?}", envelope.format))
        } else if envelope.version != VERSION {
            Err(format!(
                "format version {} needs a newer moea-engine; this one reads {VERSION}",
                envelope.version
            ))
        } else if envelope.crc32 != crc32fast::hash(envelope.search.get().as_bytes()) {
            Err("damaged or edited since it was written; use an untouched copy".to_owned())
        } else {
            Self::decode(envelope.search.get())
                .map_err(|error| format!("written for another encoding ({error})"))
        }
    }

    fn decode(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Stored {
            encoding: Value,
        }
        let (search, stored): (Self, Stored) =
            (serde_json::from_str(json)?, serde_json::from_str(json)?);
        if has_become_real(&stored.encoding, &serde_json::to_value(&search.encoding)?) {
            return Err(serde::de::Error::custom("it has integers, not real numbers"));
        }
        Ok(search)
    }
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
impl<'a, E: Encoding<Solution: Serialize> + Serialize> super::Runner<'a, E> {
    /// [`Search::save`]s to `path` when the run starts, whenever `interval` has passed, and when it
    /// ends. To resume, [`Search::load`] it and run with the same budget.
    pub fn checkpoint(self, path: impl AsRef<Path> + 'a, interval: Duration) -> Self {
        self.checkpoint_with(interval, move |search| search.save(&path))
    }
}

fn refusal(place: impl Display, reason: impl Display) -> Error {
    Error::Checkpoint { place: place.to_string(), reason: reason.to_string() }
}
