//! An installed JDK.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fmt, fs};

use foldhash::HashMap;

use super::image::Image;
use super::{Jar, classfile, file_of, package_of};
use crate::Error;

/// A JDK, 8 or later. Clones share its open files.
#[derive(Clone)]
pub struct Jdk {
    home: PathBuf,
    version: u32,
    classes: Arc<Classes>,
}

enum Classes {
    /// Up to JDK 8.
    Jars(Vec<Jar>),
    /// With the module of each package that is exported to all.
    Image { image: Image, modules: Vec<String>, exports: HashMap<String, usize> },
}

impl Jdk {
    /// The JDK of `JAVA_HOME`, or else that of the first `javac` on the `PATH`.
    pub fn find() -> Option<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let on_path = env::split_paths(&path).filter_map(|folder| {
            let javac = folder.join("javac").with_extension(env::consts::EXE_EXTENSION);
            Some(javac.canonicalize().ok()?.parent()?.parent()?.to_owned())
        });
        let named = env::var_os("JAVA_HOME").map(PathBuf::from);
        named.into_iter().chain(on_path).find_map(|home| Self::at(home).ok())
    }

    /// The JDK in a folder. Fails if its classes cannot be read.
    pub fn at(home: impl AsRef<Path>) -> Result<Self, Error> {
        let fail = |problem: String| Error::Jdk { home: home.as_ref().to_owned(), problem };
        let home = home.as_ref().canonicalize().map_err(|cause| fail(cause.to_string()))?;
        let (version, classes) = if home.join("jre/lib/rt.jar").is_file() {
            let names = ["rt", "jce", "jsse", "charsets", "ext/nashorn", "ext/sunjce_provider"];
            let paths = names.map(|name| home.join(format!("jre/lib/{name}.jar")));
            (8, Classes::Jars(paths.iter().filter_map(|path| Jar::open(path).ok()).collect()))
        } else {
            modular(&home).map_err(fail)?
        };
        Ok(Self { home, version, classes: Arc::new(classes) })
    }

    /// The feature release, such as 17.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The path of a program such as `javac`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Each exported package after its module, sorted. JDK 8 has no modules.
    pub fn exported_packages(&self) -> Vec<(&str, &str)> {
        let Classes::Image { modules, exports, .. } = &*self.classes else { return Vec::new() };
        let mut all: Vec<_> =
            exports.iter().map(|(package, &module)| (&*modules[module], &**package)).collect();
        all.sort_unstable();
        all
    }

    pub(crate) fn exports(&self, class: &str) -> bool {
        match &*self.classes {
            Classes::Jars(jars) => jars.iter().any(|jar| jar.contains(&file_of(class))),
            Classes::Image { .. } => {
                self.has_package(package_of(class)) && self.read(class).is_some()
            }
        }
    }

    pub(super) fn has_package(&self, package: &str) -> bool {
        match &*self.classes {
            Classes::Jars(jars) => {
                jars.iter().any(|jar| jar.has_folder(&package.replace('.', "/")))
            }
            Classes::Image { exports, .. } => exports.contains_key(package),
        }
    }

    pub(super) fn read(&self, class: &str) -> Option<Vec<u8>> {
        let file = file_of(class);
        match &*self.classes {
            Classes::Jars(jars) => jars.iter().find_map(|jar| jar.read(&file)),
            Classes::Image { image, modules, exports } => {
                let read = |module: &String| image.read(module, &file);
                match exports.get(package_of(class)) {
                    Some(&module) => read(&modules[module]),
                    None => modules.iter().find_map(read),
                }
            }
        }
    }
}

fn modular(home: &Path) -> Result<(u32, Classes), String> {
    let release = fs::read_to_string(home.join("release"));
    let release = release.map_err(|_| "it has neither a `release` file nor jre/lib/rt.jar")?;
    let property = |key: &str| {
        let value = release.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
        value.unwrap_or_default().trim_matches('"')
    };
    let major = property("JAVA_VERSION").split(['.', '-']).next().unwrap_or_default();
    let version = major.parse().map_err(|_| "its `release` file names no version")?;
    let image =
        Image::open(&home.join("lib/modules")).map_err(|cause| format!("lib/modules: {cause}"))?;
    let modules: Vec<String> = property("MODULES").split(' ').map(String::from).collect();
    let mut exports = HashMap::default();
    for (index, module) in modules.iter().enumerate() {
        let descriptor = image.read(module, "module-info.class");
        let packages = descriptor.and_then(|bytes| classfile::exported_packages(&bytes));
        exports.extend(packages.into_iter().flatten().map(|package| (package, index)));
    }
    if !exports.contains_key("java.lang") {
        return Err("lib/modules does not hold java.lang".into());
    }
    Ok((version, Classes::Image { image, modules, exports }))
}

impl fmt::Debug for Jdk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JDK {} at {}", self.version, self.home.display())
    }
}
