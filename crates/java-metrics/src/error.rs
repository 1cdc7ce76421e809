/// Why nothing was measured. A file with a syntax error is only a [`Diagnostic`](crate::Diagnostic).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The sources cannot be read.
    #[error(transparent)]
    Model(#[from] java_model::Error),
    /// There is no Java file.
    #[error("found no .java file; give the folders that hold the sources, or the files")]
    NoSources,
    /// No group was chosen.
    #[error("no group of metrics is chosen; choose at least one")]
    NoGroups,
    /// A name is not that of a [`Group`](crate::Group).
    #[error("unknown group `{0}`; choose from {names}", names = crate::Group::ALL.map(crate::Group::name).join(", "))]
    UnknownGroup(String),
    /// The budget or the number of threads cannot work.
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
}
