use std::path::{Path, PathBuf};
use std::{env, fs};

/// The entries of a class path as `java` takes it: between `:` (on Windows `;`), where `folder/*`
/// stands for all jars in a folder. Relative ones are taken from `base`, which may be empty.
pub fn expand_classpath(base: impl AsRef<Path>, classpath: &str) -> Vec<PathBuf> {
    let entries = env::split_paths(classpath).filter(|entry| entry != Path::new(""));
    entries.map(|entry| base.as_ref().join(entry)).flat_map(expand).collect()
}

fn expand(entry: PathBuf) -> Vec<PathBuf> {
    if !entry.ends_with("*") {
        return vec![entry];
    }
    let files = fs::read_dir(entry.with_file_name(".")).into_iter().flatten().flatten();
    let mut jars: Vec<_> = files.map(|file| file.path()).collect();
    jars.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar")));
    jars.sort();
    jars
}
