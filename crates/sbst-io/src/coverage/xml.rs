//! The walk through a report in XML.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::ReadError;
use crate::text::line_breaks;

/// Collects what the tags of one report say.
pub(super) trait Tags {
    fn open(&mut self, tag: &BytesStart<'_>) -> Result<(), String>;
    fn close(&mut self, tag: &str);
    fn is_ended(&self) -> bool;
}

pub(super) fn walk(text: &str, path: &Path, report: &mut impl Tags) -> Result<(), ReadError> {
    let mut reader = Reader::from_str(text);
    read(&mut reader, report).map_err(|problem| {
        let read = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
        ReadError::line(path, line_breaks(read) + 1, problem)
    })
}

fn read(reader: &mut Reader<&[u8]>, report: &mut impl Tags) -> Result<(), String> {
    loop {
        match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(_) | Event::Empty(_) if report.is_ended() => {
                return Err("more follows the end of the report; give each its own file".into());
            }
            Event::Start(tag) => report.open(&tag)?,
            Event::Empty(tag) => report.open(&tag).map(|()| report.close(tag.name().0))?,
            Event::End(tag) => report.close(tag.name().0),
            Event::Eof if report.is_ended() => return Ok(()),
            Event::Eof => return Err("the report ends early; was it cut short?".into()),
            _ => {}
        }
    }
}
