//! Makes our Java agent: the sources in `agent/`, compiled against JaCoCo's agent and packed with it.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::context::{Context, Waited};
use crate::symbol::Fingerprint;
use crate::{Error, Result};

macro_rules! sources {
    ($($name:literal),*) => {
        [$((concat!($name, ".java"), include_str!(concat!("agent/", $name, ".java")))),*]
    };
}

const SOURCES: [(&str, &str); 14] = sources![
    "Agent", "Build", "Hooks", "Json", "Junit4", "Junit5", "Keepers", "Lister", "Marks", "Plan",
    "Probes", "Reads", "Reflect", "Rewriter"
];
/// The JDK's classes call ours, so these must be on the boot class path.
const MANIFEST: &str = "Manifest-Version: 1.0\nPremain-Class: sbst.Agent\n\
    Boot-Class-Path: sbst.jar\nCan-Retransform-Classes: true\n";
const DEBIAN_REPOSITORY: &str = "/usr/share/maven-repo";
const FETCHED_JACOCO: &str = "org.jacoco:org.jacoco.agent:0.8.13:jar:runtime";

/// The files of a jar, each with its path.
type Entries = Vec<(String, Vec<u8>)>;

/// Puts the agent into the scratch folder, and gives its path. `maven` is the user's command
/// without its goals.
pub fn install(context: &Context<'_>, maven: &[OsString]) -> Result<PathBuf> {
    let cached = cache_path();
    let is_whole = |jar: &Vec<u8>| unpack(jar).is_ok();
    if let Some(jar) = cached.as_ref().and_then(|path| fs::read(path).ok()).filter(is_whole) {
        return context.write("sbst.jar", jar);
    }
    let jacoco = find_jacoco(maven).or_else(|| fetch_jacoco(context, maven));
    let jacoco = jacoco.ok_or(Error::Unwatchable(format!(
        "JaCoCo's agent is not installed, and Maven could not fetch {FETCHED_JACOCO}"
    )))?;
    let jar = compile(context, jacoco)?;
    // Without a cache, each call only takes a second longer.
    if let Some(path) = cached {
        _ = path.parent().map(fs::create_dir_all);
        _ = fs::write(path, &jar);
    }
    context.write("sbst.jar", jar)
}

fn cache_path() -> Option<PathBuf> {
    let folder = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().find_map(env::var_os);
    let folder = folder.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")))?;
    let all = SOURCES.iter().fold(Fingerprint::of(MANIFEST), |all, (_, text)| all.and(text));
    Some(folder.join(format!("sbst/java-agent-{:016x}.jar", all.0)))
}

/// The newest agent in the user's repository or in Debian's.
fn find_jacoco(maven: &[OsString]) -> Option<Entries> {
    let named = maven.iter().filter_map(|word| word.to_str()?.strip_prefix("-Dmaven.repo.local="));
    let usual = env::home_dir().map(|home| home.join(".m2/repository"));
    let repositories = named.map(PathBuf::from).chain(usual).chain([DEBIAN_REPOSITORY.into()]);
    let folders =
        repositories.filter_map(|own| own.join("org/jacoco/org.jacoco.agent").read_dir().ok());
    let mut versions: Vec<(Vec<u32>, PathBuf)> = folders
        .flatten()
        .filter_map(|entry| {
            let entry = entry.ok()?;
            let numbers: Option<_> =
                entry.file_name().to_str()?.split('.').map(|n| n.parse().ok()).collect();
            Some((numbers?, entry.path()))
        })
        .collect();
    versions.sort_unstable();
    versions.iter().rev().find_map(|(_, folder)| jacoco_in(folder))
}

fn fetch_jacoco(context: &Context<'_>, maven: &[OsString]) -> Option<Entries> {
    let folder = context.scratch.join("jacoco");
    let mut command = Command::new(&maven[0]);
    command.args(&maven[1..]).current_dir(context.root);
    command.args(["--quiet", "dependency:copy"]);
    command.arg(format!("-Dartifact={FETCHED_JACOCO}"));
    command.arg(format!("-DoutputDirectory={}", folder.display()));
    context.start(&mut command).ok()?.wait(&context.deadline);
    jacoco_in(&folder)
}

/// The agent comes as a jar of its own, or wrapped in another.
fn jacoco_in(folder: &Path) -> Option<Entries> {
    folder.read_dir().ok()?.flatten().find_map(|file| {
        let mut entries = unpack(&fs::read(file.path()).ok()?).ok()?;
        if let Some((_, inner)) = entries.iter().find(|(name, _)| name == "jacocoagent.jar") {
            entries = unpack(inner).ok()?;
        }
        entries.retain(|(name, _)| name.starts_with("org/jacoco/agent/rt/internal"));
        // Sealed classes need the ninth version of the ASM in it.
        let (_, opcodes) = entries.iter().find(|(name, _)| name.ends_with("/asm/Opcodes.class"))?;
        let is_recent = opcodes.windows(4).any(|word| word == b"ASM9");
        is_recent.then(|| entries.into_iter().map(relocate).collect())
    })
}

/// Renames JaCoCo's packages, as the project may run an agent of the same version. The new name is
/// as long as the old, so class files stay valid.
fn relocate((name, mut bytes): (String, Vec<u8>)) -> (String, Vec<u8>) {
    for at in 0..bytes.len() {
        if [b"org/jacoco/agent", b"org.jacoco.agent"]
            .iter()
            .any(|old| bytes[at..].starts_with(*old))
        {
            bytes[at..at + 3].copy_from_slice(b"own");
        }
    }
    (name.replacen("org", "own", 1), bytes)
}

fn compile(context: &Context<'_>, mut entries: Entries) -> Result<Vec<u8>> {
    let classes = context.scratch.join("agent");
    let failed = |cause| Error::file(&classes, cause);
    // Each release of JaCoCo has a package of its own, such as `org.jacoco.agent.rt.internal_3570298`.
    let package = entries[0].0.split('/').take(5).collect::<Vec<_>>().join(".");
    let home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/javac"));
    let mut javac = Command::new(home.unwrap_or("javac".into()));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-Xlint:-options"]);
    javac.args(["-proc:none", "-source", "8", "-target", "8", "-d"]).arg(&classes);
    javac.arg("-cp").arg(context.write("jacoco.jar", pack(&entries).map_err(failed)?)?);
    for (name, text) in SOURCES {
        let text = text.replace("import jacoco.", &format!("import {package}."));
        javac.arg(context.write(&format!("agent/{name}"), text)?);
    }
    let waited = context.start(&mut javac).map(|mut program| program.wait(&context.deadline));
    if !matches!(waited, Ok(Waited::Exited(status)) if status.success()) {
        let problem = "sbst's agent needs the javac of JDK 8 or later, in JAVA_HOME or on the PATH";
        return Err(Error::Unwatchable(problem.into()));
    }
    entries.insert(0, ("META-INF/MANIFEST.MF".into(), MANIFEST.into()));
    for file in classes.join("sbst").read_dir().map_err(failed)?.flatten() {
        let name = format!("sbst/{}", file.file_name().display());
        entries.push((name, fs::read(file.path()).map_err(failed)?));
    }
    pack(&entries).map_err(failed)
}

fn unpack(jar: &[u8]) -> io::Result<Entries> {
    let mut archive = ZipArchive::new(Cursor::new(jar))?;
    let mut entries = Vec::new();
    for at in 0..archive.len() {
        let (mut file, mut bytes) = (archive.by_index(at)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        if file.is_file() {
            entries.push((String::from_utf8_lossy(file.name_raw()).into(), bytes));
        }
    }
    Ok(entries)
}

fn pack(entries: &Entries) -> io::Result<Vec<u8>> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        jar.start_file(
            name,
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}
