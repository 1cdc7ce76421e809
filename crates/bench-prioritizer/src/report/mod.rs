//! The results as sentences, tables, plots and pages.

mod changes;
mod markdown;
mod order;
mod timeline;

pub use self::changes::ChangeList;
