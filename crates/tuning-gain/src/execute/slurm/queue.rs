//! Slurm's commands. A study's jobs are known by their name, and by their clusters. Both are stored
//! before a job is submitted, so no death of the driver leaves a job that the next one does not know of.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use sbst_io::process::{self, Finished};
use sbst_io::write_atomically;

use crate::error::InFile;
use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(300);

pub(super) struct Queue {
    name: String,
    /// Where the last array went, with commas between. Nothing stands for the local cluster.
    clusters: String,
    clusters_file: PathBuf,
}

impl Queue {
    pub fn of(folder: &Path, options: &[String]) -> Result<Self> {
        let path = folder.join("job-name");
        if !path.exists() {
            std::fs::create_dir_all(folder).in_file(folder)?;
            let unique = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), folder);
            write_atomically(&path, format!("sbst-{unique:016x}\n").as_bytes())?;
        }
        let name = sbst_io::read_text(&path)?.trim().to_owned();
        if !name.starts_with("sbst-") || name.contains(',') {
            return Err(Error::file(&path, "it does not hold a job's name; delete it"));
        }
        let clusters_file = folder.join("clusters");
        let clusters = if clusters_file.exists() {
            sbst_io::read_text(&clusters_file)?.trim().to_owned()
        } else {
            requested_clusters(options)
        };
        Ok(Self { name, clusters, clusters_file })
    }

    pub fn submit(
        &mut self,
        script: &Path,
        tasks: usize,
        options: &[String],
        worker: &[String],
    ) -> Result<()> {
        self.move_to(requested_clusters(options))?;
        let mut sbatch = Command::new("sbatch");
        // Ours come last, since the study is lost to us if one of them is overridden.
        sbatch
            .args(options)
            .arg(format!("--job-name={}", self.name))
            .arg(format!("--array=0-{}", tasks - 1));
        sbatch
            .args(["--output=task-%a.log", "--open-mode=append", "--chdir"])
            .args(script.parent());
        let answer = succeed(sbatch.arg(script).args(worker))?;
        // A site's plugin may have chosen the cluster.
        let named = answer.lines().find_map(|line| line.split_once(" on cluster "));
        match named {
            Some((_, cluster)) => self.move_to(cluster.trim().to_owned()),
            None => Ok(()),
        }
    }

    fn move_to(&mut self, clusters: String) -> Result<()> {
        write_atomically(&self.clusters_file, format!("{clusters}\n").as_bytes())?;
        self.clusters = clusters;
        Ok(())
    }

    /// Whether any job of ours waits or runs, or else what `squeue` said instead.
    pub fn is_busy(&self) -> Result<Result<bool, String>> {
        for mut squeue in self.on_each_cluster("squeue") {
            let ended = run(squeue.args(["--all", "--noheader", "--format=%i"]))?;
            if !ended.succeeded() {
                return Ok(Err(ended.last_words()));
            }
            let is_job = |line: &str| !line.trim().is_empty() && !line.starts_with("CLUSTER:");
            if ended.stdout.lines().any(is_job) {
                return Ok(Ok(true));
            }
        }
        Ok(Ok(false))
    }

    pub fn cancel(&self) -> Result<()> {
        self.on_each_cluster("scancel").try_for_each(|mut scancel| succeed(&mut scancel).map(drop))
    }

    fn on_each_cluster(&self, program: &str) -> impl Iterator<Item = Command> {
        self.clusters.split(',').map(move |cluster| {
            let mut command = Command::new(program);
            command.env_remove("SLURM_CLUSTERS").args(["--name", &self.name]);
            if !cluster.is_empty() {
                command.arg(format!("--clusters={cluster}"));
            }
            command
        })
    }
}

/// The clusters to which `sbatch` may submit with these options, in this environment.
fn requested_clusters(options: &[String]) -> String {
    let variables = ["SBATCH_CLUSTERS", "SLURM_CLUSTERS"].map(std::env::var);
    let inherited = variables.into_iter().flatten().filter(|names| !names.is_empty());
    let mut clusters = Vec::from_iter(inherited).join(",");
    let mut options = options.iter().map(String::as_str);
    while let Some(option) = options.next() {
        let names = match option {
            "-M" | "--cluster" | "--clusters" => options.next(),
            _ => {
                ["-M", "--cluster=", "--clusters="].iter().find_map(|key| option.strip_prefix(key))
            }
        };
        if let Some(names) = names {
            names.trim().clone_into(&mut clusters);
        }
    }
    clusters
}

fn run(command: &mut Command) -> Result<Finished> {
    // A user's own filters would hide our jobs.
    for (name, _) in std::env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_"))
        {
            command.env_remove(name);
        }
    }
    Ok(process::run(command, Some(TIMEOUT), &())?)
}

/// What it printed.
fn succeed(command: &mut Command) -> Result<String> {
    let ended = run(command)?;
    let refusal = || {
        Error::Slurm(format!("{} failed: {}", command.get_program().display(), ended.last_words()))
    };
    ended.succeeded().then(|| ended.stdout.clone()).ok_or_else(refusal)
}
