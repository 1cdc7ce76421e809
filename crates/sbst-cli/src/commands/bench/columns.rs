//! The options for a table's other columns.

use bench_prioritizer::OtherColumns;
use bench_prioritizer::harness::Reader;

#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct ColumnOptions {
    /// This column is part of the benchmark's name; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    name_by: Vec<String>,
    /// Rows that differ in this column are repetitions all the same; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    pool: Vec<String>,
}

impl ColumnOptions {
    pub fn get(&self) -> OtherColumns {
        OtherColumns { name_by: self.name_by.clone(), pool: self.pool.clone() }
    }

    pub fn reader(&self) -> Reader {
        Reader { columns: self.get(), ..Reader::default() }
    }
}
