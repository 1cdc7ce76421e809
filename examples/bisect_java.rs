//! Finds the commit that fixed a bug, in a small history of which no revision compiles any more.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use java_minimizer::{Repository, Search, Setup};

fn main() -> Result<()> {
    let setup = Setup::default();
    if setup.jdk.is_none() {
        println!("Bisection needs a JDK and git.");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    write_history(folder.path())?;

    let search = Search::new("HEAD~5", "HEAD", "shop.TillTest::main");
    let result = Repository::open(&folder)?.bisect(&search, &setup)?;
    for probe in &result.tried {
        let subject = probe.commit.as_ref().map_or("", |commit| &commit.subject);
        let is_first = result.first_changed.as_deref() == Some(probe.id());
        let mark = if is_first { "  <- the fix" } else { "" };
        println!("{subject}: {} repairs, {}{mark}", probe.repairs.len(), probe.outcome);
    }
    Ok(())
}

/// Six versions of the shop. From the fourth on, it pads the pence.
fn write_history(folder: &Path) -> Result<()> {
    let git = |arguments: &[&str]| {
        let author = ["-c", "user.name=Shop", "-c", "user.email=shop@example.org"];
        let output =
            Command::new("git").current_dir(folder).args(author).args(arguments).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    };
    let shop = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/java");
    git(&["init"])?;
    git(&["--work-tree", shop, "add", "."])?;
    git(&["restore", "."])?;
    let currency = folder.join("src/main/java/shop/enum/Currency.java");
    for version in 1..=6 {
        if version == 4 {
            let text =
                String::from_utf8_lossy(&fs::read(&currency)?).replace('\u{fffd}', "\\u00a3");
            fs::write(&currency, text.replace("pence % 100", "pence / 10 % 10 + pence % 10"))?;
        }
        git(&[
            "commit",
            "--all",
            "--allow-empty",
            "--no-gpg-sign",
            "-m",
            &format!("Version {version}"),
        ])?;
    }
    Ok(())
}
