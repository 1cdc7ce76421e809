//! Families of problems, each made for any number of targets.

use moea_engine::coverage::{
    Algorithm, Branch, Distances, Program, SearchBuilder, Shape, Subject, Targets, approach,
};
use moea_engine::encoding::IntegerRange;
use moea_engine::{
    Binary, Budget, Encoding, Integer, Permutation, Real, SearchRng, Seed, Sequence,
};
use rand::RngExt;
use rand::seq::index::sample;

pub const EVALUATIONS: u64 = 10_000;

/// It gives the number of targets that an algorithm covers with a seed.
pub type Problem = Box<dyn Fn(Algorithm, u64) -> usize>;
pub type Family = (&'static str, fn(usize) -> Problem);

/// The default's settings were chosen on these.
pub const CHOSEN_ON: [Family; 8] = [
    ("Programs", |targets| program(targets, Shape::default(), 1)),
    ("Gradient", |targets| by_number(targets, |x, goal| (x - goal).abs() as f64)),
    ("Deceptive", |targets| by_number(targets, |x, goal| (goal - x).rem_euclid(2_000) as f64)),
    ("Sums", sums),
    ("Keywords", keywords),
    ("Needles", needles),
    ("Bit patterns", bit_patterns),
    ("Hidden numbers", hidden_numbers),
];

pub const HELD_OUT: [Family; 8] = [
    ("Deep programs", |targets| {
        let shape = Shape { nesting: 0.85, range: 1_000_000, arguments: 8, ..Shape::default() };
        program(targets, shape, 2)
    }),
    ("Stateful programs", |targets| {
        let shape = Shape { range: 30, calls: 20, flags: 0.2, stateful: 0.3, ..Shape::default() };
        program(targets, shape, 3)
    }),
    ("Plateau", |targets| {
        by_number(targets, |x, goal| if x <= goal { (goal - x) as f64 } else { 100.0 })
    }),
    ("Mostly impossible", mostly_impossible),
    ("Chains", chains),
    ("Balls", balls),
    ("Orders", orders),
    ("Stack machine", stack_machine),
];

fn problem<E, S: ?Sized>(
    encoding: E,
    targets: impl Into<Targets>,
    subject: impl Subject<S> + Sync + 'static,
) -> Problem
where
    E: Encoding<Solution: std::borrow::Borrow<S> + Sync> + Clone + 'static,
{
    let builder = SearchBuilder::new(encoding, targets);
    Box::new(move |algorithm, seed| {
        let mut search = builder.clone().algorithm(algorithm).seed(seed).build().unwrap();
        search.run(&subject, Budget::evaluations(EVALUATIONS)).unwrap().covered.len()
    })
}

fn drawn<T>(count: usize, mut draw: impl FnMut(&mut SearchRng) -> T) -> Vec<T> {
    let rng = &mut rand::SeedableRng::from_rng(&mut Seed::new(count as u64).rng());
    (0..count).map(|_| draw(rng)).collect()
}

fn program(targets: usize, shape: Shape, seed: u64) -> Problem {
    let shape = Shape { branches: targets / 2, functions: targets.div_ceil(40), ..shape };
    let program = Program::generate(shape, seed).unwrap();
    problem(program.encoding(), program.targets(), program)
}

/// As in MIO's paper, a test is a target's number and one value.
fn by_number(targets: usize, distance: fn(i64, i64) -> f64) -> Problem {
    let goals = drawn(targets, |rng| rng.random_range(0..=1_000));
    let subject = move |x: &[i64]| vec![(x[0] as usize, distance(x[1], goals[x[0] as usize]))];
    problem(Integer::new([0..=targets as i64 - 1, 0..=1_000]), targets, subject)
}

/// Nine in ten targets lead towards a value and are not covered there.
fn mostly_impossible(targets: usize) -> Problem {
    let goals = drawn(targets, |rng| rng.random_range(0..=1_000i64));
    let subject = move |x: &[i64]| {
        let target = x[0] as usize;
        vec![(target, ((x[1] - goals[target]).abs() + i64::from(x[0] % 10 > 0)) as f64)]
    };
    problem(Integer::new([0..=targets as i64 - 1, 0..=1_000]), targets, subject)
}

/// Each target wants values for one to three of 30 numbers, and every test is at some distance.
fn sums(targets: usize) -> Problem {
    let goals = drawn(targets, |rng| {
        let count = rng.random_range(1..=3);
        Vec::from_iter(
            sample(rng, 30, count).into_iter().map(|at| (at, rng.random_range(0..=9_999))),
        )
    });
    let subject = move |x: &[i64]| {
        let gaps =
            |goal: &Vec<(usize, i64)>| goal.iter().map(|&(at, to)| (x[at] - to).abs()).sum::<i64>();
        Vec::from_iter(goals.iter().map(|goal| gaps(goal) as f64))
    };
    problem(Integer::uniform(30, 0..=9_999), targets, subject)
}

/// The first two characters of a text choose a bucket of keywords, which the rest is compared with.
fn keywords(targets: usize) -> Problem {
    let words: Vec<String> = drawn(targets, |rng| {
        (0..rng.random_range(2..=8)).map(|_| rng.random_range('a'..='z')).collect()
    });
    let subject = move |codes: &[i64]| {
        let bucket = (95 * codes[0] + codes[1]) as usize % (targets / 5);
        let text: String = codes[2..].iter().map(|&code| code as u8 as char).collect();
        let distance = |at: usize| (at, Branch::equal_text(&text, &words[at]).distance_to(true));
        Vec::from_iter((5 * bucket..5 * bucket + 5).map(distance))
    };
    problem(Sequence::of_values(IntegerRange(32, 126), 2..=14), targets, subject)
}

/// A hash of the whole test covers a target or none, so nothing can beat random tests.
fn needles(targets: usize) -> Problem {
    let subject = move |x: &[i64]| {
        let hash = Seed::new(x[0] as u64).split((x[1] << 20 | x[2]) as u64).value() as usize;
        vec![(hash % targets, f64::from(hash % 10_000 >= targets))]
    };
    problem(Integer::uniform(3, 0..=999_999), targets, subject)
}

/// Each target wants values for 8 to 32 of 64 bits.
fn bit_patterns(targets: usize) -> Problem {
    let goals = drawn(targets, |rng| {
        let count = rng.random_range(8..=32);
        (sample(rng, 64, count).into_iter().map(|at| 1 << at).sum::<u64>(), rng.random::<u64>())
    });
    let subject = move |bits: &[bool]| {
        let word = bits.iter().fold(0, |word, &bit| word << 1 | u64::from(bit));
        Vec::from_iter(
            goals.iter().map(|(mask, goal)| f64::from(((word ^ goal) & mask).count_ones())),
        )
    };
    problem(Binary::new(64), targets, subject)
}

/// Programs again, behind an encoding that has only the operators.
fn hidden_numbers(targets: usize) -> Problem {
    #[derive(Clone)]
    struct Opaque<E>(E);

    impl<E: Encoding> Encoding for Opaque<E> {
        type Solution = E::Solution;

        fn sample(&self, rng: &mut SearchRng) -> E::Solution {
            self.0.sample(rng)
        }

        fn mutate(&self, test: &mut E::Solution, rng: &mut SearchRng) {
            self.0.mutate(test, rng);
        }

        fn crossover(&self, a: &mut E::Solution, b: &mut E::Solution, rng: &mut SearchRng) {
            self.0.crossover(a, b, rng);
        }
    }

    let (branches, functions) = (targets / 2, targets.div_ceil(40));
    let shape = Shape { branches, functions, range: 300, ..Shape::default() };
    let program = Program::generate(shape, 5).unwrap();
    problem(Opaque(program.encoding()), program.targets(), program)
}

/// Chains of ten nested equalities. The subject gives approach levels, and no dependencies.
fn chains(targets: usize) -> Problem {
    let goals = drawn(targets, |rng| rng.random_range(-500..=500i64));
    let subject = move |x: &[i64]| {
        let first = x[0].rem_euclid(targets as i64 / 10) as usize * 10;
        let gap = |depth: usize| (x[depth + 1] - goals[first + depth]).abs() as f64;
        let stuck = (0..10).find(|&depth| gap(depth) > 0.0).unwrap_or(10);
        let distance =
            |depth: usize| depth.checked_sub(stuck).map_or(0.0, |up| approach(up, gap(stuck)));
        Vec::from_iter((0..10).map(|depth| (first + depth, distance(depth))))
    };
    problem(Sequence::of_values(IntegerRange(-500, 500), 11..=11), targets, subject)
}

/// Each target is a small ball in three of ten real numbers.
fn balls(targets: usize) -> Problem {
    let goals = drawn(targets, |rng| {
        let axes = sample(rng, 10, 3);
        let centre = [0, 1, 2].map(|at| (axes.index(at), rng.random_range(-1.0..1.0)));
        (centre, 0.1f64.powf(rng.random_range(1.0..3.0)))
    });
    let subject = move |x: &[f64]| {
        let outside = |(centre, radius): &([(usize, f64); 3], f64)| {
            let squares = centre.iter().map(|&(at, to)| (x[at] - to) * (x[at] - to));
            (squares.sum::<f64>().sqrt() - radius).max(0.0)
        };
        Vec::from_iter(goals.iter().map(outside))
    };
    problem(Real::uniform(10, -1.0..=1.0), targets, subject)
}

/// Each target wants three to six of 20 events in a row, and is reached if the first comes early.
fn orders(targets: usize) -> Problem {
    let goals = drawn(targets, |rng| {
        let count = rng.random_range(3..=6);
        sample(rng, 20, count).into_vec()
    });
    let subject = move |order: &[usize]| {
        let mut place = [0; 20];
        order.iter().enumerate().for_each(|(at, &event)| place[event] = at);
        let gaps = |goal: &[usize]| {
            goal.windows(2).map(|pair| (place[pair[0]] + 1).abs_diff(place[pair[1]])).sum::<usize>()
        };
        let reached = goals.iter().enumerate().filter(|(_, goal)| place[goal[0]] < 5);
        Distances::from_iter(reached.map(|(target, goal)| (target, gaps(goal) as f64)))
    };
    problem(Permutation::new(20), targets, subject)
}

/// Instructions push, pop or add. At each depth of the stack, some values on top are targets.
fn stack_machine(targets: usize) -> Problem {
    let goals = drawn(targets, |rng| rng.random_range(0..2_000i64));
    let subject = move |code: &[i64]| {
        let mut stack = Vec::new();
        for &instruction in code {
            match (instruction % 4, &mut stack[..]) {
                (0, _) => drop(stack.pop()),
                (1, [.., top]) => *top += instruction / 4,
                _ => stack.push(instruction / 4),
            }
        }
        let (top, each) = (stack.last().unwrap_or(&0), targets / 25);
        let here = (stack.len() * each..targets).take(each);
        Vec::from_iter(here.map(|target| (target, (top - goals[target]).abs() as f64)))
    };
    problem(Sequence::of_values(IntegerRange(0, 399), 0..=40), targets, subject)
}
