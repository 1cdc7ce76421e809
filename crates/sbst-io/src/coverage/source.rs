//! What a report says of one source file, and the units that this makes.

use std::ops::RangeInclusive;

/// Lines of a file, counted from 1.
pub(super) type Span = RangeInclusive<u32>;

pub(super) const WHOLE_FILE: Span = 0..=u32::MAX;

/// What counts as one unit of code in a JaCoCo or LCOV report.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Granularity {
    /// `pkg.Class.method(I)V` or `path:function`. The code outside any function is `path`. A change
    /// to a constant or a type, which has no code of its own, counts only for its neighbours.
    #[default]
    Method,
    /// `path:12`.
    Line,
    /// `path`.
    File,
}

#[derive(Default)]
pub(super) struct Source {
    pub path: String,
    /// The part of the project that it is in, if the report says.
    pub module: String,
    pub methods: Vec<Function>,
    /// The lines that have code, and whether it ran.
    pub lines: Vec<(u32, bool)>,
}

#[derive(Default)]
pub(super) struct Function {
    pub name: String,
    pub first: Option<u32>,
    pub last: Option<u32>,
    /// Whether it lies within another method, as a lambda does.
    pub is_nested: bool,
    /// For a constructor, which also runs initializers from all over its class: its lines of code.
    pub scattered_lines: usize,
    pub has_run: bool,
}

impl Source {
    /// The units that ran, each with its lines.
    ///
    /// Lines without code, such as a signature, count for the unit above and the one below.
    pub fn covered_units(mut self, granularity: Granularity) -> Vec<(String, Vec<Span>)> {
        if !self.lines.iter().any(|line| line.1) && !self.methods.iter().any(|m| m.has_run) {
            return Vec::new();
        }
        self.sort_lines();
        match granularity {
            Granularity::Method => self.covered_methods(),
            Granularity::Line if !self.lines.is_empty() => (self.lines.iter())
                .filter(|(_, has_run)| *has_run)
                .map(|&(line, _)| (format!("{}:{line}", self.path), vec![self.around(line)]))
                .collect(),
            _ => vec![(self.path, vec![WHOLE_FILE])],
        }
    }

    /// The lines without code at both ends of the file, and above each method.
    pub fn declarations(&mut self) -> Vec<Span> {
        self.sort_lines();
        let Some((first, last)) = self.lines.first().zip(self.lines.last()) else {
            return vec![WHOLE_FILE];
        };
        let outer = self.methods.iter().filter(|method| !method.is_nested);
        let starts = outer.filter_map(|method| method.first).chain([first.0]);
        let above = starts.map(|line| *self.around(line).start()..=line.saturating_sub(1));
        above.chain([last.0.saturating_add(1)..=u32::MAX]).filter(|gap| !gap.is_empty()).collect()
    }

    fn sort_lines(&mut self) {
        self.lines.sort_unstable_by_key(|&(line, has_run)| (line, !has_run));
        self.lines.dedup_by_key(|line| line.0);
    }

    fn covered_methods(&self) -> Vec<(String, Vec<Span>)> {
        let outer = self.methods.iter().filter(|method| !method.is_nested);
        let mut starts: Vec<_> = outer.filter_map(|method| method.first).collect();
        starts.sort_unstable();
        let mut is_in_method = vec![false; self.lines.len()];
        let mut units = Vec::new();
        for method in &self.methods {
            let span = self.span_of(method, &starts);
            is_in_method[self.indices(&span)].fill(true);
            if method.has_run {
                units.push((method.name.clone(), vec![span]));
            }
        }
        let outside =
            || self.lines.iter().zip(&is_in_method).filter(|(_, is_in)| !**is_in).map(|(l, _)| l);
        if outside().any(|&(_, has_run)| has_run) {
            units
                .push((self.path.clone(), outside().map(|&(line, _)| self.around(line)).collect()));
        }
        units
    }

    /// A method without a stated end reaches to the next one.
    fn span_of(&self, method: &Function, starts: &[u32]) -> Span {
        let Some(first) = method.first else { return WHOLE_FILE };
        let next = starts.get(starts.partition_point(|&start| start <= first));
        let last = match method.last {
            Some(last) => *self.around(last.max(first)).end(),
            None => next.map_or(u32::MAX, |next| next - 1),
        };
        let span = *self.around(first).start()..=last;
        if self.indices(&span).len() < method.scattered_lines { WHOLE_FILE } else { span }
    }

    /// The line, with those without code on both sides of it.
    pub fn around(&self, line: u32) -> Span {
        let at = self.indices(&(line..=line));
        let above = at.start.checked_sub(1).map_or(0, |index| self.lines[index].0 + 1);
        above..=self.lines.get(at.end).map_or(u32::MAX, |below| below.0 - 1)
    }

    fn indices(&self, span: &Span) -> std::ops::Range<usize> {
        let start = self.lines.partition_point(|line| line.0 < *span.start());
        start..self.lines.partition_point(|line| line.0 <= *span.end())
    }
}
