use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;

use crate::decode::Decoder;
use crate::unpack::Limited;
use crate::{ReadError, open_bytes};

/// The most that [`read_text`] takes into memory: 1 GiB.
pub const MAX_TEXT_BYTES: u64 = 1 << 30;

pub(crate) const NOT_UTF8: &str = "this is not text, or it mixes encodings; save the file as UTF-8";

pub(crate) type Source = Box<dyn Read + Send>;

/// Opens a text file, gzipped or not, as a stream of UTF-8 without a byte-order mark.
///
/// UTF-16 with a byte-order mark and encodings such as Windows-1252 are converted. Bytes that are
/// not text come through as they are. With the feature `xlsx`, a workbook's one sheet comes as
/// tab-separated text. Reading fails past `limit` bytes, as for [`open_bytes`].
pub fn open_text(
    path: impl AsRef<Path>,
    limit: u64,
) -> Result<impl Read + Send + 'static, ReadError> {
    let path = path.as_ref();
    open(path, limit).map_err(|cause| ReadError::io(path, cause))
}

/// Reads all of a text file, as [`open_text`] does, up to [`MAX_TEXT_BYTES`].
pub fn read_text(path: impl AsRef<Path>) -> Result<String, ReadError> {
    read_all(Box::new(open_text(&path, MAX_TEXT_BYTES)?), path.as_ref())
}

pub(crate) fn read_all(source: Source, path: &Path) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    Limited::new(source, MAX_TEXT_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|cause| ReadError::io(path, cause))?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        ReadError::line(path, line_breaks(valid) + 1, NOT_UTF8)
    })
}

/// Reads one name a line, without the space around it. Empty lines are skipped.
pub fn read_list(path: impl AsRef<Path>) -> Result<Vec<String>, ReadError> {
    Ok(filled_lines(&read_text(path)?).map(str::to_owned).collect())
}

pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r')).map(str::trim).filter(|line| !line.is_empty())
}

/// Counts LF, CRLF and lone CR.
pub(crate) fn line_breaks(text: &[u8]) -> u64 {
    let ends_line = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(ends_line).count() as u64
}

/// Fails if the file is a workbook or an archive, as its first bytes tell.
fn decoded(mut source: Source) -> io::Result<Source> {
    let mut start = Vec::new();
    source.by_ref().take(4).read_to_end(&mut start)?;
    let problem = match &start[..] {
        b"PK\x03\x04" if cfg!(feature = "xlsx") => {
            "it is a zip archive; unpack it, or save a workbook as CSV or under the name .xlsx"
        }
        b"PK\x03\x04" => {
            "it is a zip archive; unpack it, or for a workbook turn on sbst-io's feature `xlsx`"
        }
        b"\xd0\xcf\x11\xe0" => {
            "it is an old or password-protected workbook; save it as CSV or as a plain .xlsx"
        }
        b"\x28\xb5\x2f\xfd" | b"\xfd7zX" | b"7z\xbc\xaf" => {
            "it is packed with something other than gzip; unpack it"
        }
        _ => return Ok(Box::new(Decoder::new(Box::new(Cursor::new(start).chain(source))))),
    };
    Err(io::Error::new(ErrorKind::InvalidData, problem))
}

fn open(path: &Path, limit: u64) -> io::Result<Source> {
    #[cfg(feature = "xlsx")]
    if crate::atomic::has_extension(path, &["xlsx", "xlsm"]) {
        let mut bytes = Vec::new();
        open_bytes(path, limit.min(crate::workbook::MAX_BYTES))?.read_to_end(&mut bytes)?;
        // Some programs export text under that name.
        if bytes.starts_with(b"PK") {
            return Ok(Box::new(Cursor::new(crate::workbook::to_text(&bytes, limit)?)));
        }
        return decoded(Box::new(Cursor::new(bytes)));
    }
    decoded(Box::new(open_bytes(path, limit)?))
}
