//! A shortened text for the parser, whose offsets lead back to the file.

use crate::syntax::Span;

#[derive(Default)]
pub(super) struct Excerpt {
    pub text: Vec<u8>,
    /// For each byte its offset in the file, and one more for the end.
    origins: Vec<u32>,
}

impl Excerpt {
    /// The parser pays for every byte, and most are comments and indentation. So each run of white
    /// space becomes one byte, which is a line break if the run has one.
    pub fn squeezed(masked: &[u8]) -> Self {
        let (mut excerpt, mut at) = (Self::default(), 0);
        for run in masked.chunk_by(|a, b| a.is_ascii_whitespace() && b.is_ascii_whitespace()) {
            excerpt.push(if run.contains(&b'\n') { b'\n' } else { run[0] }, at);
            at += run.len() as u32;
        }
        excerpt.end(at);
        excerpt
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.origins.clear();
    }

    pub fn push(&mut self, byte: u8, origin: u32) {
        self.text.push(byte);
        self.origins.push(origin);
    }

    /// Adds bytes of which the first is at `origin`.
    pub fn extend(&mut self, bytes: &[u8], origin: u32) {
        bytes.iter().zip(origin..).for_each(|(&byte, origin)| self.push(byte, origin));
    }

    pub fn end(&mut self, origin: u32) {
        self.origins.push(origin);
    }

    /// Where a span of this text lies in the file.
    pub fn original(&self, span: Span) -> Span {
        let origin = |at: u32| self.origins[(at as usize).min(self.origins.len() - 1)];
        Span { start: origin(span.start), end: origin(span.end) }
    }
}
