//! A file as text: unpacked, decoded, and in memory.

use std::io::{Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::{ReadError, open_bytes};

/// The most that [`read_text`] takes into memory: 1 GiB.
pub const MAX_TEXT_BYTES: u64 = 1 << 30;

/// The detector asks where a text is from. With no answer, it reads `naïve` as Baltic.
const WESTERN: &[u8] = b"uk";

/// Reads a text file, gzipped or not, of up to [`MAX_TEXT_BYTES`].
///
/// UTF-16 with a byte-order mark and encodings such as Windows-1252 are converted. With the feature
/// `xlsx`, a workbook's one sheet comes as tab-separated text.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, ReadError> {
    read_up_to(path.as_ref(), MAX_TEXT_BYTES)
}

/// As [`read_text`], with a limit of your own as for [`open_bytes`], for a parser that takes a
/// reader.
pub fn open_text(
    path: impl AsRef<Path>,
    limit: u64,
) -> Result<impl Read + Send + 'static, ReadError> {
    read_up_to(path.as_ref(), limit).map(Cursor::new)
}

/// Reads one name a line, without the space around it. Empty lines are skipped.
pub fn read_list(path: impl AsRef<Path>) -> Result<Vec<String>, ReadError> {
    Ok(filled_lines(&read_text(path)?).map(str::to_owned).collect())
}

pub(crate) fn read_up_to(path: &Path, limit: u64) -> Result<String, ReadError> {
    to_text(read_bytes(path, limit)?, path, limit)
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let read = || {
        let (mut source, mut bytes) = (open_bytes(path, limit)?, Vec::new());
        bytes.try_reserve_exact(path.metadata()?.len() as usize)?;
        source.read_to_end(&mut bytes).map(|_| bytes)
    };
    read().map_err(|cause| ReadError::io(path, cause))
}

#[cfg_attr(not(feature = "xlsx"), expect(unused_variables))]
pub(crate) fn to_text(bytes: Vec<u8>, path: &Path, limit: u64) -> Result<String, ReadError> {
    // Some programs export text under a workbook's name.
    #[cfg(feature = "xlsx")]
    if crate::atomic::has_extension(path, &["xlsx", "xlsm"]) && bytes.starts_with(b"PK") {
        return crate::workbook::to_text(&bytes, limit).map_err(|cause| ReadError::io(path, cause));
    }
    match why_not_text(&bytes) {
        Some(problem) => Err(ReadError::invalid(path, problem)),
        None => Ok(decode(bytes)),
    }
}

fn decode(bytes: Vec<u8>) -> String {
    let mut text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(error.as_bytes(), true);
        let encoding = detector.guess(Some(WESTERN), Utf8Detection::Deny);
        encoding.decode(error.as_bytes()).0.into_owned()
    });
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

/// What the first bytes show a file to be, if that is not text.
fn why_not_text(bytes: &[u8]) -> Option<&'static str> {
    let start = &bytes[..bytes.len().min(64)];
    Some(match start {
        [b'P', b'K', 3, 4, ..] if cfg!(feature = "xlsx") => {
            "it is a zip archive; unpack it, or save a workbook as CSV or under the name .xlsx"
        }
        [b'P', b'K', 3, 4, ..] => {
            "it is a zip archive; unpack it, or for a workbook turn on sbst-io's feature `xlsx`"
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "it is an old or password-protected workbook; save it as CSV or as a plain .xlsx"
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0xfd, b'7', b'z', b'X', ..] | [b'7', b'z', 0xbc, ..] => {
            "it is packed with something other than gzip; unpack it"
        }
        _ if start.contains(&0) && Encoding::for_bom(start).is_none() => {
            "it is binary data or UTF-16 without a byte-order mark; save it as UTF-8"
        }
        _ => return None,
    })
}

/// The lines, whether they end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    lines(text).map(str::trim).filter(|line| !line.is_empty())
}

/// Counts LF, CRLF and lone CR.
pub(crate) fn line_breaks(text: &[u8]) -> u64 {
    let ends_line = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(ends_line).count() as u64
}
