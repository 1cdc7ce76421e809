use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use zip::ZipArchive;
use zip::result::ZipResult;

use super::lock;
use super::read_bounded;

pub(super) struct Jar(Mutex<ZipArchive<BufReader<File>>>);

impl Jar {
    pub fn open(path: &Path) -> ZipResult<Self> {
        Ok(Self(Mutex::new(ZipArchive::new(BufReader::new(File::open(path)?))?)))
    }

    pub fn contains(&self, file: &str) -> bool {
        lock(&self.0).index_for_name(file).is_some()
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        lock(&self.0).file_names_raw().any(|name| {
            name.strip_prefix(prefix.as_bytes())
                .is_some_and(|rest| !rest.is_empty() && !rest.contains(&b'/'))
        })
    }

    pub fn read(&self, file: &str) -> Option<Vec<u8>> {
        let mut archive = lock(&self.0);
        archive.index_for_name(file)?;
        Some(archive.by_name(file).map(read_bounded).unwrap_or_default())
    }

    /// What the manifest of this jar, which lies at `path`, adds to the class path.
    pub fn linked(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let manifest = self.read("META-INF/MANIFEST.MF").unwrap_or_default();
        let manifest = String::from_utf8_lossy(&manifest).replace('\r', "").replace("\n ", "");
        let list = manifest.lines().find_map(|line| line.strip_prefix("Class-Path:"));
        let names = list.unwrap_or_default().split_whitespace();
        names.map(|name| path.with_file_name(name)).collect::<Vec<_>>().into_iter()
    }
}
