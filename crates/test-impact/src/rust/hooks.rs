//! Our programs in the workspace's target folder. Their sources are in `hooks/`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use super::workspace::Workspace;
use crate::context::Context;
use crate::symbol::Fingerprint;
use crate::{Error, Result};

const COMPILER: &str = include_str!("hooks/rustc.sh");
const WATCHER: &str = include_str!("hooks/watcher.rs");
const QUIET: &str =
    r#"#![no_std] #[no_mangle] pub static SBST_NOWHERE: [u8; 10] = *b"/dev/null\0";"#;
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// Writes the compiler's wrapper. Its path must stay the same, or else Cargo builds anew.
pub fn compiler(context: &Context<'_>, workspace: &Workspace) -> Result<PathBuf> {
    let path = workspace.target_directory.join("sbst/rustc");
    write_compiler(&workspace.target_directory, &path)
        .map_err(|cause| Error::Unwatchable(format!("cannot write {}: {cause}", path.display())))?;
    build(context, QUIET, &["--crate-type=lib", "--emit=obj"], &path.with_file_name("quiet.o"));
    Ok(path)
}

fn write_compiler(target: &Path, path: &Path) -> io::Result<()> {
    if fs::read(path).is_ok_and(|own| own == COMPILER.as_bytes()) {
        return Ok(());
    }
    let is_new = !target.exists();
    fs::create_dir_all(target.join("sbst"))?;
    if is_new {
        // Cargo marks only a folder that it makes itself.
        fs::write(target.join("CACHEDIR.TAG"), CACHE_TAG)?;
    }
    let draft = path.with_extension(std::process::id().to_string());
    fs::write(&draft, COMPILER)?;
    #[cfg(unix)]
    fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    fs::rename(draft, path)
}

/// The library that reports what a process opens. `None` where there is none.
pub fn watcher(context: &Context<'_>, workspace: &Workspace) -> Option<PathBuf> {
    let name = format!("sbst/watcher-{:x}.so", Fingerprint::of(WATCHER).0);
    let path = workspace.target_directory.join(name);
    build(context, WATCHER, &["--crate-type=cdylib", "-Cpanic=abort", "-O"], &path);
    // The loader's list of libraries has no way to quote a name.
    let copy = context.scratch.join("watcher.so");
    fs::copy(path, &copy).ok()?;
    (!copy.to_string_lossy().contains([' ', ':'])).then_some(copy)
}

/// Builds the file at `path` once, on Linux. Tests are watched without it too, only less closely.
fn build(context: &Context<'_>, source: &str, flags: &[&str], path: &Path) -> Option<()> {
    if !cfg!(target_os = "linux") || path.exists() {
        return None;
    }
    let draft = path.with_extension(std::process::id().to_string());
    let mut rustc = rustc(context);
    rustc.arg("--edition=2021").args(flags).arg(context.write("hook.rs", source).ok()?);
    let built = context.ask(rustc.arg("-o").arg(&draft)).ok()?;
    if !built.succeeded() {
        log::warn!("cannot build {}: {}", path.display(), built.last_words());
    }
    fs::rename(draft, path).ok()
}

/// The compiler that Cargo uses for this command.
pub fn rustc(context: &Context<'_>) -> Command {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let before = context.command.iter().take_while(|word| *word != "nextest");
    rustc.args(before.filter(|word| word.as_encoded_bytes().starts_with(b"+")));
    rustc.current_dir(context.root);
    rustc
}
