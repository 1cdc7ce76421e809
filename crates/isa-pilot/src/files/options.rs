//! MATILDA's `options.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sbst_traits::some_of;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::require_share;
use crate::matrix::sample;
use crate::{Classifier, Dataset, Error, Result, Settings, Sifting, TraceMethod};

/// Options for work that is not needed here, or is always done.
const IGNORED: [&str; 16] = [
    "parallel.",
    "outputs.",
    "general.",
    "pilot.ntries",
    "sifted.maxiter",
    "cloister.maxfeatures",
    "pythia.uselibsvm",
    "pythia.skip",
    "pythia.flag",
    "selvars.mindistance",
    "selvars.type",
    "selvars.smallscale",
    "selvars.fileidx",
    "trace.mininstances",
    "trace.minareafrac",
    "pythia.tuning",
];
const NOT_SUPPORTED: [&str; 3] = ["selvars.densityflag", "pythia.ispolykrnl", "pythia.useweights"];

/// What an `options.json` asks for.
#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// The settings, changed as the file says.
    pub settings: Settings,
    /// Whether the file says if higher or lower results are better. If not, the direction in
    /// `settings` is the one that was passed in.
    pub states_direction: bool,
    path: PathBuf,
    features: Vec<String>,
    techniques: Vec<String>,
    share: Option<f64>,
    rows: Option<PathBuf>,
    unknown: Vec<String>,
}

impl Options {
    /// Reads the file. What it does not name stays as in `settings`. Keys may have any case and
    /// underscores, so the MATLAB toolkit's and the Python one's both work.
    pub fn read(path: impl AsRef<Path>, settings: Settings) -> Result<Self> {
        let path = path.as_ref();
        let groups: BTreeMap<String, BTreeMap<String, Value>> =
            serde_json::from_str(&sbst_io::read_text(path)?)
                .map_err(|error| Error::file(path, error))?;
        let entries = groups.into_iter().flat_map(|(group, keys)| {
            keys.into_iter().map(move |(key, value)| (format!("{group}.{key}"), value))
        });
        let entries =
            entries.map(|(name, value)| (name.to_lowercase().replace('_', ""), (name, value)));
        Self::from_keys(Keys(entries.collect()), path, settings)
            .map_err(|problem| Error::file(path, problem))
    }

    /// The part of `data` that the group `selvars` selects. Unknown keys become a note on it.
    pub fn select(&self, mut data: Dataset) -> Result<Dataset> {
        if !self.features.is_empty() {
            data = data.only_features(&self.features)?;
        }
        if !self.techniques.is_empty() {
            data = data.only_techniques(&self.techniques)?;
        }
        let count = data.instances.len();
        if let Some(share) = self.share {
            data = data.rows(&sample(
                count,
                (share * count as f64).round() as usize,
                self.settings.seed,
            ));
        } else if let Some(path) = &self.rows {
            let text = sbst_io::read_text(path)?;
            let row = |word: &str| {
                let row = word.parse().ok().filter(|row| (1..=count).contains(row));
                row.map(|row| row - 1).ok_or_else(|| {
                    Error::file(path, format!("`{word}` is not a row from 1 to {count}"))
                })
            };
            let words = text.split([',', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty());
            data = data.rows(&words.map(row).collect::<Result<Vec<_>>>()?);
        }
        if !self.unknown.is_empty() {
            data.notes.push(format!(
                "Not known in {}: {}.",
                self.path.display(),
                some_of(&self.unknown)
            ));
        }
        Ok(data)
    }

    fn from_keys(mut keys: Keys, path: &Path, mut settings: Settings) -> Result<Self, String> {
        let states_direction =
            keys.0.get("perf.maxperf").is_some_and(|(_, value)| !value.is_null());
        keys.set_stages(&mut settings)?;
        settings.check().map_err(|error| error.to_string())?;
        for key in NOT_SUPPORTED {
            if keys.flag(key)? == Some(true) {
                return Err(format!("`{key}` is not supported; set it to false"));
            }
        }
        if keys.take::<String>("pilot.method")?.is_some_and(|method| method != "standard") {
            return Err("`pilot.method` must be `standard`".into());
        }
        let mut names = |key: &str, prefix: &str| -> Result<Vec<String>, String> {
            let names: Vec<String> = keys.take(key)?.unwrap_or_default();
            Ok(names
                .iter()
                .map(|name| name.strip_prefix(prefix).unwrap_or(name).to_owned())
                .collect())
        };
        let (features, techniques) =
            (names("selvars.feats", "feature_")?, names("selvars.algos", "algo_")?);
        let (mut share, mut rows) = (None, None);
        if keys.flag("selvars.smallscaleflag")? == Some(true) {
            share = keys.take("selvars.smallscale")?.or(Some(0.5));
            let checked = require_share("`selvars.smallscale`", share.unwrap_or_default());
            checked.map_err(|error| error.to_string())?;
        }
        if keys.flag("selvars.fileidxflag")? == Some(true) {
            let list: PathBuf =
                keys.take("selvars.fileidx")?.ok_or("`selvars.fileidx` must name a file")?;
            rows = Some(path.with_file_name("").join(list));
        }
        let unknown = keys
            .0
            .into_iter()
            .filter(|(key, _)| !IGNORED.iter().any(|start| key.starts_with(start)));
        let unknown = unknown.map(|(_, (name, _))| name).collect();
        Ok(Self {
            settings,
            states_direction,
            path: path.to_owned(),
            features,
            techniques,
            share,
            rows,
            unknown,
        })
    }
}

/// The values that were not taken yet, each with its key as the file spells it.
struct Keys(BTreeMap<String, (String, Value)>);

impl Keys {
    fn set_stages(&mut self, settings: &mut Settings) -> Result<(), String> {
        let Settings { goal, scaling, sifting, pilot, cloister, pythia, trace, .. } = settings;
        self.set_flag("perf.maxperf", &mut goal.maximize)?;
        self.set_flag("perf.absperf", &mut goal.absolute)?;
        self.set("perf.epsilon", &mut goal.epsilon)?;
        self.set("perf.betathreshold", &mut goal.beta)?;

        let (preprocesses, clip) =
            (self.flag("auto.preproc")? != Some(false), self.take("prelim.iqrmultiplier")?);
        let (clips, normalizes) = (self.flag("bound.flag")?, self.flag("norm.flag")?);
        scaling.clip =
            if preprocesses && clips != Some(false) { clip.or(scaling.clip) } else { None };
        scaling.normalize = preprocesses && normalizes.unwrap_or(scaling.normalize);
        self.set("prelim.nanthreshold", &mut settings.most_missing)?;

        let mut own = sifting.unwrap_or_default();
        let Sifting { least_correlation, p_value, clusters, trees, restarts, .. } = &mut own;
        self.set("sifted.rho", least_correlation)?;
        self.set("sifted.pval", p_value)?;
        self.set("sifted.k", clusters)?;
        self.set("sifted.ntrees", trees)?;
        self.set("sifted.replicates", restarts)?;
        *sifting = self.flag("sifted.flag")?.unwrap_or(sifting.is_some()).then_some(own);

        self.set_flag("pilot.analytic", &mut pilot.analytic)?;
        self.set("pilot.dims", &mut pilot.dimensions)?;
        self.set("pilot.alpha", &mut pilot.weight)?;
        self.set("cloister.pval", &mut cloister.p_value)?;
        self.set("cloister.cthres", &mut cloister.correlation)?;
        self.set("cloister.corrthreshold", &mut cloister.correlation)?;
        self.set("pythia.cvfolds", &mut pythia.folds)?;
        self.set("pythia.kfold", &mut pythia.folds)?;
        self.set("pythia.ntuningiter", &mut pythia.candidates)?;
        let classifiers = [("knn", Classifier::Neighbours), ("svm", Classifier::Svm)];
        self.set_choice("pythia.classifier", classifiers, &mut pythia.classifier)?;
        let methods = [("legacy", TraceMethod::Clusters), ("trace3", TraceMethod::Shrinking)];
        self.set_choice("trace.method", methods, &mut trace.method)?;
        self.set("trace.pi", &mut trace.purity)?;
        self.set("trace.purity", &mut trace.purity)?;
        self.set_flag("trace.usesim", &mut trace.predicted)?;
        self.set("general.seed", &mut settings.seed)
    }

    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, String> {
        let Some((name, value)) = self.0.remove(key) else { return Ok(None) };
        serde_json::from_value(value).map_err(|error| format!("`{name}`: {error}"))
    }

    /// MATLAB also writes 0 and 1.
    fn flag(&mut self, key: &str) -> Result<Option<bool>, String> {
        if let Some((_, value)) = self.0.get_mut(key)
            && (*value == 0 || *value == 1)
        {
            *value = Value::Bool(*value == 1);
        }
        self.take(key)
    }

    fn set<T: DeserializeOwned>(&mut self, key: &str, setting: &mut T) -> Result<(), String> {
        if let Some(value) = self.take(key)? {
            *setting = value;
        }
        Ok(())
    }

    fn set_flag(&mut self, key: &str, setting: &mut bool) -> Result<(), String> {
        self.flag(key).map(|flag| *setting = flag.unwrap_or(*setting))
    }

    fn set_choice<T>(
        &mut self,
        key: &str,
        choices: [(&str, T); 2],
        setting: &mut T,
    ) -> Result<(), String> {
        let Some(word) = self.take::<String>(key)? else { return Ok(()) };
        let problem =
            format!("`{key}` is `{word}`, but must be `{}` or `{}`", choices[0].0, choices[1].0);
        *setting =
            choices.into_iter().find(|(own, _)| word.eq_ignore_ascii_case(own)).ok_or(problem)?.1;
        Ok(())
    }
}
