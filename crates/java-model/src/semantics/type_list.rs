use std::ops::Deref;
use std::sync::Arc;

use crate::Type;

/// The arguments of a class type, or the parts of an intersection. It is cheap to clone.
// Most are empty, and all threads would contend for the count of an empty `Arc`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TypeList(Option<Arc<[Type]>>);

impl Deref for TypeList {
    type Target = [Type];

    fn deref(&self) -> &[Type] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl From<Vec<Type>> for TypeList {
    fn from(types: Vec<Type>) -> Self {
        Self((!types.is_empty()).then(|| types.into()))
    }
}

impl From<Type> for TypeList {
    fn from(only: Type) -> Self {
        Self(Some(Arc::new([only])))
    }
}

impl FromIterator<Type> for TypeList {
    fn from_iter<I: IntoIterator<Item = Type>>(types: I) -> Self {
        let mut types = types.into_iter().peekable();
        Self(types.peek().is_some().then(|| types.collect()))
    }
}
