use super::Tuner;
#[cfg(feature = "files")]
use super::journal::{Identity, Journal};
use super::ledger::Ledger;
#[cfg(feature = "files")]
use crate::files::Folder;
use crate::policy::Request;
use crate::{Outcome, Result};

/// The ledger, and the journal that is told of everything first.
pub(super) struct Books {
    pub ledger: Ledger,
    #[cfg(feature = "files")]
    journal: Option<Journal>,
}

impl Books {
    pub fn open(tuner: &Tuner<'_>) -> Result<Self> {
        let ledger = Ledger::new(&tuner.space, &tuner.subjects, tuner.seed);
        #[cfg(feature = "files")]
        if let Some((folder, command)) = &tuner.folder {
            let (mut ledger, subjects) = (ledger, tuner.subjects.names());
            let identity =
                Identity { command, parameters: &tuner.space, subjects, seed: tuner.seed };
            let journal = Some(Journal::open(
                Folder::at(folder)?,
                &identity,
                &tuner.generator_files,
                &mut ledger,
            )?);
            return Ok(Self { ledger, journal });
        }
        Ok(Self {
            ledger,
            #[cfg(feature = "files")]
            journal: None,
        })
    }

    pub fn plan(&mut self, round: Vec<Request>, is_check: bool) -> Result<()> {
        #[cfg(feature = "files")]
        if let Some(journal) = &mut self.journal {
            journal.plan(&round, is_check)?;
        }
        self.ledger.plan(round, is_check);
        Ok(())
    }

    /// A trial that is reported again, as by a task that Slurm restarted, counts the first time.
    pub fn finish(&mut self, id: usize, outcome: Outcome) -> Result<()> {
        if !self.ledger.is_waiting(id) {
            return Ok(());
        }
        #[cfg(feature = "files")]
        if let Some(journal) = &mut self.journal {
            journal.finish(id, &outcome)?;
            self.ledger.finish(id, outcome).inspect(|beaten| journal.folder.discard(beaten));
            return Ok(());
        }
        self.ledger.finish(id, outcome);
        Ok(())
    }

    pub fn close(&mut self) -> Result<()> {
        #[cfg(feature = "files")]
        if let Some(journal) = &mut self.journal {
            journal.close(&self.ledger)?;
        }
        Ok(())
    }
}
