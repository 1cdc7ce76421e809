//! `lib/modules`, the file that holds the classes of a JDK from 9 on.
//!
//! It starts with an index: a header, two tables of one length, locations and strings. The tables
//! are a perfect hash from a name to its *location*, a list of numbers that tell the parts of the
//! name and where the content lies after the index. OpenJDK's `jdk.internal.jimage` defines it.
//!
//! The crate `jimage-rs` reads it too, but every user would have to compile `clap` and `snafu` for it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Mutex;

use flate2::read::ZlibDecoder;

use super::lock;

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_BYTES: usize = 28;
/// What stands before content that `jlink --compress` has zipped.
const ZIP_HEADER_BYTES: usize = 29;
/// The factor of the hash function, and its first seed.
const PRIME: u32 = 0x0100_0193;

pub(super) struct Image {
    file: Mutex<File>,
    /// Without the header.
    index: Vec<u8>,
    table_length: usize,
    /// Where the strings start in `index`.
    strings: usize,
}

impl Image {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let header = read_exactly(&mut file, HEADER_BYTES)?;
        let [magic, version, _flags, _count, table_length, location_bytes, string_bytes] =
            std::array::from_fn(|field| word(&header, field).unwrap_or_default() as usize);
        if magic != MAGIC as usize || version >> 16 != 1 {
            return Err(io::Error::other("it is no image of version 1"));
        }
        let strings = 8 * table_length + location_bytes;
        let index = read_exactly(&mut file, strings + string_bytes)?;
        Ok(Self { file: Mutex::new(file), index, table_length, strings })
    }

    /// The content of a file such as `java/lang/Object.class`.
    pub fn read(&self, module: &str, file: &str) -> Option<Vec<u8>> {
        let [_, owner, folder, stem, ending, offset, zipped_bytes, bytes] =
            self.location(&["/", module, "/", file].concat())?;
        // A name that is not there leads to the location of another.
        let (path, name) = file.rsplit_once('/').unwrap_or(("", file));
        let (base, extension) = name.rsplit_once('.')?;
        let parts = [(owner, module), (folder, path), (stem, base), (ending, extension)];
        if parts.iter().any(|&(start, part)| self.string(start) != Some(part.as_bytes())) {
            return None;
        }
        let mut image = lock(&self.file);
        let start = offset.checked_add(HEADER_BYTES + self.index.len())?;
        image.seek(SeekFrom::Start(start as u64)).ok()?;
        if zipped_bytes == 0 {
            return read_exactly(&mut *image, bytes).ok();
        }
        let zipped = read_exactly(&mut *image, zipped_bytes).ok()?;
        read_exactly(&mut ZlibDecoder::new(zipped.get(ZIP_HEADER_BYTES..)?), bytes).ok()
    }

    /// The numbers of a location by their kind. One that is left out is 0.
    fn location(&self, name: &str) -> Option<[usize; 8]> {
        let slot = |seed: u32| {
            let hash = name.bytes().fold(seed, |hash, byte| hash.wrapping_mul(PRIME) ^ byte as u32);
            ((hash & 0x7FFF_FFFF) as usize).checked_rem(self.table_length)
        };
        // The first table gives the slot in the second, or a seed that sets colliding names apart.
        let slot = match word(&self.index, slot(PRIME)?)? as i32 {
            0 => return None,
            seed @ 1.. => slot(seed as u32)?,
            negated => (-1 - negated) as usize,
        };
        let start = 8 * self.table_length + word(&self.index, self.table_length + slot)? as usize;
        let (mut rest, mut numbers) = (self.index.get(start..)?, [0; 8]);
        // Each number follows a byte with five bits of kind and three of length. Kind 0 is the end.
        while let [tag @ 8..=255, after @ ..] = rest {
            let (digits, after) = after.split_at_checked(usize::from(tag & 7) + 1)?;
            if let Some(number) = numbers.get_mut(usize::from(tag >> 3)) {
                *number = digits.iter().fold(0, |number, &digit| number << 8 | usize::from(digit));
            }
            rest = after;
        }
        Some(numbers)
    }

    fn string(&self, start: usize) -> Option<&[u8]> {
        self.index.get(self.strings.checked_add(start)?..)?.split(|&byte| byte == 0).next()
    }
}

fn word(bytes: &[u8], position: usize) -> Option<u32> {
    bytes.as_chunks().0.get(position).copied().map(u32::from_ne_bytes)
}

/// Room is not made for any `count`, because a damaged file may claim gigabytes.
fn read_exactly(from: &mut dyn Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count.min(4 << 20));
    from.take(count as u64).read_to_end(&mut bytes)?;
    if bytes.len() == count { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
