//! The problems' names, read and written.

use std::fmt;

use sbst_traits::SettingError;

use super::engineering::DESIGNS;
use super::{Family, TestProblem, mw};
use crate::Error;

impl TestProblem {
    /// The names that [`named`](Self::named) takes, for people to read.
    pub const NAMES: &str = "zdt1 to zdt4, zdt6, dtlz1 to dtlz7, wfg1 to wfg9, uf1 to uf10, \
        mw1 to mw14, c1dtlz1, c1dtlz3, c2dtlz2, c3dtlz4, idtlz1, idtlz2, bbob1 to bbob24, \
        welded-beam, truss, car-side, pressure-vessel, spring, or speed-reducer";

    /// The problem with one of the [`NAMES`](Self::NAMES), in either case and with or without
    /// hyphens. Where the number of objectives is free, it is three by default.
    ///
    /// C-DTLZ and inverted DTLZ are from Jain and Deb, "An Evolutionary Many-Objective Optimization
    /// Algorithm Using Reference-Point Based Nondominated Sorting Approach, Part II". They have 10
    /// distance variables, but C3-DTLZ4 and inverted DTLZ1 have 5.
    pub fn named(name: &str, objectives: Option<usize>) -> Result<Self, Error> {
        let plain = |name: &str| name.to_ascii_lowercase().replace(['-', '_'], "");
        let wanted = plain(name);
        let family = wanted.trim_end_matches(|c: char| c.is_ascii_digit());
        let free = objectives.unwrap_or(3);
        let variant = |family, number, distance| {
            Self::dtlz(number, free).map(|problem| Self { family, distance, ..problem })
        };
        let problem = match (family, wanted[family.len()..].parse()) {
            ("zdt", Ok(number)) => Self::zdt(number),
            ("dtlz", Ok(number)) => Self::dtlz(number, free),
            ("wfg", Ok(number)) => Self::wfg(number, free),
            ("uf", Ok(number)) => Self::uf(number),
            ("mw", Ok(number)) => Self::mw(number, if mw::is_scalable(number) { free } else { 2 }),
            ("bbob", Ok(number)) => Self::bbob(number),
            ("c1dtlz", Ok(number @ (1 | 3))) | ("c2dtlz", Ok(number @ 2)) => {
                variant(Family::ConstrainedDtlz, number, 10)
            }
            ("c3dtlz", Ok(4)) => variant(Family::ConstrainedDtlz, 4, 5),
            ("idtlz", Ok(1)) => variant(Family::InvertedDtlz, 1, 5),
            ("idtlz", Ok(2)) => variant(Family::InvertedDtlz, 2, 10),
            _ => {
                let found = (0..).zip(&DESIGNS).find(|(_, design)| plain(design.name) == wanted);
                let (number, design) = found.ok_or_else(|| {
                    SettingError::new("the problem", format_args!("{name:?}"), Self::NAMES)
                })?;
                Ok(Self::of(Family::Engineering, number, design.objectives, design.bounds.len()))
            }
        }?;
        problem.require_objectives(objectives.unwrap_or(problem.objectives))
    }
}

impl fmt::Display for TestProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = match (self.family, self.number) {
            (Family::Engineering, _) => return f.write_str(self.design().name),
            (Family::Zdt, _) => "ZDT",
            (Family::Dtlz, _) => "DTLZ",
            (Family::Wfg, _) => "WFG",
            (Family::Uf, _) => "UF",
            (Family::Mw, _) => "MW",
            (Family::Bbob, _) => "BBOB",
            (Family::InvertedDtlz, _) => "IDTLZ",
            (Family::ConstrainedDtlz, 2) => "C2-DTLZ",
            (Family::ConstrainedDtlz, 4) => "C3-DTLZ",
            (Family::ConstrainedDtlz, _) => "C1-DTLZ",
        };
        write!(f, "{family}{}", self.number)
    }
}
