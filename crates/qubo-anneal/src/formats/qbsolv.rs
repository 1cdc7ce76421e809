//! `c` comments, `p qubo topology variables linear-terms couplers`, then `i j weight` lines.

use super::lines::{Comments, Line, lines, offset_comment, push_terms};
use crate::{Error, Model, Vartype};

const HEADER: &str = "the header `p qubo 0 VARIABLES LINEAR_TERMS COUPLERS`";

pub(super) fn parse(text: &str) -> Result<Model, Error> {
    let (mut header, mut last) = (None::<[usize; 3]>, Line::NONE);
    let (mut terms, mut comments) = (Vec::new(), Comments::default());
    for line in lines(text) {
        last = line;
        match header {
            _ if line.text.starts_with(['c', 'C']) => {
                comments.add(line)?;
                if comments.vartype == Some(Vartype::Spin) {
                    let problem = "a qbsolv file cannot hold spins; write the model as COO";
                    return Err(line.error(problem));
                }
            }
            None => header = Some(parse_header(line)?),
            Some([variables, ..]) => terms.push(line.term_within(0, variables)?),
        }
    }
    let [variables, linear, couplers] =
        header.ok_or_else(|| last.error(format_args!("the file ends without {HEADER}")))?;
    let found_linear = terms.iter().filter(|(i, j, _)| i == j).count();
    last.check_count("linear terms", linear, found_linear)?;
    last.check_count("couplers", couplers, terms.len() - found_linear)?;
    Model::new(Vartype::Binary, vec![0.0; variables], terms, comments.offset.unwrap_or(0.0))
}

fn parse_header(line: Line<'_>) -> Result<[usize; 3], Error> {
    match line.words().collect::<Vec<_>>()[..] {
        ["p" | "P", "qubo", _, variables, linear, couplers] => {
            Ok([line.size(variables)?, line.whole(linear)?, line.whole(couplers)?])
        }
        _ => Err(line.unlike(HEADER)),
    }
}

pub(super) fn to_text(model: &Model) -> String {
    let qubo = model.as_qubo();
    let (variables, couplers) = (qubo.variables(), qubo.couplers().len());
    let mut text = offset_comment('c', qubo.offset());
    text += &format!("p qubo 0 {variables} {variables} {couplers}\n");
    let linear = qubo.linear().iter().enumerate().map(|(i, &weight)| (i, i, weight));
    push_terms(&mut text, linear.chain(qubo.terms()));
    text
}
