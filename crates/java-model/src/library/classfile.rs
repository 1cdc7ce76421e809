//! What a class file declares.

use noak::error::DecodeError;
use noak::reader::attributes::{Exceptions, InnerClasses, Signature};
use noak::reader::cpool::{self, ConstantPool, Index};
use noak::reader::{Attribute, Class, DecodeMany};
use noak::{AccessFlags, MStr};

use crate::syntax::{ClassKind, Flags, MemberKind, Name};

const SYNTHETIC: u16 = 0x1000;

/// A class with its types left as the text of signatures.
#[derive(Default)]
pub(crate) struct ClassFile {
    pub kind: ClassKind,
    pub flags: Flags,
    /// Its type parameters and supertypes.
    pub signature: String,
    /// The binary name of the class that it is a member of.
    pub outer: Option<String>,
    /// Its member types, by simple and binary name.
    pub member_types: Vec<(Name, String)>,
    pub members: Vec<CompiledMember>,
}

pub(crate) struct CompiledMember {
    pub kind: MemberKind,
    pub name: Name,
    pub flags: Flags,
    pub signature: String,
}

impl ClassFile {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, DecodeError> {
        let class = Class::new(bytes)?;
        let (pool, access) = (class.pool(), class.access_flags());
        let kind = [
            (AccessFlags::ANNOTATION, ClassKind::Annotation),
            (AccessFlags::INTERFACE, ClassKind::Interface),
            (AccessFlags::ENUM, ClassKind::Enum),
        ];
        let kind = kind.iter().find(|row| access.contains(row.0)).map_or(ClassKind::Class, |r| r.1);
        let mut file = Self { kind, flags: flags(access), ..Self::default() };
        file.signature = match generic_signature(pool, &class.attributes())? {
            Some(signature) => signature,
            None => (class.super_class().map(Ok).into_iter().chain(class.interfaces()))
                .map(|supertype| Ok(format!("L{};", text(pool.retrieve(supertype?)?.name))))
                .collect::<Result<_, DecodeError>>()?,
        };
        file.read_nesting(name, &class)?;
        file.read_members(&class)?;
        Ok(file)
    }

    fn read_nesting(&mut self, name: &str, class: &Class<'_>) -> Result<(), DecodeError> {
        let pool = class.pool();
        let dotted = |index: Index<cpool::Class<'_>>| -> Result<String, DecodeError> {
            let index = Index::<cpool::Class<'_>>::new(index.as_u16())?;
            Ok(text(pool.retrieve(index)?.name).replace('/', "."))
        };
        let table = class.attributes().find_attribute::<InnerClasses<'_>>(pool)?;
        for entry in table.iter().flat_map(InnerClasses::classes) {
            let entry = entry?;
            let Some((outer, simple)) = entry.outer_class().zip(entry.inner_name()) else {
                continue;
            };
            let (inner, outer) = (dotted(entry.inner_class())?, dotted(outer)?);
            // The length rules out a cycle of outer classes.
            if inner == name && outer.len() < name.len() {
                (self.flags, self.outer) = (flags(entry.inner_access_flags()), Some(outer));
            } else if outer == name {
                self.member_types.push((text(pool.retrieve(simple)?).into(), inner));
            }
        }
        Ok(())
    }

    fn read_members<'a>(&mut self, class: &Class<'a>) -> Result<(), DecodeError> {
        let pool = class.pool();
        let is_inner = self.outer.is_some() && !self.flags.contains(Flags::STATIC);
        let mut add = |access: AccessFlags,
                       [name, descriptor]: [Index<cpool::Utf8<'a>>; 2],
                       attributes: DecodeMany<'a, Attribute<'a>, u16>|
         -> Result<(), DecodeError> {
            if access.contains(AccessFlags::PRIVATE) || access.bits() & SYNTHETIC != 0 {
                return Ok(());
            }
            let (name, mut descriptor) =
                (text(pool.retrieve(name)?), text(pool.retrieve(descriptor)?));
            let kind = match &*name {
                "<clinit>" => return Ok(()),
                "<init>" => MemberKind::Constructor,
                _ if descriptor.starts_with('(') => MemberKind::Method,
                _ => MemberKind::Field,
            };
            if let (MemberKind::Constructor, true, Some((_outer, rest))) =
                (kind, is_inner, descriptor.split_once(';'))
            {
                descriptor = format!("({rest}");
            }
            let mut signature = generic_signature(pool, &attributes)?.unwrap_or(descriptor);
            let thrown = attributes.find_attribute::<Exceptions<'_>>(pool)?;
            let unlisted = if signature.contains('^') { None } else { thrown };
            for class in unlisted.iter().flat_map(Exceptions::exceptions) {
                signature += &format!("^L{};", text(pool.retrieve(class?)?.name));
            }
            self.members.push(CompiledMember {
                kind,
                name: name.into(),
                flags: flags(access),
                signature,
            });
            Ok(())
        };
        for field in class.fields() {
            let field = field?;
            add(field.access_flags(), [field.name(), field.descriptor()], field.attributes())?;
        }
        for method in class.methods() {
            let method = method?;
            add(method.access_flags(), [method.name(), method.descriptor()], method.attributes())?;
        }
        Ok(())
    }
}

/// The packages that a `module-info.class` exports to all modules.
pub(super) fn exported_packages(bytes: &[u8]) -> Option<Vec<String>> {
    let class = Class::new(bytes).ok()?;
    let pool = class.pool();
    let is_module = |attribute: &Attribute<'_>| {
        Index::<cpool::Utf8<'_>>::new(attribute.name().as_u16())
            .and_then(|name| pool.retrieve(name))
            .is_ok_and(|name| name.as_bytes() == b"Module")
    };
    // noak rejects a module without a version, so the attribute is read by hand (JVMS 4.7.25).
    let content = class.attributes().into_iter().flatten().find(is_module)?.content();
    let mut words = content.as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)).skip(3);
    let requires = usize::from(words.next()?);
    let mut packages = Vec::new();
    for _ in 0..words.nth(3 * requires)? {
        let (package, friends) = (words.next()?, words.nth(1)?);
        if friends == 0 {
            let package = pool.get(Index::<cpool::Package<'_>>::new(package).ok()?).ok()?;
            packages.push(text(pool.retrieve(package.name).ok()?).replace('/', "."));
        } else {
            words.nth(usize::from(friends) - 1);
        }
    }
    Some(packages)
}

fn generic_signature<'a>(
    pool: &ConstantPool<'a>,
    attributes: &DecodeMany<'a, Attribute<'a>, u16>,
) -> Result<Option<String>, DecodeError> {
    let found = attributes.find_attribute::<Signature<'_>>(pool)?;
    found.map(|found| pool.retrieve(found.signature()).map(text)).transpose()
}

fn flags(access: AccessFlags) -> Flags {
    Flags::from_bits_truncate(access.bits().into())
}

fn text(name: &MStr) -> String {
    name.to_str().map_or_else(|| name.chars_lossy().collect(), String::from)
}
