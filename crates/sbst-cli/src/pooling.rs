//! What a command says when a table leaves it open which rows are repetitions.

use sbst_io::Factor;

/// Both ways on. `option` makes a column part of the `whole`, such as the subject.
pub fn ways_on(factor: &Factor, whole: &str, option: &str) -> String {
    match shlex::try_quote(&factor.name) {
        Ok(name) if !factor.name.is_empty() => format!(
            "make it part of the {whole} with `{option} {name}`, or pool over it with `--pool {name}`"
        ),
        _ => format!(
            "give it a name, and then make it part of the {whole} with `{option}`, or pool over \
             it with `--pool`"
        ),
    }
}
