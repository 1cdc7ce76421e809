//! Rust under cargo-nextest.

mod artifacts;
mod attempts;
mod coverage;
mod declarations;
mod hooks;
mod imports;
mod item;
mod macros;
mod nextest;
mod options;
mod profile;
mod symbols;
mod tokens;
mod traces;
mod workspace;

use std::path::Path;

pub use self::nextest::Nextest;
use crate::runner::{Language, Role};
use crate::syntax;
use crate::unit::Unit;

/// `Cargo.lock` is not among them, since the first build may write it. The listing reports it.
const BUILD_FILES: [&str; 6] = [
    ".cargo/config",
    ".cargo/config.toml",
    ".config/nextest.toml",
    "Cargo.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
];

pub struct Rust;

impl Language for Rust {
    fn role(&self, path: &str) -> Role {
        let path = Path::new(path);
        let is_build_script = path.ends_with("build.rs")
            && !path.iter().any(|folder| folder == "src" || folder == "tests");
        if is_build_script || BUILD_FILES.iter().any(|name| path.ends_with(name)) {
            Role::Build
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            Role::Source
        } else {
            Role::Data
        }
    }

    fn outline(&self, path: &str, source: &[u8]) -> Vec<Unit> {
        let Some(tree) = syntax::parse(tree_sitter_rust::LANGUAGE, source) else {
            return vec![Unit::unreadable(source)];
        };
        let mut units = declarations::outline(path, source, tree.root_node());
        if tree.root_node().has_error() {
            units.push(Unit::unreadable(source));
        }
        units
    }

    fn output_folders(&self) -> fn(&Path) -> bool {
        |folder| folder.ends_with("target") && folder.with_file_name("Cargo.toml").exists()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sign_counts() {
        let source = r##"#![no_std] pub(crate) use a::{b as c, d::*}; #[path = "x"] mod e;
            #[repr(u8)] enum F<'a, const N: usize> { G = -1, H(&'a mut [u8; N]) }
            static mut I: (f32,) = (1.5e3,); unsafe impl<T: ?Sized> J<T> for K { type L = fn() -> !; }
            macro_rules! m { ($($a:expr);+ => $b:tt) => { $(n!($a <= 'x' && $b..=2))|* }; }
            trait O: P { const Q: u8; async fn r(&self) { 's: loop { t(b"u\n", r#"v"#, |w| { w; })?; } } }"##;
        let unnoticed = crate::runner::unnoticed_signs(&Rust, "lib.rs", source);
        assert_eq!(unnoticed, "");
    }
}
