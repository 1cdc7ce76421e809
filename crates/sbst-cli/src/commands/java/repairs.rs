//! How repairs are shown.

use java_minimizer::{Cause, Repair};
use sbst_report::{Report, Table};

/// Such as "2 library, 1 encoding".
pub fn by_cause(repairs: &[Repair]) -> String {
    let counts =
        Cause::ALL.map(|cause| (repairs.iter().filter(|it| it.cause == cause).count(), cause));
    let parts =
        counts.iter().filter(|it| it.0 > 0).map(|(count, cause)| format!("{count} {cause}"));
    parts.collect::<Vec<_>>().join(", ")
}

pub const REPAIR_HEADER: [&str; 3] = ["place", "cause", "repair"];

pub fn repair_row(repair: &Repair) -> [String; 3] {
    let place =
        format!("{}:{}", repair.path.file_name().unwrap_or_default().display(), repair.line);
    [place, repair.cause.to_string(), repair.change.clone()]
}

pub fn add_repairs(page: &mut Report, heading: String, repairs: &[Repair]) {
    if !repairs.is_empty() {
        page.heading(heading).table(Table::new(REPAIR_HEADER, repairs.iter().map(repair_row)));
    }
}
