//! Projects written as one text. A line `//- path` starts a file, and stands for its package.

use std::fs;
use std::path::{Path, PathBuf};

use java_minimizer::{Minimized, Project};
use tempfile::TempDir;

pub struct Fixture(pub TempDir);

impl Fixture {
    pub fn new(text: &str) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        for file in text.split("//- ").skip(1) {
            let (path, content) = file.split_once('\n').unwrap();
            let package = path.rsplit_once('/').filter(|_| path.ends_with(".java"));
            let head =
                package.map(|(folder, _)| format!("package {};\n", folder.replace('/', ".")));
            fixture.write(format!("src/{path}"), head.unwrap_or_default() + content);
        }
        fixture
    }

    pub fn path(&self, inner: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(inner)
    }

    pub fn write(&self, inner: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&inner).parent().unwrap()).unwrap();
        fs::write(self.path(inner), content).unwrap();
    }

    /// With the JDK that is installed.
    pub fn project(&self) -> Project {
        let project = with(Project::new([self.path("src")]), |new| new.folder = self.path(""));
        assert!(project.jdk.is_some(), "this test needs a JDK");
        project
    }

    pub fn without_jdk(&self) -> Project {
        with(Project::new([self.path("src")]), |new| new.jdk = None)
    }
}

/// Settings with some of their fields set.
pub fn with<T>(mut settings: T, set: impl FnOnce(&mut T)) -> T {
    set(&mut settings);
    settings
}

/// Jars of Debian's packages.
pub fn jars(names: &str) -> Vec<PathBuf> {
    let jars =
        names.split(' ').map(|name| Path::new("/usr/share/java").join(name).with_extension("jar"));
    jars.inspect(|jar| assert!(jar.exists(), "this test needs {}", jar.display())).collect()
}

pub fn text_of<'a>(minimized: &'a Minimized<'_>, file: &str) -> &'a str {
    &minimized.files().iter().find(|it| it.path.ends_with(file)).expect(file).text
}
