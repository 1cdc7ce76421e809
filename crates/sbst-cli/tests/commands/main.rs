//! The commands as a user runs them. They are one program, as each more would be linked anew.

mod anneal;
mod compare;
mod isa;
mod java_bisect;
mod java_metrics;
mod java_minimize;
mod optimize;
mod test;
mod tune;

/// The exit status, standard output and standard error.
fn parts_of(output: std::process::Output) -> (i32, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}
