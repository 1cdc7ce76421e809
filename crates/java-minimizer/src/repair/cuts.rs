//! Cutting a broken statement out of a body that is otherwise fine.
//!
//! A cut runs from the statement to the end of its block, which the stub keeps from running anyway.
//! What replaces it must leave the compiler's view of the flow as it was.

use java_model::SourceFile;
use java_model::syntax::{Block, ExprKind, MemberDecl, MemberKind, Span, Stmt, StmtKind};

use super::Flaw;

pub(crate) struct Cut {
    pub span: Span,
    /// Where the flaw is.
    pub offset: u32,
    pub flaw: Flaw,
    /// Whether the code that is cut could reach its end.
    pub completes: bool,
    /// The exceptions that are caught around it. It may have been alone in throwing them.
    pub caught: Vec<String>,
}

pub(super) fn around(
    file: &SourceFile,
    member: &MemberDecl,
    flaws: impl Iterator<Item = (u32, Flaw)>,
) -> Vec<Cut> {
    let Some(body) = &member.body else { return Vec::new() };
    let mut cuts: Vec<_> =
        flaws.map(|(offset, flaw)| cut(file, member, body, offset, flaw)).collect();
    cuts.sort_by_key(|cut| (cut.span.start, u32::MAX - cut.span.end, cut.offset));
    cuts.dedup_by(|inner, outer| outer.span.contains(inner.span.start));
    cuts
}

fn cut(file: &SourceFile, member: &MemberDecl, body: &Block, offset: u32, flaw: Flaw) -> Cut {
    let start = member.delegation().map_or(body.span.start + 1, |call| call.end);
    let whole = Span { start, end: start.max(body.span.end.saturating_sub(1)) };
    let completes = member.kind == MemberKind::Initializer;
    let mut cut = Cut { span: whole, offset, flaw, completes, caught: Vec::new() };
    let holds = |statement: &Stmt| statement.span.contains(offset);
    let mut run = &body.statements[..];
    while let Some(position) = run.iter().position(holds) {
        let (statement, mut tail) = (&run[position], &run[position..]);
        // A jump at the end may be what makes the code after a loop or a switch reachable.
        if let [rest @ .., Stmt { kind: StmtKind::Break(_) | StmtKind::Continue(_), .. }] = tail {
            tail = if rest.is_empty() { tail } else { rest };
        }
        cut.span = Span { start: statement.span.start, end: tail[tail.len() - 1].span.end };
        cut.completes = can_complete(tail);
        run = statement.inner().into_iter().find(|run| run.iter().any(holds)).unwrap_or_default();
        if let StmtKind::Try { body, catches, .. } = &statement.kind
            && body.span.contains(offset)
        {
            let types = catches.iter().flat_map(|catch| &catch.types);
            cut.caught.extend(types.map(|ty| file.slice(ty.span).replace(['\r', '\n'], " ")));
        }
    }
    cut
}

/// A rough form of JLS 14.22. Where it errs, `javac` objects and the whole body goes.
fn can_complete(run: &[Stmt]) -> bool {
    let Some(last) = run.last() else { return true };
    let any_branch = || last.inner().into_iter().any(can_complete);
    let is_left = || last.inner().into_iter().flatten().any(breaks);
    match &last.kind {
        StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Yield(_) | StmtKind::Continue(_) => {
            false
        }
        StmtKind::Block(_)
        | StmtKind::Synchronized { .. }
        | StmtKind::If { otherwise: Some(_), .. } => any_branch(),
        StmtKind::Try { body, catches, finally, .. } => {
            (can_complete(&body.statements)
                || catches.iter().any(|catch| can_complete(&catch.body.statements)))
                && finally.iter().all(|block| can_complete(&block.statements))
        }
        StmtKind::While { condition, .. } | StmtKind::Do { condition, .. } => {
            !matches!(condition.kind, ExprKind::Literal(_)) || is_left()
        }
        StmtKind::For { condition: None, .. } => is_left(),
        StmtKind::Switch(switch) if switch.cases.iter().any(|case| case.is_default) => {
            is_left() || last.inner().pop().is_none_or(can_complete)
        }
        _ => true,
    }
}

fn breaks(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::Break(_))
        || statement.inner().into_iter().flatten().any(breaks)
}
