//! The results as sentences, tables, plots and pages.

mod changes;
mod order;

pub use self::changes::ChangeList;
