//! What holds for every reader and writer: files as people save them, limits, damage, names that
//! stay text, and writes that fail.
#![cfg(unix)]

mod class_files;
mod fuzz;
mod limits;
mod mutation;
mod names;
mod saved;
mod stored;
mod workbook;
mod writers;

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

const STUDY: &str = r#"command = ["sh", "-c", "echo $1", "sh", "{size}", "{subject}"]
subjects = "subjects.csv"
[parameters]
size = { values = [1, 2, 3], default = 2 }
"#;

/// A folder to run `sbst` in.
struct Folder(TempDir);

struct Ended {
    /// `None` after a signal.
    status: Option<i32>,
    printed: String,
    message: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        // ext4 waits for the disk when a file is emptied and written again.
        let _ = fs::remove_file(self.path(name));
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `sbst` after a line of shell, such as one that sets limits.
    fn run_after(&self, preparation: &str, arguments: &str) -> Ended {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("{preparation}; exec \"$@\""),
            "sh",
            env!("CARGO_BIN_EXE_sbst"),
        ]);
        let output = shell.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [printed, message] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ended { status: output.status.code(), printed, message }
    }

    /// What a call that must not be refused prints.
    fn run(&self, arguments: &str) -> String {
        let ended = self.run_after(":", arguments);
        assert!(matches!(ended.status, Some(0 | 1)), "{arguments}: {}", ended.message);
        ended.printed
    }
}

impl Ended {
    #[track_caller]
    fn assert_refused(&self, cause: &str) {
        let Self { status, message, .. } = self;
        assert!(
            *status == Some(2) && message.contains(cause),
            "{cause}: {status:?}, {message:.300}"
        );
    }
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
