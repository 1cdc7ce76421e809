use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;
use sbst_traits::require;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The name of a variable. Integers, strings and tuples of them convert into one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a label must be an integer, a string or a list of labels")]
pub enum Label {
    /// A number. A model without labels has its indices as labels.
    Number(i64),
    /// A name.
    Name(String),
    /// Several labels, such as a city and its place in a tour.
    Tuple(Vec<Label>),
}

macro_rules! numbers_are_labels {
    ($($number:ty),*) => {$(
        impl From<$number> for Label {
            fn from(number: $number) -> Self {
                i64::try_from(number).map_or_else(|_| Self::Name(number.to_string()), Self::Number)
            }
        }
    )*};
}
numbers_are_labels!(i32, u32, i64, u64, usize);

impl From<&str> for Label {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<String> for Label {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl<T: Into<Label> + Clone> From<&T> for Label {
    fn from(label: &T) -> Self {
        label.clone().into()
    }
}

impl<A: Into<Label>, B: Into<Label>> From<(A, B)> for Label {
    fn from((a, b): (A, B)) -> Self {
        Self::Tuple(vec![a.into(), b.into()])
    }
}

impl<A: Into<Label>, B: Into<Label>, C: Into<Label>> From<(A, B, C)> for Label {
    fn from((a, b, c): (A, B, C)) -> Self {
        Self::Tuple(vec![a.into(), b.into(), c.into()])
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Tuple(parts) => {
                let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
                write!(f, "({})", parts.join(", "))
            }
        }
    }
}

/// The labels of a model's variables, in order.
#[derive(Debug, Clone)]
pub(crate) enum Labels {
    /// This many variables, each labelled with its index.
    Indices(usize),
    Given(Arc<IndexSet<Label>>),
}

impl Labels {
    pub fn new(labels: impl IntoIterator<Item = Label>) -> Result<Self, Error> {
        let mut set = IndexSet::new();
        for label in labels {
            let (index, is_new) = set.insert_full(label);
            require(is_new, "a label", &set[index], "used only once")?;
        }
        Ok(set.into())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Indices(count) => *count,
            Self::Given(labels) => labels.len(),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Label> {
        (0..self.len()).map(|index| self.at(index))
    }

    pub fn at(&self, index: usize) -> Label {
        match self {
            Self::Indices(_) => index.into(),
            Self::Given(labels) => labels[index].clone(),
        }
    }

    pub fn index_of(&self, label: &Label) -> Option<usize> {
        match (self, label) {
            (Self::Given(labels), _) => labels.get_index_of(label),
            (Self::Indices(count), &Label::Number(number)) => {
                usize::try_from(number).ok().filter(|index| index < count)
            }
            _ => None,
        }
    }
}

impl From<IndexSet<Label>> for Labels {
    fn from(labels: IndexSet<Label>) -> Self {
        if labels.iter().enumerate().all(|(index, label)| *label == index.into()) {
            Self::Indices(labels.len())
        } else {
            Self::Given(labels.into())
        }
    }
}

impl PartialEq for Labels {
    // A set's own equality ignores the order.
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
