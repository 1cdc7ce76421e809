//! Folders of output.

use std::fs;
use std::path::Path;

use sbst_io::{FolderError, OutputFolder, WriteError};
use sbst_traits::Format;
use tempfile::TempDir;

const SHARED: OutputFolder = OutputFolder {
    manifest: ".list",
    format: Format::new("list", &[]),
    is_shared: true,
    recognize: |_| Vec::new(),
};

fn write(folder: &Path, names: &[&str], text: &str) -> Result<(), FolderError> {
    SHARED.write(folder, |new| {
        names.iter().for_each(|name| fs::write(new.join(name), text).unwrap());
        Ok(())
    })
}

/// Each visible file with its text.
fn content(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|item| item.unwrap().file_name());
    let mut found: Vec<_> = names
        .map(|name| name.into_string().unwrap())
        .filter(|name| !name.starts_with('.') && folder.join(name).is_file())
        .map(|name| format!("{name}: {}", fs::read_to_string(folder.join(&name)).unwrap()))
        .collect();
    found.sort();
    found
}

/// One folder that can be exchanged, and one that a subfolder keeps in place.
fn in_both_ways(test: impl Fn(&Path)) {
    for subfolder in ["", "mine"] {
        let parent = TempDir::new().unwrap();
        let folder = parent.path().join("out");
        fs::create_dir_all(folder.join(subfolder)).unwrap();
        test(&folder);
        assert!(folder.join(subfolder).is_dir() && !folder.join(OutputFolder::STAGE).exists());
        assert_eq!(fs::read_dir(&parent).unwrap().count(), 1);
    }
}

#[test]
fn the_old_output_goes_and_the_users_files_stay() {
    in_both_ways(|folder| {
        write(folder, &["a", "b", "edited"], "old").unwrap();
        fs::write(folder.join("notes"), "mine").unwrap();
        fs::write(folder.join("edited"), "mine").unwrap();
        write(folder, &["b", "c"], "new").unwrap();
        let expected = ["b: new", "c: new", "edited: mine", "notes: mine"];
        assert_eq!(content(folder), expected);

        for name in ["notes", "edited"] {
            let refusal = write(folder, &["b", name], "newer").unwrap_err().to_string();
            assert!(refusal.contains(&format!("it holds {name},")), "{refusal}");
            assert!(SHARED.check(folder, &[name.into()]).is_err());
        }
        assert_eq!(content(folder), expected);
    });
}

#[test]
fn a_write_that_fails_leaves_the_old_output() {
    in_both_ways(|folder| {
        write(folder, &["a", "b"], "old").unwrap();
        let failed = SHARED.write(folder, |new| {
            fs::write(new.join("a"), "new").unwrap();
            let cause = std::io::ErrorKind::StorageFull.into();
            Err(FolderError::Write(WriteError { path: new.join("b"), cause }))
        });
        assert!(failed.is_err());
        assert_eq!(content(folder), ["a: old", "b: old"]);
    });
}

#[test]
fn writers_take_turns() {
    in_both_ways(|folder| {
        std::thread::scope(|scope| {
            for own in ["w", "x", "y", "z"] {
                scope.spawn(move || (0..20).for_each(|_| write(folder, &["a", own], own).unwrap()));
            }
        });
        let last = fs::read_to_string(folder.join("a")).unwrap();
        assert_eq!(content(folder), [format!("a: {last}"), format!("{last}: {last}")]);
    });
}

#[test]
fn a_manifest_of_another_format_is_not_replaced() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(".list"), "2\n").unwrap();
    assert!(write(folder.path(), &["a"], "new").unwrap_err().to_string().contains(".list"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_older_manifest_is_upgraded_and_a_newer_one_is_left_alone() {
    const NEXT: OutputFolder =
        OutputFolder { format: Format::new("list", &[|text| Ok(text.into())]), ..SHARED };
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("out");
    write(&folder, &["a"], "old").unwrap();
    NEXT.write(&folder, |_| Ok::<_, FolderError>(())).unwrap();
    assert!(!folder.join("a").exists());

    let refusal = write(&folder, &["a"], "new").unwrap_err().to_string();
    assert!(refusal.contains("format version 2 needs a newer release"), "{refusal}");
    assert_eq!(fs::read_to_string(folder.join(".list")).unwrap(), "list, format 2\n");
}
