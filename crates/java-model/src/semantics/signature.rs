//! The grammar of signatures and descriptors (JVMS 4.7.9.1).

use crate::syntax::{Name, Primitive};
use crate::{Decl, Header, Model, Signature, Type};

const MAX_DEPTH: u32 = 64;

/// The names of the type parameters that open a signature.
pub(crate) fn type_param_names(signature: &str) -> Vec<Name> {
    let (mut names, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, byte) in signature.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' => depth -= 1,
            b':' if depth == 1 && start < at => names.push(signature[start..at].into()),
            _ => {}
        }
        if depth == 0 {
            break;
        } else if matches!(byte, b'<' | b';' | b':') {
            start = at + 1;
        }
    }
    names
}

/// Reads the signature of `owner`. What is malformed ends the reading with an unknown type.
pub(crate) struct SignatureReader<'a> {
    pub model: &'a Model,
    pub owner: Decl,
    pub rest: &'a str,
}

impl<'a> SignatureReader<'a> {
    pub fn header(mut self) -> Header {
        Header { bounds: self.bounds(), supertypes: self.list("", 0) }
    }

    pub fn member(mut self) -> Signature {
        let bounds = self.bounds();
        let params = if self.eat("(") { self.list(")", 0) } else { Vec::new() };
        let result = self.ty(0);
        let throws = std::iter::from_fn(|| self.eat("^").then(|| self.ty(0))).collect();
        Signature { bounds, params, result, throws }
    }

    fn bounds(&mut self) -> Vec<Type> {
        let mut all = Vec::new();
        let is_generic = self.eat("<");
        while is_generic && !self.eat(">") && !self.rest.is_empty() {
            self.until(&[':']);
            let mut bounds = Vec::new();
            while self.eat("::") || self.eat(":") {
                bounds.push(self.ty(0));
            }
            all.push(self.model.intersection(bounds));
        }
        all
    }

    /// The types up to `end`, or to the end of the text if that is empty.
    fn list(&mut self, end: &str, depth: u32) -> Vec<Type> {
        let mut types = Vec::new();
        while !self.rest.is_empty() && (end.is_empty() || !self.eat(end)) {
            types.push(self.ty(depth));
        }
        types
    }

    fn ty(&mut self, depth: u32) -> Type {
        let mut letters = self.rest.chars();
        let letter = if depth < MAX_DEPTH { letters.next() } else { None };
        self.rest = letters.as_str();
        match letter {
            Some('L') => self.class(depth + 1),
            Some('T') => {
                let name = self.until(&[';']);
                self.eat(";");
                self.model.compiled_type_var(self.owner, name).map_or(Type::Unknown, Type::Var)
            }
            Some('[') => self.ty(depth + 1).into_array(),
            Some('*') => Type::wildcard(self.model.object(), None),
            Some('+') => Type::wildcard(self.ty(depth + 1), None),
            Some('-') => Type::wildcard(self.model.object(), Some(self.ty(depth + 1))),
            Some('V') => Type::Void,
            _ => match Primitive::TABLE.iter().find(|row| Some(row.2) == letter) {
                Some(row) => Type::Primitive(row.0),
                None => {
                    self.rest = "";
                    Type::Unknown
                }
            },
        }
    }

    fn class(&mut self, depth: u32) -> Type {
        let (mut name, mut args) = (String::new(), Vec::new());
        loop {
            name += &self.until(&['<', ';', '.']).replace('/', ".");
            if self.eat("<") {
                args.splice(0..0, self.list(">", depth));
            }
            if !self.eat(".") {
                self.eat(";");
                return Type::Class(self.model.intern(&name), args.into());
            }
            name.push('$');
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, ends: &[char]) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}
