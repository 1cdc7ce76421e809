//! Go under `go test`.

mod binary;
mod declarations;
mod flags;
mod imports;
mod packages;
mod runner;
mod start;
mod suite;
mod symbols;
mod tokens;
mod traces;

use std::path::Path;

pub use self::runner::GoTest;
use crate::runner::{Language, Role};
use crate::syntax;
use crate::unit::Unit;

const BUILD_FILES: [&str; 5] = ["go.mod", "go.sum", "go.work", "go.work.sum", "vendor/modules.txt"];

pub struct Go;

impl Language for Go {
    fn role(&self, path: &str) -> Role {
        let is_in = |folder| path.split('/').any(|part| part == folder);
        if is_in("testdata") {
            Role::Data
        } else if BUILD_FILES.iter().any(|name| Path::new(path).ends_with(name)) {
            Role::Build
        } else if path.ends_with(".go") && !is_in("vendor") {
            Role::Source
        } else {
            Role::Data
        }
    }

    fn outline(&self, path: &str, source: &[u8]) -> Vec<Unit> {
        // The grammar wants a line break after the last declaration.
        let source = &[source, b"\n"].concat();
        let Some(tree) = syntax::parse(tree_sitter_go::LANGUAGE, source) else {
            return vec![Unit::unreadable(source)];
        };
        let mut units = declarations::outline(path, source, tree.root_node());
        if tree.root_node().has_error() {
            units.push(Unit::unreadable(source));
        }
        units
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sign_counts() {
        let source = r#"import (a "b"; . "c")
            const (D, E uint8 = 1 << iota, 'x'; F, G
            )
            var (H = map[string]*I{"j\n": nil}; K chan<- []float64
            )
            type L[T ~int | uint] struct { *M; N, O T `p:"q"` }
            type R = interface { S(...int) (u error) }
            func (v *L[T]) W() { for x := 0; ; x++ { go a.Y(-1.5i, v.N[:x], z...) } }"#;
        assert_eq!(crate::runner::unnoticed_signs(&Go, "one.go", source), "");
    }
}
