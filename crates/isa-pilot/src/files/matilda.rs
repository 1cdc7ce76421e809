//! The CSV files that MATILDA writes.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use ndarray::{ArrayView1, ArrayView2, Axis};
use sbst_io::Csv;

use crate::matrix::mean;
use crate::validation::deviation;
use crate::{Analysis, Figures, Parameters, Region, Result, Score};

const FOOTPRINT_HEADER: [&str; 6] = [
    "Area_Good_Normalized",
    "Density_Good_Normalized",
    "Purity_Good",
    "Area_Best_Normalized",
    "Density_Best_Normalized",
    "Purity_Best",
];
const CLASSIFIER_HEADER: [&str; 8] = [
    "Avg_Perf_all_instances",
    "Std_Perf_all_instances",
    "Probability_of_good",
    "Avg_Perf_selected_instances",
    "Std_Perf_selected_instances",
    "CV_model_accuracy",
    "CV_model_precision",
    "CV_model_recall",
];

/// The files whose names do not start with `footprint_`.
const TABLES: [&str; 16] = [
    "algorithm_bin",
    "algorithm_process",
    "algorithm_raw",
    "algorithm_svm",
    "beta_easy",
    "bounds",
    "bounds_prunned",
    "coordinates",
    "feature_process",
    "feature_raw",
    "good_algos",
    "portfolio",
    "portfolio_svm",
    "projection_matrix",
    "recommended",
    "svm_table",
];

impl Analysis {
    /// Whether [`write_tables`](Self::write_tables) may replace a file of this name.
    pub fn writes(file: &str) -> bool {
        file.strip_suffix(".csv")
            .is_some_and(|name| name.starts_with("footprint_") || TABLES.contains(&name))
    }

    /// Writes the tables into an empty folder.
    pub(super) fn put_tables(&self, folder: &Path) -> Result<()> {
        let write = |name: &str, table: Csv| Ok(table.write(folder.join(format!("{name}.csv")))?);
        self.write_instances(write)?;

        let (model, footprints) = (&self.model, self.model.footprints());
        write("bounds", outline(&model.boundary().whole))?;
        write("bounds_prunned", outline(&model.boundary().pruned))?;
        let names = file_names(model.techniques());
        for (technique, name) in names.iter().enumerate() {
            write(&format!("footprint_{name}_good"), outline(&footprints.good[technique].region))?;
            write(&format!("footprint_{name}_best"), outline(&footprints.best[technique].region))?;
        }
        let axes = (1..).map(|axis| format!("Z_{{{axis}}}"));
        write(
            "projection_matrix",
            table(model.selected_features(), axes.zip(model.projection().matrix.rows())),
        )?;
        let figures = footprints.good.iter().zip(&footprints.best).map(|(good, best)| {
            [good, best].map(Figures::from).map(|own| [own.area, own.density, own.purity]).concat()
        });
        write(
            "footprint_performance",
            table(FOOTPRINT_HEADER, model.techniques().iter().zip(figures)),
        )?;
        write("svm_table", self.classifiers())
    }

    fn write_instances(&self, write: impl Fn(&str, Csv) -> Result<()>) -> Result<()> {
        let Self { data, outcomes, model, .. } = self;
        let matrix = |name: &str, header: &[String], values: ArrayView2<'_, f64>| {
            write(name, table(header, data.instances.iter().zip(values.rows())))
        };
        let column = |name: &str, header: &str, values: Vec<usize>| {
            write(
                name,
                table([header], data.instances.iter().zip(values.into_iter().map(|value| [value]))),
            )
        };
        let axes = (1..=self.coordinates.ncols()).map(|axis| format!("z_{axis}")).collect_vec();
        let (selected, techniques) =
            (data.features.columns(&model.selection().features), model.techniques());
        matrix("coordinates", &axes, self.coordinates.view())?;
        matrix("feature_raw", selected.names(), selected.values())?;
        matrix("feature_process", selected.names(), self.scaled_features.view())?;
        matrix("algorithm_raw", techniques, data.performance.values())?;
        matrix("algorithm_process", techniques, self.scaled_scores.view())?;
        matrix("algorithm_bin", techniques, outcomes.good.mapv(f64::from).view())?;
        matrix("algorithm_svm", techniques, self.predicted_good.mapv(f64::from).view())?;
        column(
            "good_algos",
            "NumGoodAlgos",
            outcomes.good.mapv(usize::from).sum_axis(Axis(1)).to_vec(),
        )?;
        column("beta_easy", "IsBetaEasy", outcomes.easy.iter().map(|&easy| easy.into()).collect())?;
        column("portfolio", "Best_Algorithm", outcomes.best.iter().map(|best| best + 1).collect())?;
        let chosen =
            self.space_choices.iter().map(|choice| choice.map_or(0, |technique| technique + 1));
        column("portfolio_svm", "Best_Algorithm", chosen.collect())?;
        let recommended = self.recommended.iter().map(|&technique| [&techniques[technique]]);
        write("recommended", table(["Technique"], data.instances.iter().zip(recommended)))
    }

    fn classifiers(&self) -> Csv {
        let row = |technique: usize| {
            let own = self.technique(technique);
            let chosen = where_set(
                self.data.performance.values().column(technique),
                self.predicted_good.column(technique),
            );
            let of_chosen = match chosen.is_empty() {
                true => [String::new(), String::new()],
                false => [mean(chosen.iter().copied()), deviation(&chosen)]
                    .map(|number| number.to_string()),
            };
            let parameters = match own.classifier {
                Parameters::Neighbours { count, distance } => {
                    [count.to_string(), format!("{distance:?}")]
                }
                Parameters::Svm { box_constraint, kernel_scale } => {
                    [box_constraint, kernel_scale].map(|number| number.to_string())
                }
            };
            let overall = [own.mean, own.deviation, own.good].map(|number| number.to_string());
            let rates =
                [own.accuracy, own.precision, own.recall].map(|share| (100.0 * share).to_string());
            (own.name, [&overall[..], &of_chosen, &rates, &parameters].concat())
        };
        let score = |(name, score): (&str, Score)| {
            let cells = [score.mean, score.deviation, score.good]
                .into_iter()
                .map(|number| number.to_string());
            (
                name.to_owned(),
                cells.pad_using(CLASSIFIER_HEADER.len() + 2, |_| String::new()).collect(),
            )
        };
        let scores = self
            .validation
            .iter()
            .flat_map(|scores| [("Oracle", scores.oracle), ("Selector", scores.selector)]);
        let parameters = match self.model.predictor().parameters()[0] {
            Parameters::Neighbours { .. } => ["NumNeighbors", "Distance"],
            Parameters::Svm { .. } => ["BoxConstraint", "KernelScale"],
        };
        let rows = (0..self.model.techniques().len()).map(row).chain(scores.map(score));
        table(CLASSIFIER_HEADER.into_iter().chain(parameters), rows)
    }
}

/// The files that an analysis of these techniques has.
pub(super) fn table_names(techniques: &[String]) -> Vec<PathBuf> {
    let outlines = file_names(techniques).into_iter().cartesian_product(["good", "best"]);
    let outlines = outlines.map(|(name, kind)| format!("footprint_{name}_{kind}"));
    let names = TABLES.into_iter().chain(["footprint_performance"]).map(String::from);
    names.chain(outlines).map(|name| format!("{name}.csv").into()).collect()
}

fn where_set(values: ArrayView1<'_, f64>, flags: ArrayView1<'_, bool>) -> Vec<f64> {
    values.iter().zip(flags).filter(|(_, flag)| **flag).map(|(value, _)| *value).collect()
}

/// Named rows under `Row` and `header`.
fn table(
    header: impl IntoIterator<Item = impl Display>,
    rows: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item = impl Display>)>,
) -> Csv {
    fn named<A, B>(
        name: A,
        cells: impl IntoIterator<Item = B>,
    ) -> impl Iterator<Item = itertools::Either<A, B>> {
        std::iter::once(itertools::Either::Left(name))
            .chain(cells.into_iter().map(itertools::Either::Right))
    }
    let mut table = Csv::new(named("Row", header));
    for (name, cells) in rows {
        table.row(named(name, cells));
    }
    table
}

/// As in MATLAB, a row of NaN stands between rings.
fn outline(region: &Region) -> Csv {
    table(
        ["z_1", "z_2"],
        (1..).map(|at| format!("bnd_pnt_{at}")).zip(region.rings().join(&[f64::NAN; 2])),
    )
}

/// The names as parts of files' names: short, plain, and different even where case is ignored.
fn file_names(names: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let plain = |name: &String| {
        let plain = |c: char| if c.is_alphanumeric() || "+-.".contains(c) { c } else { '_' };
        let mut name: String = name[..name.floor_char_boundary(120)].chars().map(plain).collect();
        while !taken.insert(name.to_lowercase()) {
            name += &format!("_{}", taken.len() + 1);
        }
        name
    };
    names.iter().map(plain).collect()
}
