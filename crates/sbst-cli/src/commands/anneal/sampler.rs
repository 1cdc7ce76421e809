//! The options that choose a sampler.

use std::ffi::OsString;

use qubo_anneal::{
    Auto, Decomposition, Exact, External, ParallelTempering, Sampler, SimulatedAnnealing,
    SimulatedQuantumAnnealing, Tabu,
};
use serde_json::Value;

#[derive(clap::Args)]
#[command(next_help_heading = "Sampler")]
#[group(skip)]
pub struct SamplerOptions {
    /// One of the built-in samplers, which are all classical
    #[arg(long, value_name = "NAME", ignore_case = true, default_value = "auto", group = "kind")]
    sampler: Name,
    /// A dimod sampler instead, such as dwave.system:DWaveSampler
    #[arg(long, value_name = "MODULE:NAME", groups = ["kind", "outside"])]
    dimod: Option<String>,
    /// The interpreter for --dimod
    #[arg(long, value_name = "PROGRAM", default_value = "python3", requires = "dimod")]
    python: OsString,
    /// A parameter for an outside sampler, such as chain_strength=2.5; may be repeated
    #[arg(long, value_name = "NAME=JSON", value_parser = parameter, requires = "outside")]
    parameter: Vec<(String, Value)>,
    /// Split the model, and give the sampler at most this many variables at a time
    #[arg(long, value_name = "N")]
    part_size: Option<usize>,
    /// The reads of each part [default: the sampler's]
    #[arg(long, value_name = "N", requires = "part_size")]
    part_reads: Option<u64>,
    /// A program of your own instead, with its arguments
    #[arg(last = true, groups = ["kind", "outside"])]
    program: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// Picks and mixes the others
    Auto,
    /// Simulated annealing
    Sa,
    /// Simulated quantum annealing
    Sqa,
    /// Parallel tempering
    Pt,
    /// Tabu search
    Tabu,
    /// Exact search, for up to 48 variables
    Exact,
}

impl SamplerOptions {
    pub fn build(&self) -> Box<dyn Sampler> {
        let sampler = match self.outside() {
            Some(outside) => Box::new(outside),
            None => self.sampler.build(),
        };
        let Some(size) = self.part_size else { return sampler };
        let parts = Decomposition::new(sampler, size);
        Box::new(if let Some(reads) = self.part_reads { parts.part_reads(reads) } else { parts })
    }

    fn outside(&self) -> Option<External> {
        let dimod = self.dimod.as_ref().map(|name| External::dimod(&self.python, name));
        let own = self.program.split_first().map(|(program, rest)| External::new(program, rest));
        let add = |sampler: External, (name, value)| sampler.parameter(name, value);
        Some(self.parameter.iter().cloned().fold(dimod.or(own)?, add))
    }
}

impl Name {
    fn build(self) -> Box<dyn Sampler> {
        match self {
            Self::Auto => Box::new(Auto),
            Self::Sa => Box::new(SimulatedAnnealing::new()),
            Self::Sqa => Box::new(SimulatedQuantumAnnealing::new()),
            Self::Pt => Box::new(ParallelTempering::new()),
            Self::Tabu => Box::new(Tabu::new()),
            Self::Exact => Box::new(Exact),
        }
    }
}

fn parameter(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    let value = serde_json::from_str(value)
        .or(Err("the value must be JSON, so put text in double quotes"))?;
    Ok((name.to_owned(), value))
}
