//! The control flow of statements.

use java_model::syntax::{
    Block, Catch, Expr, ExprKind, Literal, Name, Span, Stmt, StmtKind, Switch, TypeKind, Variable,
};
use smallvec::smallvec;

use super::Edge;
use super::builder::{Builder, Ends, Jump};

impl<'a> Builder<'a, '_> {
    pub fn block(&mut self, block: &'a Block) {
        block.statements.iter().for_each(|inner| self.statement(inner));
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        self.labelled(statement, &mut Vec::new());
    }

    /// `labels` are those directly before the statement.
    fn labelled(&mut self, statement: &'a Stmt, labels: &mut Vec<&'a Name>) {
        let (span, mark) = (statement.span, self.jumps.len());
        match &statement.kind {
            StmtKind::Block(block) => self.block(block),
            StmtKind::Variables(variables) => self.variables(variables),
            StmtKind::Expr(value) => self.run([value], span),
            StmtKind::Delegate { outer, args, .. } => self.run(outer.iter().chain(args), span),
            StmtKind::Synchronized { lock, body } => {
                self.run([lock], span);
                self.block(body);
            }
            StmtKind::If { arms, otherwise } => {
                let mut done = Ends::new();
                for (condition, body) in arms {
                    let fails = self.assume(condition);
                    self.statement(body);
                    done.extend(self.take_ends());
                    self.join(fails);
                }
                otherwise.iter().for_each(|branch| self.statement(branch));
                self.join(done);
            }
            StmtKind::While { condition, body } => {
                self.repeat(span, labels, |builder| builder.assume(condition), body, &[])
            }
            StmtKind::For { init, condition, update, body } => {
                init.iter().for_each(|inner| self.statement(inner));
                let test = |builder: &mut Self| {
                    condition.iter().flat_map(|condition| builder.assume(condition)).collect()
                };
                self.repeat(span, labels, test, body, update);
            }
            StmtKind::ForEach { variable, source, body } => {
                self.run([source], span);
                let test = |builder: &mut Self| {
                    let [more, done] = builder.test(span);
                    builder.join(more);
                    builder.code(variable.name.span);
                    done
                };
                self.repeat(span, labels, test, body, &[]);
            }
            StmtKind::Do { body, condition } => {
                let head = self.label(span);
                self.turn(body, labels);
                let done = self.assume(condition);
                self.lead_to(head);
                self.join(done);
                self.land(mark, |jump| jump == Jump::Break(None));
            }
            StmtKind::Switch(switch) => self.switch(switch, Jump::Break(None)),
            StmtKind::Try { resources, body, catches, finally } => {
                self.guards += u32::from(finally.is_some());
                self.attempt(span, resources, body, catches);
                self.guards -= u32::from(finally.is_some());
                finally.iter().for_each(|block| self.finally(block, mark));
            }
            StmtKind::Labeled { label, body } => {
                labels.push(label);
                self.labelled(body, labels);
                self.land(mark, |jump| jump == Jump::Break(Some(label)));
            }
            StmtKind::Break(label) => self.leave(None, span, Jump::Break(label.as_ref())),
            StmtKind::Continue(label) => self.leave(None, span, Jump::Continue(label.as_ref())),
            StmtKind::Return(value) => self.leave(value.as_ref(), span, Jump::Return),
            StmtKind::Yield(value) => self.leave(Some(value), span, Jump::Yield),
            StmtKind::Throw(value) => self.leave(Some(value), span, Jump::Throw),
            StmtKind::Assert(parts) => {
                let Some(condition) = parts.first() else { return };
                let [holds, fails] = self.condition(condition);
                self.join(fails);
                self.leave(parts.get(1), span, Jump::Throw);
                self.join(holds);
            }
            _ => {}
        }
    }

    pub fn run(&mut self, values: impl IntoIterator<Item = &'a Expr>, span: Span) {
        self.code(span);
        values.into_iter().for_each(|value| self.value(value));
        // What uses a value that took branches comes after they have met.
        self.code(span);
    }

    fn leave(&mut self, value: Option<&'a Expr>, span: Span, jump: Jump<'a>) {
        self.run(value, span);
        self.jump(jump);
    }

    fn variables(&mut self, variables: &'a [Variable]) {
        for variable in variables {
            variable.value.iter().for_each(|value| self.run([value], variable.name.span));
        }
    }

    /// A loop that tests first. The test gives the edges that end it.
    fn repeat(
        &mut self,
        span: Span,
        labels: &[&'a Name],
        test: impl FnOnce(&mut Self) -> Ends,
        body: &'a Stmt,
        update: &'a [Expr],
    ) {
        let (mark, head) = (self.jumps.len(), self.label(span));
        let done = test(self);
        self.turn(body, labels);
        update.iter().for_each(|step| self.run([step], step.span));
        self.lead_to(head);
        self.join(done);
        self.land(mark, |jump| jump == Jump::Break(None));
    }

    fn turn(&mut self, body: &'a Stmt, labels: &[&'a Name]) {
        let mark = self.jumps.len();
        self.statement(body);
        self.land(
            mark,
            |jump| matches!(jump, Jump::Continue(label) if label.is_none_or(|label| labels.contains(&label))),
        );
    }

    /// `exit` is the jump that ends it: `break` for a statement and `yield` for an expression.
    pub fn switch(&mut self, switch: &'a Switch, exit: Jump<'a>) {
        self.run([&switch.subject], switch.subject.span);
        let Some(&(head, _)) = self.take_ends().first() else { return };
        let (mark, chosen): (_, Ends) = (self.jumps.len(), smallvec![(head, Edge::Case)]);
        // Labels with no code between them are one outcome.
        let (mut outcomes, mut is_waiting) = (0, false);
        for case in &switch.cases {
            if !is_waiting {
                outcomes += 1;
                self.join(chosen.clone());
            }
            let refused = case.guard.as_ref().map(|guard| self.assume(guard));
            self.block(&case.body);
            if case.is_rule {
                self.jump(exit);
            }
            is_waiting = case.body.statements.is_empty() && !case.is_rule && refused.is_none();
            refused.into_iter().for_each(|ends| self.join(ends));
        }
        let is_null = |constant: &Expr| matches!(constant.kind, ExprKind::Literal(Literal::Null));
        let is_exhaustive = exit == Jump::Yield
            || switch.cases.iter().any(|case| {
                case.is_default || !case.patterns.is_empty() || case.constants.iter().any(is_null)
            });
        if (!is_exhaustive && !is_waiting) || switch.cases.is_empty() {
            outcomes += 1;
            self.join(chosen);
        }
        self.decide(outcomes);
        self.land(mark, |jump| jump == exit);
    }

    /// Types are not resolved here, so any exception may reach any handler, and may get past all
    /// but one for `Throwable`.
    fn attempt(
        &mut self,
        span: Span,
        resources: &'a [Variable],
        body: &'a Block,
        catches: &'a [Catch],
    ) {
        let mark = self.jumps.len();
        self.guards += 1;
        let is_live = self.label(span).is_some();
        self.variables(resources);
        self.block(body);
        self.guards -= 1;

        let is_raised = |jump| matches!(jump, Jump::Throw | Jump::MayThrow);
        let raised = self.jumps[mark..].iter().filter(|(jump, _)| is_raised(*jump));
        let mut raised: Ends = raised.map(|&(_, end)| end).collect();
        raised.sort_unstable_by_key(|end| end.0);
        raised.dedup();
        if catches.iter().flat_map(|catch| &catch.types).any(|ty| {
            matches!(&ty.kind, TypeKind::Named(path) if path.last().is_some_and(|last| last.ident.name == "Throwable"))
        }) {
            self.take_jumps(mark, is_raised);
        }
        let mut done = self.take_ends();
        for catch in catches {
            self.complexity += usize::from(is_live);
            self.join(raised.clone());
            self.code(catch.name.span);
            self.block(&catch.body);
            done.extend(self.take_ends());
        }
        self.join(done);
    }

    /// The block stands once. All ways out of the `try` lead into it, and go on from its end.
    fn finally(&mut self, block: &'a Block, mark: usize) {
        let (mut onward, completes) = (Vec::new(), !self.ends.is_empty());
        let mut entering = self.take_ends();
        for (jump, end) in self.jumps.drain(mark..) {
            let jump = if jump == Jump::MayThrow { Jump::Throw } else { jump };
            onward.extend((!onward.contains(&jump)).then_some(jump));
            entering.push(end);
        }
        entering.sort_unstable_by_key(|end| (end.0, end.1 as u8));
        entering.dedup();
        self.join(entering);
        self.code(block.span);
        self.block(block);
        let ends = self.take_ends();
        for jump in onward {
            self.join(ends.clone());
            self.jump(jump);
        }
        if completes {
            self.join(ends);
        }
    }
}
