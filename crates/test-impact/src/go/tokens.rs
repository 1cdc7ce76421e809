//! What a piece of Go spells: its fingerprint and the names in it.

use tree_sitter::Node;

use super::imports::Import;
use super::symbols;
use crate::symbol::{Fingerprint, Symbol};
use crate::syntax::{self, Counts};

/// What starts another program, or reads code as `go` does.
const STARTS_PROGRAMS: [(&str, &[&str]); 5] = [
    ("golang.org/x/sys/execabs", &["Cmd", "Command", "CommandContext"]),
    ("golang.org/x/tools/go/packages", &["Load"]),
    ("os", &["StartProcess"]),
    ("os/exec", &["Cmd", "Command", "CommandContext"]),
    ("syscall", &["Exec", "ForkExec", "StartProcess"]),
];

/// How the names start of the functions that read files or variables, in any package.
const READERS: [&str; 13] = [
    "DirFS",
    "Environ",
    "Getenv",
    "Glob",
    "Load",
    "LookupEnv",
    "Open",
    "ParseFile",
    "ParseGlob",
    "ReadDir",
    "ReadFile",
    "Stat",
    "Walk",
];

/// A source file.
pub struct Source<'a> {
    pub path: &'a str,
    pub folder: &'a str,
    pub bytes: &'a [u8],
    pub is_test: bool,
    pub imports: Vec<Import<'a>>,
}

pub fn text<'a>(node: Node<'_>, bytes: &'a [u8]) -> &'a str {
    str::from_utf8(&bytes[node.byte_range()]).unwrap_or_default()
}

/// Whether a comment speaks to the compiler.
pub fn is_directive(comment: &str) -> bool {
    ["//go:", "//export ", "//line ", "// +build"].iter().any(|start| comment.starts_with(start))
        && !comment.starts_with("//go:generate")
}

impl<'a> Source<'a> {
    pub fn text(&self, node: Node<'_>) -> &'a str {
        text(node, self.bytes)
    }

    /// The symbols by which other code uses a declaration of this name.
    pub fn declared(&self, name: &str) -> Vec<Symbol> {
        let mut binds = vec![symbols::local(self.folder, name, self.is_test)];
        // What a test file exports, only the tests in its folder can import.
        if name.starts_with(char::is_uppercase) && !self.is_test {
            binds.push(symbols::exported(name));
        }
        binds
    }

    pub fn start(&self) -> Symbol {
        symbols::start(self.folder, self.is_test)
    }

    /// The fingerprint of `root` without its child `left_out`.
    pub fn fingerprint(&self, root: Node<'_>, left_out: Option<Node<'_>>) -> Fingerprint {
        let name = root.child_by_field_name("name").map_or("", |name| self.text(name));
        let (is_example, mut is_output) = (self.is_test && name.starts_with("Example"), false);
        syntax::fingerprint(root, self.bytes, |node, _| {
            let text = self.text(node);
            match node.kind() {
                _ if Some(node) == left_out => Counts::Nothing,
                "comment" => {
                    is_output |= is_example && text.to_lowercase().contains("output:");
                    match is_output || is_directive(text) {
                        true => Counts::As(text.as_bytes()),
                        false => Counts::Nothing,
                    }
                }
                "interpreted_string_literal" | "raw_string_literal" => {
                    Counts::As(&self.bytes[node.byte_range()])
                }
                // Only in the head of a `for` does a semicolon tell one part from another.
                ";" if node.parent().is_some_and(|own| own.kind() == "for_clause") => {
                    Counts::AsUsual
                }
                "," | ";" | "\n" => Counts::Nothing,
                _ => Counts::AsUsual,
            }
        })
    }

    /// What `root` names.
    pub fn mentions(&self, root: Node<'_>) -> Vec<Symbol> {
        let mut mentions = vec![symbols::imported(self.path, "")];
        let has_dot_import = self.imports.iter().any(|import| import.name == ".");
        let own_name =
            root.child_by_field_name("name").filter(|_| root.kind() == "function_declaration");
        syntax::walk(root, |node, _| {
            let fields = match node.kind() {
                "identifier" | "type_identifier" if Some(node) != own_name => {
                    let name = self.text(node);
                    mentions.push(symbols::local(self.folder, name, false));
                    mentions.extend(self.is_test.then(|| symbols::local(self.folder, name, true)));
                    mentions.extend(has_dot_import.then(|| symbols::exported(name)));
                    return false;
                }
                "selector_expression" => ["operand", "field"],
                "qualified_type" => ["package", "name"],
                _ => return true,
            };
            if let [Some(package), Some(name)] = fields.map(|field| node.child_by_field_name(field))
                && package.child_count() == 0
            {
                self.add_qualified(self.text(package), self.text(name), &mut mentions);
            }
            node.kind() == "selector_expression"
        });
        mentions
    }

    /// Adds what `package.name` stands for, if `package` may be one.
    fn add_qualified(&self, package: &str, name: &str, mentions: &mut Vec<Symbol>) {
        for import in self.imports.iter().filter(|own| own.name == package || own.name.is_empty()) {
            mentions.push(symbols::imported(self.path, import.name));
            // Every test names `testing.T`, and a project may have a `T` too.
            if import.path == "testing" {
                continue;
            }
            mentions.push(symbols::exported(name));
            mentions.extend(self.is_test.then(|| symbols::local(self.folder, name, true)));
            if READERS.iter().any(|start| name.starts_with(start)) && !name.starts_with("Status") {
                mentions.push(symbols::reader());
            }
            if STARTS_PROGRAMS
                .iter()
                .any(|(path, names)| *path == import.path && names.contains(&name))
            {
                mentions.push(Symbol::ANY_FILE);
            }
        }
    }
}
