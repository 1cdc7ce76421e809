//! Bytes to UTF-8, as a stream. `chardetng` names the encoding, and `encoding_rs` converts it.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::text::Source;

/// The detector sees this much, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 4 << 10;
/// The detector takes a country's domain as a hint. Without one, it may read a lone `µs` or `°C` of
/// Windows-1252 as another script.
const WESTERN: &[u8] = b"uk";

/// ASCII is the same in every encoding, so the choice waits for the first other byte.
pub(crate) struct Decoder {
    source: Source,
    is_chosen: bool,
}

impl Decoder {
    pub fn new(source: Source) -> Self {
        Self { source, is_chosen: false }
    }

    fn choose(&mut self, mut start: Vec<u8>) -> io::Result<()> {
        let mut rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
        rest.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut start)?;
        let wanted = Encoding::ascii_valid_up_to(&start) + SAMPLE_BYTES;
        let sample = &start[..wanted.min(start.len())];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, sample.len() < wanted);
        let guess = detector.guess(Some(WESTERN), Utf8Detection::Allow);
        // Damaged UTF-8 and binary data come through unchanged, for the reader to refuse.
        let legacy = Some(guess).filter(|&guess| guess != UTF_8 && !sample.contains(&0));
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(legacy).bom_override(true).strip_bom(true).utf8_passthru(true);
        self.source = Box::new(builder.build(Cursor::new(start).chain(rest)));
        self.is_chosen = true;
        Ok(())
    }
}

impl Read for Decoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if self.is_chosen || buffer[..count].is_ascii() {
            return Ok(count);
        }
        self.choose(buffer[..count].to_vec())?;
        self.source.read(buffer)
    }
}
