//! What `write_atomically` keeps of the file that it replaces.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use sbst_io::{WriteLock, write_atomically};

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_new_file_is_like_any_other_and_an_old_one_keeps_its_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
    write_atomically(&ours, b"one").unwrap();
    fs::write(&plain, b"").unwrap();
    assert_eq!(mode(&ours), mode(&plain));

    fs::set_permissions(&ours, Permissions::from_mode(0o750)).unwrap();
    write_atomically(&ours, b"two").unwrap();
    assert_eq!((mode(&ours), fs::read(&ours).unwrap()), (0o750, b"two".to_vec()));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_link_stays_a_link_even_before_its_target_exists() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    symlink("target", &link).unwrap();
    for content in [b"one", b"two"] {
        write_atomically(&link, content).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(folder.path().join("target")).unwrap(), content);
    }
}

#[test]
fn a_read_only_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    fs::write(&path, b"old").unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    let message = write_atomically(&path, b"new").unwrap_err().to_string();
    assert!(message.ends_with("kept: it is read-only"), "{message}");
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn the_name_asks_for_gzip_and_a_workbook_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [packed, workbook] = ["a.csv.gz", "a.XLSX"].map(|name| folder.path().join(name));
    write_atomically(&packed, b"a,b\n").unwrap();
    let unpacked = flate2::read::GzDecoder::new(fs::File::open(&packed).unwrap());
    assert_eq!(std::io::read_to_string(unpacked).unwrap(), "a,b\n");

    fs::write(&workbook, b"old").unwrap();
    let message = write_atomically(&workbook, b"new").unwrap_err().to_string();
    assert!(message.ends_with("use a .csv file"), "{message}");
    assert_eq!(fs::read(&workbook).unwrap(), b"old");
}

#[test]
fn every_user_may_open_a_new_lock_file() {
    let folder = tempfile::tempdir().unwrap();
    let _lock = WriteLock::acquire(folder.path().join("shared")).unwrap();
    assert_eq!(mode(&folder.path().join(".shared.lock")), 0o666);
}
