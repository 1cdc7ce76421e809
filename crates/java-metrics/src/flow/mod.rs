//! Control-flow graphs of basic blocks, and their measures.
//!
//! ```
//! use java_metrics::flow;
//! use java_model::{Model, Sources};
//!
//! let text = "class A { void f(int n) { while (n > 0) n--; } }";
//! let model = Model::load(Sources { texts: vec![("A.java".into(), text.into())], ..Sources::default() })?;
//! let class = model.class_syntax(model.find_class("A").unwrap()).unwrap();
//!
//! let method = &flow::graphs(class)[0];
//! assert_eq!((method.graph.node_count(), method.branches, method.complexity), (3, 2, 2));
//! assert_eq!(flow::Shape::of(&method.graph).diameter, 2.0);
//! # Ok::<(), java_model::Error>(())
//! ```

mod builder;
mod connectivity;
mod expressions;
mod shape;
mod simple;
mod sizes;
mod spectrum;
mod statements;

use java_model::syntax::{ClassDecl, Name, Span};
use petgraph::graph::DiGraph;

use self::builder::Builder;
pub use self::shape::Shape;
pub(crate) use self::shape::{Shapes, TOO_LARGE};
pub(crate) use self::sizes::Sizes;

/// Basic blocks, each with the offset in the file where its code starts. The first node is the
/// entry, and leads to all others. The last is the exit, unless the code never ends.
pub type Graph = DiGraph<u32, Edge>;

/// Why control passes from one block to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edge {
    /// It always does, or the block ends a `finally`.
    Next,
    /// A condition holds.
    True,
    /// A condition does not hold.
    False,
    /// A switch chooses it.
    Case,
    /// An exception is thrown, or may be.
    Exception,
}

/// The control flow of one method, constructor, initializer or lambda.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Flow {
    /// The member that it is, or is in.
    pub member: Name,
    /// Its code.
    pub span: Span,
    /// Its graph.
    pub graph: Graph,
    /// The outcomes of its conditions and switches.
    pub branches: usize,
    /// McCabe's number: 1, plus one for each condition, catch, and outcome of a switch but one.
    pub complexity: usize,
}

/// The graph of each member that has a body, and of each lambda, without the classes inside.
/// The initializer of a field has one only if it branches.
pub fn graphs(class: &ClassDecl) -> Vec<Flow> {
    let mut all = Vec::new();
    for member in &class.members {
        let (name, mut lambdas) = (&member.name.name, Vec::new());
        if let Some(body) = &member.body {
            all.push(Builder::build(name, body.span, &mut lambdas, |builder| builder.block(body)));
        } else if let Some(value) = &member.value {
            let flow =
                Builder::build(name, value.span, &mut lambdas, |builder| builder.value(value));
            all.extend((flow.branches > 0).then_some(flow));
        }
        let mut next = 0;
        while let Some(&body) = lambdas.get(next) {
            next += 1;
            all.push(Builder::build(name, body.span, &mut lambdas, |builder| {
                builder.statement(body)
            }));
        }
    }
    all
}
