//! What the files of a Maven, Gradle or Ant build declare. The build is never run.

#[cfg(feature = "verify")]
mod gradle_script;
#[cfg(feature = "verify")]
mod gradle_test;
#[cfg(feature = "verify")]
mod jvm_settings;
pub(crate) mod layout;
#[cfg(feature = "verify")]
mod pom;
mod ranks;
#[cfg(feature = "verify")]
mod resource_rules;
#[cfg(feature = "verify")]
mod surefire;
#[cfg(feature = "verify")]
mod test_jvm;
#[cfg(feature = "verify")]
mod unapplied;
mod xml;

use std::path::{self, Path, PathBuf};

use java_model::{TokenKind, tokens};

use self::layout::head;
pub(crate) use self::ranks::Ranks;
#[cfg(feature = "verify")]
pub(crate) use self::test_jvm::TestJvm;
#[cfg(feature = "verify")]
pub(crate) use self::unapplied::{SeenBy, Unapplied};
use self::xml::{Node, in_xml};

const GRADLE_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Maven,
    Gradle,
    Ant,
}

/// The build of one module.
pub(crate) struct Build {
    pub tool: Tool,
    #[cfg(feature = "verify")]
    module: PathBuf,
    /// The folders whose build files apply to it, the nearest first.
    folders: Vec<PathBuf>,
}

impl Build {
    /// That of the module itself, or of a folder above it within the project's `top`.
    pub fn of(module: &Path, top: &Path) -> Option<Self> {
        let (module, top) = (absolute(module), absolute(top));
        let above = module.ancestors().take_while(|folder| {
            *folder == module || folder.starts_with(&top) || tool_in(folder).is_some()
        });
        let above: Vec<_> = above.collect();
        let tool = above.iter().find_map(|folder| tool_in(folder))?;
        let mut folders = Vec::new();
        for folder in above.into_iter().filter(|folder| tool_in(folder) == Some(tool)) {
            let applies = match tool {
                Tool::Gradle if folder != module => {
                    let script = script(folder, &GRADLE_SCRIPTS);
                    script.iter().any(|word| word == "subprojects" || word == "allprojects")
                }
                _ => true,
            };
            if applies {
                folders.push(folder.to_owned());
            }
            if tool == Tool::Ant || (tool == Tool::Maven && in_pom(folder, "parent").is_empty()) {
                break;
            }
        }
        Some(Self {
            tool,
            #[cfg(feature = "verify")]
            module: module.clone(),
            folders,
        })
    }

    /// What `pick` finds in the XML files of the build, the nearest first.
    fn in_xml<T>(&self, pick: &dyn Fn(Node) -> Option<T>) -> Vec<T> {
        let name = if self.tool == Tool::Ant { "build.xml" } else { "pom.xml" };
        self.folders.iter().flat_map(|folder| in_xml(&folder.join(name), pick)).collect()
    }

    /// The tokens of its Gradle scripts, in the order in which they run.
    fn script(&self) -> Vec<String> {
        self.folders.iter().rev().flat_map(|folder| script(folder, &GRADLE_SCRIPTS)).collect()
    }

    /// Whether the name of a setting contains a text, which is in lower case.
    fn mentions(&self, text: &str) -> bool {
        let has_text = |name: &str| name.to_lowercase().contains(text);
        self.script().iter().any(|word| has_text(word))
            || self.in_xml(&|node| Some(has_text(node.name()))).contains(&true)
    }

    /// Whether it names an annotation processor, which need not be on the class path.
    pub fn declares_processor(&self) -> bool {
        self.mentions("annotationprocessor")
    }

    /// Whether it takes resources from the folders named `resources` alone.
    pub fn has_usual_resources(&self) -> bool {
        self.tool != Tool::Ant && !self.mentions("resource")
    }

    /// Whether it may fill in placeholders as it copies resources.
    pub fn filters_resources(&self) -> bool {
        if self.tool == Tool::Gradle {
            return self.script().iter().any(|word| word == "expand" || word == "filter");
        }
        let filters = self.in_xml(&|node| match node.name() {
            "filtering" => Some(node.text() == "true"),
            "filter" | "filterset" | "filterchain" | "replace" => Some(self.tool == Tool::Ant),
            _ => None,
        });
        filters.contains(&true)
    }
}

fn tool_in(folder: &Path) -> Option<Tool> {
    let has = |name: &&str| folder.join(name).is_file();
    if has(&"pom.xml") {
        Some(Tool::Maven)
    } else if GRADLE_SCRIPTS.iter().chain(&GRADLE_SETTINGS).any(has) {
        Some(Tool::Gradle)
    } else {
        has(&"build.xml").then_some(Tool::Ant)
    }
}

/// The texts of the elements of this name.
fn in_pom(folder: &Path, name: &str) -> Vec<String> {
    in_xml(&folder.join("pom.xml"), &|node| (node.name() == name).then(|| node.text()))
}

/// The tokens of some scripts without their comments. Groovy and Kotlin are near enough to Java.
fn script(folder: &Path, names: &[&str]) -> Vec<String> {
    let text: String = names.iter().map(|name| head(&folder.join(name))).collect();
    let code = tokens(&text).filter(|token| token.kind != TokenKind::Comment);
    code.map(|token| token.text.into()).collect()
}

/// The content of a token that is a string.
fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

fn absolute(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    path.canonicalize().or_else(|_| path::absolute(&path)).unwrap_or(path)
}

/// The module of a root. One that shows none belongs to the project's top.
pub(crate) fn module_of<'a>(root: &'a Path, top: &'a Path) -> &'a Path {
    layout::module_of(root).unwrap_or(top)
}
