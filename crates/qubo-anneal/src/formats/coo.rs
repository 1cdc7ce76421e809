//! `# vartype=BINARY`, then `u v weight` lines, in which `u u` is linear. The numbers are labels.

use super::lines::{Comments, Line, lines, offset_comment, push_terms};
use crate::model::{Labels, within_limit};
use crate::{Error, Format, Label, Model, Vartype};

const NO_VARTYPE: &str = "start a COO file with `# vartype=BINARY` or `# vartype=SPIN`, to say \
                          what its variables are, or give their type (`--vartype`, or `Model::read_as`)";

/// `given` counts where the file states no type.
pub(super) fn parse(text: &str, given: Option<Vartype>) -> Result<Model, Error> {
    let first = lines(text).next().ok_or_else(|| Line::NONE.error("the file is empty"))?;
    let (mut comments, mut terms) = (Comments::default(), Vec::new());
    for line in lines(text) {
        if line.text.starts_with('#') {
            comments.add(line)?;
        } else {
            terms.push(line.term()?);
        }
    }
    let vartype = comments.vartype.or(given).ok_or_else(|| first.error(NO_VARTYPE))?;

    let mut numbers: Vec<_> = terms.iter().flat_map(|&(u, v, _)| [u, v]).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let mut linear = vec![0.0; within_limit(numbers.len())?];
    let labels = if numbers.last().is_none_or(|&last| last < numbers.len()) {
        Labels::Indices(numbers.len())
    } else {
        let index = |number| numbers.partition_point(|&other| other < number);
        terms.iter_mut().for_each(|(u, v, _)| (*u, *v) = (index(*u), index(*v)));
        Labels::new(numbers.into_iter().map(Label::from))?
    };
    terms.extract_if(.., |(u, v, _)| u == v).for_each(|(u, _, weight)| linear[u] += weight);
    Model::labelled(vartype, labels, linear, terms, comments.offset.unwrap_or(0.0))
}

pub(super) fn to_text(model: &Model) -> Result<String, Error> {
    let what = "labels other than numbers from 0 up";
    let number = |label| match label {
        Label::Number(number @ 0..) => Ok(number as usize),
        _ => Err(Error::Unwritable { format: Format::Coo, what }),
    };
    let numbers = model.labels().map(number).collect::<Result<Vec<_>, _>>()?;
    let mut text =
        format!("# vartype={}\n{}", model.vartype(), offset_comment('#', model.offset()));
    // Zeros too, or a variable without couplers would be lost.
    let linear = numbers.iter().zip(model.linear()).map(|(&u, &weight)| (u, u, weight));
    push_terms(&mut text, linear.chain(model.terms().map(|(i, j, w)| (numbers[i], numbers[j], w))));
    Ok(text)
}
