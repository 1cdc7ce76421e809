use moea_engine::encoding::Item;
use moea_engine::*;

use crate::{Front, Perm, Run, Task};

/// `sbst` has the defaults, `sbst-classic` the published algorithms, and `sbst-u16` small items.
pub fn solve(task: &Task, run: &Run, variant: &str) -> Front {
    let classic = variant == "sbst-classic";
    match task {
        Task::Real(problem) => finish(builder(problem.encoding(), run, classic), problem, run),
        Task::Order(problem) if variant == "sbst-u16" => order::<u16>(problem, run, classic),
        Task::Order(problem) => order::<usize>(problem, run, classic),
    }
}

fn order<I: Item + Sync>(problem: &Perm, run: &Run, classic: bool) -> Front {
    let rate = if classic { 1.0 / problem.items() as f64 } else { 1.0 };
    let builder = builder(Permutation::compact(problem.items()), run, classic);
    finish(
        builder.mutation_rate_per_individual(rate),
        &|order: &[I]| problem.objectives(order),
        run,
    )
}

fn builder<E: Encoding>(encoding: E, run: &Run, classic: bool) -> SearchBuilder<E> {
    let size = run.population;
    let algorithm: Algorithm = match (run.algorithm, classic) {
        ("nsga2", false) => Nsga2::new(size).into(),
        ("nsga2", true) => Nsga2::classic(size).into(),
        ("nsga3", false) => Nsga3::new(size).into(),
        ("nsga3", true) => Nsga3::classic(size).into(),
        ("spea2", false) => Spea2::new(size).into(),
        ("spea2", true) => Spea2::classic(size).into(),
        ("ibea", false) => Ibea::new(size).into(),
        ("ibea", true) => Ibea::classic(size).into(),
        ("mocell", false) => MoCell::new(size).into(),
        ("mocell", true) => MoCell::classic(size).into(),
        ("moead", false) => MoeaD::new(size).into(),
        ("moead", true) => MoeaD::classic(size).into(),
        ("sms", false) => SmsEmoa::new(size).into(),
        ("sms", true) => SmsEmoa::classic(size).into(),
        ("paes", _) => Paes::new(size).into(),
        (other, _) => panic!("unknown algorithm {other}"),
    };
    Search::builder(encoding, algorithm).seed(run.seed).allow_clones(classic)
}

fn finish<T: Sync>(
    builder: SearchBuilder<impl Encoding<Solution = Vec<T>>>,
    problem: &(impl Problem<[T]> + Sync),
    run: &Run,
) -> Front {
    let outcome =
        builder.build().unwrap().run(problem, Budget::evaluations(run.evaluations as u64));
    outcome.unwrap().solutions.iter().map(|solution| solution.objectives().to_vec()).collect()
}
