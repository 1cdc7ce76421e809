use rand::{RngExt, SeedableRng};
use sbst_traits::{Seed, require_within};
use serde::{Deserialize, Serialize};

use super::{Branch, Distances, Subject, Targets};
use crate::encoding::{Value, Variable};
use crate::{Error, Mixed, SearchRng, Sequence};

/// The fields that a program's functions share.
const FIELDS: usize = 4;

/// What kind of [`Program`] to generate. The shares are chances for each branch, and the branches
/// that are of none of these kinds test an order, such as `a < b + 7`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The number of branches, each with two targets.
    pub branches: usize,
    /// The number of functions among which they are divided.
    pub functions: usize,
    /// The number of integers that each function takes.
    pub arguments: usize,
    /// Arguments lie from minus this to this.
    pub range: i64,
    /// The most calls in a test.
    pub calls: usize,
    /// The chance that a branch lies within the one before it.
    pub nesting: f64,
    /// The share that test an equality of a sum, a difference, a remainder or a quotient.
    pub equalities: f64,
    /// The share that test a hash, and so give no guidance.
    pub flags: f64,
    /// The share that test a field, which counts the times that other branches were taken.
    pub stateful: f64,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            branches: 50,
            functions: 5,
            arguments: 4,
            range: 10_000,
            calls: 5,
            nesting: 0.6,
            equalities: 0.3,
            flags: 0.1,
            stateful: 0.1,
        }
    }
}

/// A made-up program to compare algorithms on. A test is a sequence of calls, each a function's
/// number and its arguments. As in real code, some targets cannot be covered.
///
/// ```
/// use moea_engine::Budget;
/// use moea_engine::coverage::{Program, Shape, cover};
///
/// let program = Program::generate(Shape { branches: 20, ..Shape::default() }, 1)?;
/// let suite = cover(program.encoding(), program.targets(), &program, Budget::evaluations(2_000))?;
/// assert!(suite.coverage() > 0.5);
/// # Ok::<(), moea_engine::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Program {
    shape: Shape,
    conditions: Vec<Condition>,
    /// The branches of each function's body.
    bodies: Vec<Vec<usize>>,
    /// The branches directly behind each target.
    blocks: Vec<Vec<usize>>,
}

/// It compares the argument `left`, perhaps with the argument `right`, to a `constant`.
#[derive(Debug, Clone, Copy)]
struct Condition {
    kind: Kind,
    left: usize,
    right: Option<usize>,
    constant: i64,
    /// The field that its true outcome counts up, or that it tests.
    field: usize,
}

#[derive(Debug, Clone, Copy)]
enum Kind {
    Less,
    Equal,
    Remainder(i64),
    Quotient(i64),
    /// One value in 2 to this power has the flag.
    Flag(u32),
    Field(i64),
}

impl Program {
    /// The same shape and seed always give the same program.
    pub fn generate(shape: Shape, seed: impl Into<Seed>) -> Result<Self, Error> {
        require_within("branches", shape.branches, 1..=1_000_000)?;
        require_within("functions", shape.functions, 1..=shape.branches)?;
        require_within("arguments", shape.arguments, 1..=1_000)?;
        require_within("range", shape.range, 1..=1 << 50)?;
        require_within("calls", shape.calls, 1..=1_000)?;
        require_within("nesting", shape.nesting, 0.0..=1.0)?;
        require_within("equalities", shape.equalities, 0.0..=1.0)?;
        require_within("flags", shape.flags, 0.0..=1.0)?;
        require_within("stateful", shape.stateful, 0.0..=1.0)?;
        let shares = shape.equalities + shape.flags + shape.stateful;
        require_within("the sum of the shares", shares, 0.0..=1.0 + 1e-9)?;

        let rng = &mut SearchRng::from_rng(&mut seed.into().rng());
        let conditions = (0..shape.branches).map(|_| Condition::random(&shape, rng)).collect();
        let mut bodies = vec![Vec::new(); shape.functions];
        let mut blocks = vec![Vec::new(); 2 * shape.branches];
        // The targets around the next branch, from the outside in.
        let mut around: Vec<usize> = Vec::new();
        for branch in 0..shape.branches {
            let body = &mut bodies[branch * shape.functions / shape.branches];
            if body.is_empty() {
                around.clear();
            } else if rng.random_bool(shape.nesting) {
                around.push(2 * (branch - 1) + usize::from(rng.random_bool(0.25)));
            } else {
                around.truncate(rng.random_range(0..=around.len()));
            }
            around.last().map_or(body, |&target| &mut blocks[target]).push(branch);
        }
        Ok(Self { shape, conditions, bodies, blocks })
    }

    /// Its tests.
    pub fn encoding(&self) -> Sequence<Mixed> {
        let Shape { functions, arguments, range, calls, .. } = self.shape;
        let arguments = std::iter::repeat_n(Variable::integer(-range..=range), arguments);
        let call = Mixed::new([Variable::choice(functions)].into_iter().chain(arguments));
        Sequence::new(call, 1..=calls)
    }

    /// Its targets, with their dependencies.
    pub fn targets(&self) -> Targets {
        let pairs = self.blocks.iter().enumerate().flat_map(|(target, block)| {
            block.iter().flat_map(move |branch| [(2 * branch, target), (2 * branch + 1, target)])
        });
        Targets::new(self.blocks.len()).with_dependencies(pairs)
    }
}

impl Subject<[Vec<Value>]> for Program {
    fn run(&self, calls: &[Vec<Value>]) -> Distances {
        let (mut trace, mut fields, mut ahead) = (Distances::new(), [0; FIELDS], Vec::new());
        for call in calls {
            let (body, arguments) = match call.split_first() {
                Some((&Value::Choice(function), arguments))
                    if function < self.bodies.len() && arguments.len() == self.shape.arguments =>
                {
                    (&self.bodies[function], arguments)
                }
                _ => {
                    return Distances::failed_with(format_args!(
                        "{call:?} is no call of this program"
                    ));
                }
            };
            ahead.extend(body.iter().rev());
            while let Some(&branch) = ahead.pop() {
                let condition: &Condition = &self.conditions[branch];
                let holds = trace.branch(branch, condition.test(arguments, &fields));
                if holds
                    && matches!(
                        condition.kind,
                        Kind::Equal | Kind::Remainder(_) | Kind::Quotient(_)
                    )
                {
                    fields[condition.field] += 1;
                }
                ahead.extend(self.blocks[2 * branch + usize::from(!holds)].iter().rev());
            }
        }
        trace
    }
}

impl Condition {
    fn random(shape: &Shape, rng: &mut SearchRng) -> Self {
        let share: f64 = rng.random();
        let kind = if share < shape.equalities {
            let divisor = rng.random_range(2..=shape.range.isqrt() + 1);
            [Kind::Equal, Kind::Equal, Kind::Remainder(divisor), Kind::Quotient(divisor)]
                [rng.random_range(0..4)]
        } else if share < shape.equalities + shape.flags {
            Kind::Flag(rng.random_range(1..=9))
        } else if share < shape.equalities + shape.flags + shape.stateful {
            Kind::Field(rng.random_range(1..=shape.calls as i64))
        } else {
            Kind::Less
        };
        let [left, right] = [(); 2].map(|()| rng.random_range(0..shape.arguments));
        Self {
            kind,
            left,
            right: Some(right).filter(|_| right != left && rng.random()),
            constant: rng.random_range(-shape.range..=shape.range),
            field: rng.random_range(0..FIELDS),
        }
    }

    fn test(&self, arguments: &[Value], fields: &[i64; FIELDS]) -> Branch {
        let argument = |at: usize| arguments[at].as_f64() as i64;
        let value = argument(self.left).wrapping_sub(self.right.map_or(0, argument));
        match self.kind {
            Kind::Less => Branch::less(value, self.constant),
            Kind::Equal => Branch::equal(value, self.constant),
            Kind::Remainder(by) => {
                Branch::equal(value.rem_euclid(by), self.constant.rem_euclid(by))
            }
            Kind::Quotient(by) => Branch::equal(value / by, self.constant / by),
            Kind::Flag(bits) => {
                let mixed = ((value ^ self.constant) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                Branch::flag(
                    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9).leading_zeros()
                        >= bits,
                )
            }
            Kind::Field(count) => Branch::equal(fields[self.field], count),
        }
    }
}
