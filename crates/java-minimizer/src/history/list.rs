//! The table that lists the snapshots of a batch.

use std::path::Path;

use java_model::expand_classpath;
use sbst_io::Table;

use super::Snapshot;
use crate::Error;

impl Snapshot {
    /// Reads a table with the column `test`, with `folder`, `revision` (or `commit`) or both, and
    /// optionally with `name`, `test_from` and `classpath`. Paths are relative to its own folder.
    /// Fails, with the line, if a column or a cell that is needed is missing.
    pub fn read_list(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let parent = path.as_ref().parent().unwrap_or(Path::new(""));
        let base = if parent == Path::new("") { Path::new(".") } else { parent };
        let (mut table, [test]) = Table::open(&path, ["test"])?;
        let (name, folder) = (table.column("name")?, table.column("folder")?);
        let (test_from, classpath) = (table.column("test_from")?, table.column("classpath")?);
        // Passing over a column of commits would test the folder as it is instead.
        let revision = match table.column("revision")?.or(table.column("commit")?) {
            None if folder.is_none() => Some(table.require("revision")?),
            revision => revision,
        };
        let mut snapshots = Vec::new();
        while let Some(row) = table.next_row()? {
            let [name, folder, revision, test_from, classpath] =
                [name, folder, revision, test_from, classpath].map(|column| {
                    column.map(|column| row.get(column)).filter(|cell| !cell.is_empty())
                });
            let missing = || row.error(test, "the test has neither a folder nor a revision");
            snapshots.push(Self {
                name: name.unwrap_or(revision.or(folder).ok_or_else(missing)?).into(),
                folder: folder.map_or(base.into(), |folder| base.join(folder)),
                revision: revision.map(String::from),
                test: row.text(test)?.into(),
                test_from: test_from.map(String::from),
                classpath: expand_classpath(base, classpath.unwrap_or_default()),
            });
        }
        Ok(snapshots)
    }
}
