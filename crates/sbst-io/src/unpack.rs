//! The bytes of a file that may be gzipped, within limits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Real tables and reports pack to between a third and a fiftieth, and a bomb to a thousandth.
const MAX_RATIO: u64 = 200;
/// Up to here, any ratio is harmless.
const FREE_BYTES: u64 = 64 << 20;

/// Opens a file, and unpacks it if it is gzipped.
///
/// Reading fails after `limit` bytes, counted unpacked. It also fails once more than 64 MiB have
/// come from less than a 200th of that, so that a small file cannot fill the memory.
pub fn open_bytes(path: impl AsRef<Path>, limit: u64) -> io::Result<impl Read + Send + 'static> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len(), limit)?;
    let mut file = BufReader::new(Limited::new(file, limit));
    let source: Box<dyn Read + Send> = if file.fill_buf()?.starts_with(&GZIP_MAGIC) {
        Box::new(Gzip(Limited::new(MultiGzDecoder::new(file), limit)))
    } else {
        Box::new(file)
    };
    Ok(source)
}

pub(crate) fn check_size(bytes: u64, limit: u64) -> io::Result<()> {
    let limit = match limit {
        _ if bytes <= limit => return Ok(()),
        _ if limit.trailing_zeros() >= 30 => format!("{} GiB", limit >> 30),
        _ if limit.trailing_zeros() >= 20 => format!("{} MiB", limit >> 20),
        _ => format!("{limit} bytes"),
    };
    Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is over the limit of {limit}")))
}

pub(crate) fn check_ratio(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked <= FREE_BYTES.max(packed.saturating_mul(MAX_RATIO)) {
        return Ok(());
    }
    let problem = format!(
        "it unpacks to over the limit of {MAX_RATIO} times its size; if that is right, give it as \
         plain text"
    );
    Err(io::Error::new(ErrorKind::FileTooLarge, problem))
}

/// Fails at the limit, where `Take` would end in silence.
pub(crate) struct Limited<R> {
    source: R,
    limit: u64,
    count: u64,
}

impl<R> Limited<R> {
    pub fn new(source: R, limit: u64) -> Self {
        Self { source, limit, count: 0 }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.count += count as u64;
        check_size(self.count, self.limit).map(|()| count)
    }
}

struct Gzip(Limited<MultiGzDecoder<BufReader<Limited<File>>>>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => {
                io::Error::new(error.kind(), "the gzip data ends early; was it cut short?")
            }
            _ => error,
        })?;
        let packed = self.0.source.get_ref().get_ref().count;
        check_ratio(packed, self.0.count).map(|()| count)
    }
}
