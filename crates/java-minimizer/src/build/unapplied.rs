//! Settings of a build that a test is run without.

const FILES: &[&str] = &[
    "java.io.File",
    "java.io.FileInputStream",
    "java.io.FileReader",
    "java.io.RandomAccessFile",
    "java.lang.ProcessBuilder",
    "java.nio.file.Files",
    "java.nio.file.Path",
    "java.nio.file.Paths",
];
const TAGS: &[&str] = &["org.junit.jupiter.api.Tag", "org.junit.experimental.categories.Category"];

#[derive(Debug, PartialEq, Hash)]
pub(crate) struct Unapplied {
    /// As the build file has it.
    pub setting: String,
    pub seen_by: SeenBy,
}

/// Which tests could end otherwise with a setting.
#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub(crate) enum SeenBy {
    AnyTest,
    /// Those that name this property or variable.
    Name,
    /// The same, or all if no source names it, as it is then meant for a library.
    NameOrLibrary,
    /// Those that use one of these classes.
    Classes(&'static [&'static str]),
    /// Those that look for a class or a resource in vain.
    VainLookup,
    /// Those that read a resource of the project.
    Resource,
}

impl SeenBy {
    pub const FILES: Self = Self::Classes(FILES);
    pub const TAGS: Self = Self::Classes(TAGS);
    pub const STACK_TRACES: Self = Self::Classes(&["java.lang.StackTraceElement"]);
}
