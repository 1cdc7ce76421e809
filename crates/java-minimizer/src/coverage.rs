//! The methods that really ran, as ground truth.

use std::collections::BTreeSet;

use java_model::syntax::{Flags, MemberKind};
use java_model::{Decl, MemberId, Model};
use serde::{Deserialize, Serialize};

use crate::{Decision, Error, IndexSet, Minimized};

/// The methods that a test ran, each named as in `pkg.Outer$Inner.method(I)V`. Those are the
/// units of a JaCoCo XML report that `sbst_io::Coverage` reads.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Covered(BTreeSet<String>);

impl<S: Into<String>> FromIterator<S> for Covered {
    fn from_iter<I: IntoIterator<Item = S>>(methods: I) -> Self {
        Self(methods.into_iter().map(Into::into).collect())
    }
}

/// How the methods that keep their code compare with those that ran. Constructors count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The methods that keep their code.
    pub kept: usize,
    /// The methods that ran.
    pub covered: usize,
    /// The share of those kept that ran; 1 if none is kept.
    pub precision: f64,
    /// The share of those that ran that is kept.
    pub recall: f64,
}

impl Covered {
    /// The source members among them, of which there must be some.
    pub(crate) fn members(&self, model: &Model) -> Result<IndexSet<MemberId>, Error> {
        let members: IndexSet<_> = self.0.iter().filter_map(|name| member(model, name)).collect();
        if members.is_empty() { Err(Error::ForeignCoverage) } else { Ok(members) }
    }
}

fn member(model: &Model, unit: &str) -> Option<MemberId> {
    let (name, descriptor) = unit.split_once('(')?;
    let ((class, name), (params, _)) = (name.rsplit_once('.')?, descriptor.split_once(')')?);
    let class = model.source_class(class)?;
    let written =
        model.members_named(class, name).filter(|&member| model.member(member).kind.is_callable());
    let written = written.map(|member| (member, model.parameter_descriptor(member)));
    // The compiler adds parameters to the constructors of enums, inner and local classes.
    let matching = written.filter(|(member, own)| match model.member(*member).kind {
        MemberKind::Constructor
            if model.class(class).outer.is_some()
                || model.class(class).flags.contains(Flags::STATIC) =>
        {
            params.contains(own)
        }
        _ => params == own,
    });
    matching.max_by_key(|(_, own)| (params.ends_with(own), own.len())).map(|(pair, _)| pair)
}

impl Minimized<'_> {
    /// Precision and recall against the methods that the same tests ran.
    /// Fails if none of those is in the sources.
    pub fn accuracy(&self, covered: &Covered) -> Result<Accuracy, Error> {
        let model = &self.minimizer.model;
        let is_kept = |member: &MemberId| self.decision(Decl::Member(*member)) == Decision::Keep;
        let mut ran = covered.members(model)?;
        ran.retain(|&member| model.has_code(member));
        let (kept, both) = (
            self.summary().counts.methods_kept,
            ran.iter().filter(|member| is_kept(member)).count(),
        );
        let share = |whole| if whole == 0 { 1.0 } else { both as f64 / whole as f64 };
        Ok(Accuracy { kept, covered: ran.len(), precision: share(kept), recall: share(ran.len()) })
    }
}
