//! Where objects may get to, as told by the static types of the values that go there.

use foldhash::HashSet;
use java_model::syntax::ClassKind;
use java_model::{ClassId, Model, Type};

#[derive(Default)]
pub(super) struct Escapes {
    /// Handed to library code.
    handed: HashSet<ClassId>,
    /// Converted to `Object` or to a type variable. Here `Object` itself stands for any class.
    widened: HashSet<ClassId>,
}

impl Escapes {
    pub fn len(&self) -> usize {
        self.handed.len() + self.widened.len()
    }

    /// Library code gets a value, and those that it holds or yields, as its type arguments tell.
    pub fn add_type(&mut self, model: &Model, ty: &Type) {
        let is_class_object =
            ty.class().is_some_and(|class| model.name(class) == "java.lang.Class");
        ty.any(&mut |part| {
            match model.erasure(part) {
                Type::Class(class, _) => _ = self.handed.insert(class),
                Type::Unknown => _ = self.handed.insert(ClassId::OBJECT),
                _ => {}
            }
            self.widen(model, part);
            is_class_object
        });
    }

    /// A value becomes a mere `Object`.
    pub fn widen(&mut self, model: &Model, ty: &Type) {
        match model.erasure(ty).innermost() {
            Type::Class(class, _) if *class != ClassId::OBJECT => _ = self.widened.insert(*class),
            Type::Unknown => _ = self.widened.insert(ClassId::OBJECT),
            _ => {}
        }
    }

    /// Whether a value whose static type is `Object` may be of this class.
    pub fn is_widened(&self, model: &Model, class: ClassId) -> bool {
        let is_enum = |owner| model.class(owner).kind == ClassKind::Enum;
        model.lineage(class).any(|owner| self.widened.contains(&owner) || is_enum(owner))
    }

    /// Whether library code may have an object of this class.
    pub fn includes(&self, model: &Model, class: ClassId) -> bool {
        self.is_widened(model, class)
            && model.lineage(class).any(|owner| self.handed.contains(&owner))
    }
}
