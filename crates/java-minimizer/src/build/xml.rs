//! The elements of a build file, each of which knows those around it.

use std::iter;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::layout::head;

#[derive(Default)]
struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    parent: Option<usize>,
    children: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    all: &'a [Element],
    own: &'a Element,
}

/// What `pick` finds in the elements of a file. One that is not well formed has none.
pub(super) fn in_xml<T>(file: &Path, pick: &dyn Fn(Node) -> Option<T>) -> Vec<T> {
    let all = &parse(&head(file)).unwrap_or_default();
    all.iter().filter_map(|own| pick(Node { all, own })).collect()
}

/// Entities stay as they are written, since no path or encoding needs one.
fn parse(text: &str) -> Option<Vec<Element>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let (mut all, mut open) = (Vec::<Element>::new(), None::<usize>);
    loop {
        match (reader.read_event().ok()?, open) {
            (Event::Start(tag), parent) => {
                let (name, position) = (tag.local_name().into_inner().into(), all.len());
                all.push(Element {
                    name,
                    attributes: attributes(&tag)?,
                    parent,
                    ..Element::default()
                });
                if let Some(parent) = parent {
                    all[parent].children.push(position);
                }
                open = Some(position);
            }
            (Event::End(_), _) => open = all[open?].parent,
            (Event::Text(text), Some(open)) => all[open].text += &text,
            (Event::CData(text), Some(open)) => all[open].text += &text,
            (Event::GeneralRef(name), Some(open)) => all[open].text += &format!("&{};", &*name),
            (Event::Eof, _) => return open.is_none().then_some(all),
            _ => {}
        }
    }
}

fn attributes(tag: &BytesStart) -> Option<Vec<(String, String)>> {
    tag.attributes()
        .map(|pair| pair.ok().map(|pair| (pair.key.0.into(), pair.value.into())))
        .collect()
}

impl<'a> Node<'a> {
    pub fn name(self) -> &'a str {
        &self.own.name
    }

    pub fn text(self) -> String {
        self.own.text.trim().into()
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.own.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { own: &self.all[self.own.parent?], ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.own.children.iter().map(move |&child| Self { own: &self.all[child], ..self })
    }

    /// Itself, or else the nearest element around it, of this name.
    pub fn within(self, name: &str) -> Option<Self> {
        iter::successors(Some(self), |node| node.parent()).find(|node| node.name() == name)
    }
}

#[cfg(test)]
#[test]
fn text_is_kept_as_written_and_a_broken_file_has_no_elements() {
    let text =
        "\u{feff}<!DOCTYPE a [<!ENTITY e 'x'>]><m:a>1<!-- 0 -->&e; & <![CDATA[<]]><b/></m:a>";
    let all = parse(text).unwrap();
    assert_eq!((&*all[0].name, &*all[0].text, all[1].parent), ("a", "1&e; & <", Some(0)));
    assert!(["<a>", "<a></b>", "</a>", "<a b/>"].iter().all(|text| parse(text).is_none()));
}
