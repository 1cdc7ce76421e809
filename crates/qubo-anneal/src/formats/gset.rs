//! `vertices edges`, then `u v weight` lines with vertices counted from 1.

use super::lines::{Comments, Line, lines, push_terms};
use crate::{Error, Format, Model};

const DIAGONAL: &str = "a graph has no edge from a vertex to itself, so this may be a QUBO in \
                        triplets. To read it as one, delete the header and give the type `binary` \
                        (`--vartype`, or `Model::read_as`). \
                        Each line then counts once, so double the weights off the diagonal if the \
                        file is half of a symmetric matrix, as those of MQLib and Biq Mac are";

/// Whether the first line with data is a header, which unlike a term has no third number. A file
/// that states a type of variables is no graph.
pub(super) fn starts(text: &str) -> bool {
    let is_header = |line: Line<'_>| {
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        let is_remark = |word: &str| word.starts_with(char::is_alphabetic) && !is_number(word);
        line.words().take(2).filter(|word| is_number(word)).count() == 2
            && line.words().nth(2).is_none_or(is_remark)
    };
    let mut comments = lines(text).take_while(|line| line.text.starts_with('#'));
    data(text).next().is_some_and(is_header)
        && comments.all(|comment| matches!(comment.vartype(), Ok(None)))
}

fn data(text: &str) -> impl Iterator<Item = Line<'_>> {
    lines(text).filter(|line| !line.text.starts_with('#'))
}

pub(super) fn parse(text: &str) -> Result<Model, Error> {
    let mut last = data(text).next().unwrap_or(Line::NONE);
    let [vertices, promised, ..] = last.words().collect::<Vec<_>>()[..] else {
        return Err(last.unlike("the header `VERTICES EDGES`"));
    };
    let (vertices, promised, header) = (last.size(vertices)?, last.whole(promised)?, last.number);
    let (mut comments, mut edges) = (Comments::default(), Vec::new());
    for line in lines(text).filter(|line| line.number != header) {
        last = line;
        if line.text.starts_with('#') {
            comments.add(line)?;
            if comments.vartype.is_some() || comments.offset.is_some() {
                return Err(line.error("a graph has no vartype or offset; write the model as COO"));
            }
        } else {
            match line.term_within(1, vertices)? {
                (from, to, _) if from == to => return Err(line.error(DIAGONAL)),
                edge => edges.push(edge),
            }
        }
    }
    last.check_count("edges", promised, edges.len())?;
    Model::max_cut(vertices, edges)
}

pub(super) fn to_text(model: &Model) -> Result<String, Error> {
    let edges = model.terms().map(|(i, j, weight)| (i, j, weight / 2.0));
    if Model::max_cut(model.variables(), edges.clone())?.with_labels(model.labels())? != *model {
        let what = "a model that is not a maximum cut";
        return Err(Error::Unwritable { format: Format::Gset, what });
    }
    let mut text = format!("{} {}\n", model.variables(), model.couplers().len());
    push_terms(&mut text, edges.map(|(i, j, weight)| (i + 1, j + 1, weight)));
    Ok(text)
}
