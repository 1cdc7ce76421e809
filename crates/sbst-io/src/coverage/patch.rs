//! Unified diffs, as `git diff` and `diff -u` write them.
//!
//! The `diffy` crate is not used: it passes over a merged file, a submodule and `Only in` in silence,
//! and a changed file that nobody hears of selects no test.

use std::collections::BTreeMap;
use std::path::Path;

use super::source::{Span, WHOLE_FILE};
use crate::ReadError;

/// One of the two versions that a diff compares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Side {
    /// Before the change.
    #[default]
    Old,
    /// After it.
    New,
}

/// The lines that a diff edits.
///
/// ```
/// # use sbst_io::{Patch, Side};
/// let patch = Patch::parse("--- a/f.py\n+++ b/f.py\n@@ -7 +7,2 @@\n-x\n+y\n+z\n", "my.diff")?;
/// let edit = &patch.edits(Side::New)[0];
/// assert_eq!((&*edit.path, &edit.lines[..]), ("f.py", &[7..=8][..]));
/// # Ok::<(), sbst_io::ReadError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Patch([Vec<Edit>; 2], [BTreeMap<String, BTreeMap<u32, String>>; 2]);

/// The edits to one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// The file, without git's `a/` or `b/`.
    pub path: String,
    /// The edited lines, ascending. Where only the other side has lines, the two around the gap.
    /// All lines of a file that is binary, merged, or renamed without an edit.
    pub lines: Vec<Span>,
}

impl Patch {
    /// Reads a diff. Errors call it `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>) -> Result<Self, ReadError> {
        let refuse = |line, problem| ReadError::line(name.as_ref(), line, problem);
        let mut patch = Self::default();
        let mut lines = (1..).zip(text.lines()).peekable();
        // Whether the latest file has only had its `diff --git` line.
        let mut is_announced = false;
        while let Some((number, line)) = lines.next() {
            if line.starts_with("\x1b[") {
                return Err(refuse(number, "the diff has colours; make it with --no-color"));
            } else if let Some(paths) = line.strip_prefix("diff --git ") {
                patch.begin(split_paths(paths));
                is_announced = true;
            } else if let Some(old) = line.strip_prefix("--- ")
                && let Some((_, new)) = lines.next_if(|(_, next)| next.starts_with("+++ "))
            {
                if std::mem::take(&mut is_announced) {
                    patch.0.iter_mut().for_each(|edits| drop(edits.pop()));
                }
                patch.begin([old, &new[4..]]);
            } else if let Some(header) = line.strip_prefix("@@ ") {
                let body = lines.by_ref().map(|(_, line)| line);
                patch.add_hunk(header, body).ok_or_else(|| {
                    refuse(number, "this hunk has no file, or not the lines that its header counts")
                })?;
            } else if is_announced && line.starts_with("Binary files ") {
                // Git has named this file already.
            } else if let Some(paths) = told_in_words(line) {
                patch.begin([&paths[0], &paths[1]]);
                is_announced = false;
            }
        }
        patch.0.iter_mut().flatten().for_each(Edit::finish);
        Ok(patch)
    }

    /// The files, with paths and line numbers as on this side. An added or deleted file is on both.
    pub fn edits(&self, side: Side) -> &[Edit] {
        &self.0[side as usize]
    }

    /// The lines of a file that the diff shows on this side, edited or not, with their numbers.
    pub fn shown(&self, side: Side, path: &str) -> impl Iterator<Item = (u32, &str)> {
        self.1[side as usize].get(path).into_iter().flatten().map(|(&line, text)| (line, &**text))
    }

    /// Whether the text has any line that only a diff has.
    pub fn is_diff(text: &str) -> bool {
        text.lines().any(|line| {
            line.starts_with("+++ ")
                || line.contains("diff --git ")
                || told_in_words(line).is_some()
        })
    }

    /// A path as git or `diff` prints it, without the quotes and escapes of C, or a date after a tab.
    pub fn unquote(path: &str) -> String {
        let path = path.split('\t').next().unwrap_or(path).trim_end();
        let Some(quoted) = path.strip_prefix('"').and_then(|path| path.strip_suffix('"')) else {
            return path.to_owned();
        };
        let (mut bytes, mut unquoted) = (quoted.bytes(), Vec::new());
        while let Some(byte) = bytes.next() {
            unquoted.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
                Some(first @ b'0'..=b'3') => {
                    bytes.by_ref().take(2).fold(first & 7, |value, digit| value * 8 + (digit & 7))
                }
                Some(b't') => b'\t',
                Some(b'n') => b'\n',
                escaped => escaped.unwrap_or(byte),
            });
        }
        String::from_utf8_lossy(&unquoted).into_owned()
    }

    fn begin(&mut self, paths: [&str; 2]) {
        let [old, new] = paths.map(Self::unquote);
        let is_prefixed = |path: &str| path.find('/') == Some(1) || path == "/dev/null";
        let strip = if is_prefixed(&old) && is_prefixed(&new) && old != new { 2 } else { 0 };
        for (edits, [own, other]) in self.0.iter_mut().zip([[&old, &new], [&new, &old]]) {
            let (path, lines) =
                if own == "/dev/null" { (other, vec![WHOLE_FILE]) } else { (own, Vec::new()) };
            edits.push(Edit { path: path[strip..].to_owned(), lines });
        }
    }

    fn add_hunk<'a>(
        &mut self,
        header: &str,
        mut body: impl Iterator<Item = &'a str>,
    ) -> Option<()> {
        let mut ranges = header.split(' ').map(|range| {
            let range = range.get(1..)?;
            let (start, count) = range.split_once(',').unwrap_or((range, "1"));
            let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
            // An empty range names the line before it.
            let start = start.checked_add((count == 0).into())?;
            Some(start..start.checked_add(count)?)
        });
        let mut left = [ranges.next()??, ranges.next()??];
        let mut run_start = left.each_ref().map(|lines| lines.start);
        loop {
            let is_done = left.iter().all(|lines| lines.is_empty());
            let line = if is_done { "" } else { body.next()? };
            for (side, mark) in ['-', '+'].into_iter().enumerate() {
                if let Some(text) = line.strip_prefix([' ', mark]) {
                    let shown = self.1[side].entry(self.0[side].last()?.path.clone()).or_default();
                    shown.insert(left[side].start, text.to_owned());
                }
            }
            match line.bytes().next() {
                Some(b'-') => drop(left[0].next()?),
                Some(b'+') => drop(left[1].next()?),
                Some(b'\\') => {}
                // Editors strip the space from an empty line of context.
                Some(b' ') | None => {
                    self.add_run(run_start, left.each_ref().map(|lines| lines.start))?;
                    if is_done {
                        return Some(());
                    }
                    run_start = [left[0].next()? + 1, left[1].next()? + 1];
                }
                Some(_) => return None,
            }
        }
    }

    /// Notes the removed and the added lines between two of context.
    fn add_run(&mut self, starts: [u32; 2], ends: [u32; 2]) -> Option<()> {
        if starts == ends {
            return Some(());
        }
        for side in 0..2 {
            let (start, end) = (starts[side], ends[side]);
            let lines = if start < end { start..=end - 1 } else { start.saturating_sub(1)..=start };
            self.0[side].last_mut()?.lines.push(lines);
        }
        Some(())
    }
}

impl Edit {
    fn finish(&mut self) {
        if self.lines.is_empty() || self.lines[0] == WHOLE_FILE {
            self.lines = vec![WHOLE_FILE];
        }
        self.lines.sort_unstable_by_key(|lines| (*lines.start(), *lines.end()));
    }
}

/// The two paths of a `diff --git` line, in which spaces are not quoted.
fn split_paths(paths: &str) -> [&str; 2] {
    let middle = Some(paths.len() / 2).filter(|&at| paths.as_bytes().get(at) == Some(&b' '));
    let at = paths.find(" \"").or_else(|| paths.find(" b/")).or(middle);
    at.map_or([paths; 2], |at| [&paths[..at], &paths[at + 1..]])
}

/// The old and new path of a change that `diff -r` or git reports in a sentence, without any hunk.
fn told_in_words(line: &str) -> Option<[String; 2]> {
    let both = |path: String| Some([path.clone(), path]);
    if let Some(rest) = line.strip_prefix("Only in ") {
        let (folder, name) = rest.split_once(": ")?;
        both(format!("{folder}/{name}"))
    } else if let Some(rest) = line.strip_prefix("Submodule ") {
        let is_state = |word: &&str| word.contains("..") || *word == "contains";
        let state = rest.split(' ').skip(1).find(is_state)?;
        both(rest.split_once(&format!(" {state}"))?.0.to_owned())
    } else {
        let rest = line.strip_prefix("Binary files ").or_else(|| line.strip_prefix("Files "))?;
        let (old, new) = rest.strip_suffix(" differ")?.split_once(" and ")?;
        Some([old.to_owned(), new.to_owned()])
    }
}
