//! What a report says of one source file, and the units that this makes.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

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

/// Where a report shows a source file to have code.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// The lines that have code, whether it ran or not, ascending.
    pub code: Vec<u32>,
    /// Each function whose lines are known, from its first line of code to its last.
    pub functions: Vec<(String, Span)>,
    /// Whether its units are methods.
    pub is_by_method: bool,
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
    /// How many lines of code it has, if the report says.
    pub line_count: usize,
    pub has_run: bool,
}

impl Function {
    /// Java's constructors also run the initializers from all over their class.
    fn is_initializer(&self) -> bool {
        self.name.contains("<init>") || self.name.contains("<clinit>")
    }
}

impl Source {
    /// The units that ran, each with its lines.
    pub fn covered_units(mut self, granularity: Granularity) -> Vec<(String, Vec<Span>)> {
        if !self.lines.iter().any(|line| line.1) && !self.methods.iter().any(|m| m.has_run) {
            return Vec::new();
        }
        self.sort_lines();
        match granularity {
            Granularity::Method => self.covered_methods(),
            Granularity::Line if !self.lines.is_empty() => (self.lines.iter())
                .filter(|(_, has_run)| *has_run)
                .map(|&(line, _)| (format!("{}:{line}", self.path), vec![line..=line]))
                .collect(),
            _ => vec![(self.path, vec![WHOLE_FILE])],
        }
    }

    pub fn outline(&mut self, granularity: Granularity) -> Outline {
        self.sort_lines();
        let starts = self.starts();
        let function = |method: &Function| {
            let lines = &self.lines[self.indices(&self.span_of(method, &starts))];
            let own = lines.get(..method.line_count).filter(|own| !own.is_empty()).unwrap_or(lines);
            Some((method.name.clone(), method.first?..=own.last()?.0))
        };
        let whole = self.methods.iter().filter(|own| !own.is_nested && !own.is_initializer());
        Outline {
            code: self.lines.iter().map(|line| line.0).collect(),
            functions: whole.filter_map(function).collect(),
            is_by_method: granularity == Granularity::Method,
        }
    }

    fn starts(&self) -> Vec<u32> {
        let outer = self.methods.iter().filter(|method| !method.is_nested);
        let mut starts: Vec<_> = outer.filter_map(|method| method.first).collect();
        starts.sort_unstable();
        starts
    }

    fn sort_lines(&mut self) {
        self.lines.sort_unstable_by_key(|&(line, has_run)| (line, !has_run));
        self.lines.dedup_by_key(|line| line.0);
    }

    fn covered_methods(&self) -> Vec<(String, Vec<Span>)> {
        let starts = self.starts();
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
            units.push((self.path.clone(), outside().map(|&(line, _)| line..=line).collect()));
        }
        units
    }

    /// A method without a stated end reaches to the next one.
    fn span_of(&self, method: &Function, starts: &[u32]) -> Span {
        let Some(first) = method.first else { return WHOLE_FILE };
        let next = starts.get(starts.partition_point(|&start| start <= first));
        let last = match method.last {
            Some(last) => last.max(first),
            None => next.map_or(u32::MAX, |next| next - 1),
        };
        let is_scattered = self.indices(&(first..=last)).len() < method.line_count;
        if method.is_initializer() && is_scattered { WHOLE_FILE } else { first..=last }
    }

    fn indices(&self, span: &Span) -> std::ops::Range<usize> {
        let start = self.lines.partition_point(|line| line.0 < *span.start());
        start..self.lines.partition_point(|line| line.0 <= *span.end())
    }
}
