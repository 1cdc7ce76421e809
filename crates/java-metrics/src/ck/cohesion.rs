//! How much the methods of a class have to do with each other.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use java_model::syntax::{Flags, MemberKind, Span};
use petgraph::unionfind::UnionFind;

use crate::metric::share;
use crate::subject::Subject;
use crate::usage::Usage;

/// Cohesion by names. To CK a method mentions a field that is declared above if the field's name
/// stands anywhere from the method's Javadoc to that of the next method, whatever it means there.
#[derive(Default)]
pub(super) struct Mentions {
    pub lack: usize,
    pub normalized_lack: f64,
}

impl Mentions {
    pub fn of(class: &Subject<'_>, own_text: &[Span]) -> Self {
        let (file, lexemes) = (class.file, &class.file.lexemes);
        let start = |span| file.documented(span).start;
        let methods = class.written().filter(|member| member.kind.is_callable());
        let starts: Vec<_> = methods.map(|method| start(method.span)).collect();
        let mut fields = HashMap::default();
        for field in class.written().filter(|member| member.kind == MemberKind::Field) {
            let entry = (fields.len(), start(field.span));
            fields.entry(lexemes.number(&field.name.name)).or_insert(entry);
        }
        let mut mentioned = vec![FixedBitSet::with_capacity(fields.len()); starts.len()];
        let mut mention = |name: Option<u32>, offset: u32| {
            if name.is_some()
                && let Some(&(field, declared)) = fields.get(&name)
                && declared <= offset
                && let Some(method) =
                    starts.partition_point(|&first| first <= offset).checked_sub(1)
            {
                mentioned[method].insert(field);
            }
        };
        for &part in if fields.is_empty() { &[][..] } else { own_text } {
            lexemes
                .within(part)
                .iter()
                .for_each(|lexeme| mention(Some(lexeme.number), lexeme.start));
            for &comment in file.comments(part).iter().filter(|&&comment| file.is_javadoc(comment))
            {
                references(file.source.slice(comment))
                    .for_each(|word| mention(lexemes.number(word), comment.start));
            }
        }
        let (cells, mentions) =
            (fields.len() * starts.len(), mentioned.iter().map(|fields| fields.count_ones(..)));
        let sharing = sharing_pairs(&mentioned.iter().collect::<Vec<_>>(), fields.len());
        Self {
            lack: pairs(starts.len()).saturating_sub(2 * sharing),
            normalized_lack: share(cells - mentions.sum::<usize>(), cells),
        }
    }
}

/// The names that the tags of a Javadoc comment refer to.
fn references(javadoc: &str) -> impl Iterator<Item = &str> {
    let tags = memchr::memchr_iter(b'@', javadoc.as_bytes()).filter_map(|at| {
        let mut words = javadoc[at + 1..].split_ascii_whitespace().filter(|&word| word != "*");
        let refers = matches!(words.next()?, "param" | "link" | "linkplain" | "see" | "value");
        if refers { words.next()?.split('}').next() } else { None }
    });
    tags.flat_map(|tag| tag.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$'))
}

/// Cohesion by what names mean, after Bieman and Kang, "Cohesion and Reuse in an Object-Oriented
/// System". As in CK, calls are not followed, and constructors and static members take part.
pub(super) struct Connections {
    pub tight: f64,
    pub loose: f64,
}

impl Connections {
    pub fn of(usage: &Usage<'_>) -> Self {
        let visible = usage
            .methods
            .iter()
            .filter(|method| !method.0.flags.intersects(Flags::PRIVATE | Flags::IMPLICIT));
        let used: Vec<_> = visible.map(|method| &method.1).collect();
        let mut clusters = UnionFind::new(used.len() + usage.fields);
        for (method, fields) in used.iter().enumerate() {
            fields.ones().for_each(|field| _ = clusters.union(method, used.len() + field));
        }
        let mut labels = clusters.into_labeling();
        labels.truncate(used.len());
        labels.sort_unstable();
        let connected = labels.chunk_by(usize::eq).map(|group| pairs(group.len())).sum();
        let all = pairs(used.len());
        Self { tight: share(sharing_pairs(&used, usage.fields), all), loose: share(connected, all) }
    }
}

fn pairs(count: usize) -> usize {
    count * count.saturating_sub(1) / 2
}

/// How many pairs of methods have a field in common.
fn sharing_pairs(methods: &[&FixedBitSet], fields: usize) -> usize {
    let mut earlier_users = vec![FixedBitSet::with_capacity(methods.len()); fields];
    let mut partners = FixedBitSet::with_capacity(methods.len());
    let counts = methods.iter().enumerate().map(|(method, used)| {
        partners.clear();
        for field in used.ones() {
            partners.union_with(&earlier_users[field]);
            earlier_users[field].insert(method);
        }
        partners.count_ones(..)
    });
    counts.sum()
}
