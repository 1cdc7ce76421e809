//! One walk over the code of a class, without the classes in it.

use java_model::syntax::{
    Annotation, Block, Expr, ExprKind, Literal, MemberDecl, MemberKind, Operator, Pattern,
    Primitive, Span, Stmt, StmtKind, Switch, TypeKind, Variable,
};

use super::coupling::{Coupler, Coupling};
use super::members::declarations;
use super::nesting::Nesting;
use crate::operands::{each_operand, is_comparison};
use crate::subject::{Scanned, Subject};

#[derive(Default)]
pub(super) struct Counts {
    pub complexity: usize,
    pub returns: usize,
    pub loops: usize,
    pub equalities: usize,
    pub tries: usize,
    pub parentheses: usize,
    pub strings: usize,
    pub numbers: usize,
    pub assignments: usize,
    pub arithmetic: usize,
    pub variables: usize,
    pub lambdas: usize,
    pub logs: usize,
    pub nesting: Nesting,
}

struct Counter<'a> {
    file: &'a Scanned<'a>,
    counts: Counts,
    coupler: Coupler<'a>,
    /// How many `if`s, loops and `?:`s are around the code.
    decisions: u32,
}

pub(super) fn count<'a>(class: &Subject<'a>, own_text: &[Span]) -> (Counts, Coupling) {
    let before = |offset| class.file.parentheses.partition_point(|&place| place < offset);
    let parentheses = own_text.iter().map(|part| before(part.end) - before(part.start)).sum();
    let counts = Counts { parentheses, ..Counts::default() };
    let mut counter =
        Counter { file: class.file, counts, coupler: Coupler::new(class), decisions: 0 };

    let annotations = declarations(class).flat_map(|member| &member.annotations);
    let inner = class.written().flat_map(|member| &member.inner_annotations);
    let own = class.decl.annotations.iter().chain(&class.decl.inner_annotations);
    own.chain(annotations).chain(inner).for_each(|mark| counter.annotation(mark));
    class.written().for_each(|member| counter.member(member));
    (counter.counts, counter.coupler.finish())
}

impl<'a> Counter<'a> {
    fn member(&mut self, member: &'a MemberDecl) {
        match member.kind {
            MemberKind::Field => self.declared(member.value.is_some()),
            MemberKind::EnumConstant => {}
            _ => self.counts.complexity += 1,
        }
        self.coupler.head(member);
        member.value.iter().for_each(|value| self.expr(value));
        member.body.iter().for_each(|body| self.block(body));
    }

    fn annotation(&mut self, annotation: &'a Annotation) {
        self.coupler.written(&annotation.ty);
        annotation.values.iter().for_each(|(_, value)| self.expr(value));
    }

    fn declared(&mut self, has_value: bool) {
        self.counts.variables += 1;
        self.counts.assignments += usize::from(has_value);
    }

    fn block(&mut self, block: &'a Block) {
        let depth = self.counts.nesting.depth;
        self.counts.nesting.enter_block();
        block.statements.iter().for_each(|inner| self.statement(inner));
        self.counts.nesting.leave_block(depth);
    }

    fn statement(&mut self, statement: &'a Stmt) {
        let around = (self.counts.nesting.depth, self.decisions);
        match &statement.kind {
            StmtKind::Block(block) => self.block(block),
            StmtKind::Variables(variables) => {
                variables.iter().for_each(|variable| self.coupler.written(&variable.ty));
                self.variables(variables);
            }
            StmtKind::Expr(value) => {
                // The body of a lambda has no semicolon, and is no statement to CK.
                self.counts.logs += usize::from(statement.span != value.span && self.logs(value));
                self.expr(value);
            }
            StmtKind::Yield(value) => self.expr(value),
            StmtKind::If { arms, otherwise } => {
                for (condition, body) in arms {
                    self.branch(Some(condition), body);
                    self.enclosed(condition);
                    self.statement(body);
                }
                otherwise.iter().for_each(|branch| self.statement(branch));
            }
            StmtKind::While { condition, body } | StmtKind::Do { body, condition } => {
                self.counts.loops += 1;
                self.branch(Some(condition), body);
                self.enclosed(condition);
                self.statement(body);
            }
            StmtKind::For { init, condition, update, body } => {
                self.counts.loops += 1;
                self.branch(condition.as_ref(), body);
                for part in init {
                    match &part.kind {
                        StmtKind::Variables(variables) => self.variables(variables),
                        _ => self.statement(part),
                    }
                }
                condition.iter().chain(update).for_each(|part| self.expr(part));
                self.statement(body);
            }
            StmtKind::ForEach { variable, source, body } => {
                self.counts.loops += 1;
                self.branch(Some(source), body);
                self.coupler.generic_parts(&variable.ty);
                self.expr(source);
                self.statement(body);
            }
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Try { resources, body, catches, finally } => {
                self.counts.tries += 1;
                self.counts.complexity += catches.len();
                self.variables(resources);
                self.block(body);
                for catch in catches {
                    self.counts.nesting.enter(false);
                    self.block(&catch.body);
                }
                finally.iter().for_each(|block| self.block(block));
            }
            StmtKind::Synchronized { lock, body } => {
                self.enclosed(lock);
                self.block(body);
            }
            StmtKind::Labeled { body, .. } => self.statement(body),
            StmtKind::Return(value) => {
                self.counts.returns += 1;
                value.iter().for_each(|value| self.typed(value));
            }
            StmtKind::Throw(value) => self.typed(value),
            StmtKind::Assert(parts) => parts.iter().for_each(|part| self.expr(part)),
            StmtKind::Delegate { outer, args, .. } => {
                outer.iter().chain(args).for_each(|part| self.expr(part))
            }
            _ => {}
        }
        (self.counts.nesting.depth, self.decisions) = around;
    }

    fn variables(&mut self, variables: &'a [Variable]) {
        for variable in variables {
            if !variable.name.name.is_empty() {
                self.declared(variable.value.is_some());
            }
            self.coupler.generic_parts(&variable.ty);
            variable.value.iter().for_each(|value| self.expr(value));
        }
    }

    fn switch(&mut self, switch: &'a Switch) {
        let depth = self.counts.nesting.depth;
        self.counts.nesting.enter(true);
        self.enclosed(&switch.subject);
        for case in &switch.cases {
            let labels = case.constants.len() + case.patterns.len() + usize::from(case.is_default);
            (0..labels).for_each(|_| self.counts.nesting.case());
            self.counts.complexity += case.patterns.len();
            case.patterns.iter().for_each(|pattern| self.pattern(pattern));
            for label in case.constants.iter().chain(&case.guard) {
                self.decide(Some(label));
                self.expr(label);
                self.decisions -= 1;
            }
            case.body.statements.iter().for_each(|inner| self.statement(inner));
        }
        self.counts.nesting.depth = depth;
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        self.coupler.written(&pattern.ty);
        pattern.components.iter().flatten().for_each(|component| self.pattern(component));
    }

    /// Enters an `if` or a loop.
    fn branch(&mut self, condition: Option<&Expr>, body: &Stmt) {
        self.decide(condition);
        self.counts.nesting.enter(!matches!(body.kind, StmtKind::Block(_)));
    }

    /// CK looks for `&` and `|` in the text of a condition, so those in literals count too.
    fn decide(&mut self, condition: Option<&Expr>) {
        self.decisions += 1;
        self.counts.complexity += usize::from(!condition.is_some_and(holds_conditional));
        let lexemes = &self.file.lexemes;
        for lexeme in condition.map_or(&[][..], |test| lexemes.within(test.span)) {
            let runs = lexemes.text(lexeme).as_bytes().chunk_by(u8::eq);
            let runs = runs.filter(|run| matches!(run[0], b'&' | b'|'));
            self.counts.complexity += runs.map(|run| run.len().div_ceil(2)).sum::<usize>();
        }
    }

    /// An expression in the parentheses that a statement requires.
    fn enclosed(&mut self, expr: &'a Expr) {
        self.counts.parentheses = self.counts.parentheses.saturating_sub(1);
        self.expr(expr);
    }

    /// An expression whose type counts as coupling.
    fn typed(&mut self, expr: &'a Expr) {
        self.coupler.value(expr);
        self.expr(expr);
    }

    fn expr(&mut self, expr: &'a Expr) {
        let around = self.decisions;
        self.coupler.expr(expr);
        match &expr.kind {
            ExprKind::Literal(Literal::Text(_)) => self.counts.strings += 1,
            ExprKind::Literal(Literal::Primitive(ty)) => {
                self.counts.numbers += usize::from(*ty >= Primitive::Int);
            }
            ExprKind::Assign { .. } => self.counts.assignments += 1,
            ExprKind::Binary { rest, .. } => self.chain(rest),
            ExprKind::Conditional { condition, .. } => self.decide(Some(condition)),
            ExprKind::InstanceOf { value, pattern } => {
                self.coupler.value(value);
                self.pattern(pattern);
            }
            ExprKind::Lambda(lambda) => {
                self.counts.lambdas += 1;
                for param in &lambda.params {
                    self.counts.variables +=
                        usize::from(matches!(param.ty.kind, TypeKind::Inferred));
                    self.coupler.generic_parts(&param.ty);
                }
                self.statement(&lambda.body);
            }
            ExprKind::Switch(switch) => self.switch(switch),
            ExprKind::Annotation(annotation) => self.annotation(annotation),
            _ => {}
        }
        each_operand(expr, |operand| self.expr(operand));
        self.decisions = around;
    }

    fn chain(&mut self, links: &[(Operator, Expr)]) {
        // Eclipse's parser makes one node of `a + b + c`, but only as far as no other operator
        // stands bare between the links.
        let is_bare = |operand: &Expr| {
            let lexemes = &self.file.lexemes;
            matches!(operand.kind, ExprKind::Binary { .. })
                && lexemes
                    .before(operand.span.start)
                    .is_some_and(|lexeme| lexemes.text(lexeme) != "(")
        };
        let merged =
            links.windows(2).take_while(|pair| pair[0].0 == pair[1].0 && !is_bare(&pair[0].1));
        for &(operator, _) in &links[merged.count()..] {
            let counts = &mut self.counts;
            counts.equalities += usize::from(matches!(operator, "==" | "!="));
            counts.complexity += usize::from(self.decisions == 0 && is_comparison(operator));
            counts.arithmetic +=
                usize::from(matches!(operator, "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | ">>>"));
        }
    }

    fn logs(&self, statement: &Expr) -> bool {
        let lexemes = &self.file.lexemes;
        let is_level = |name: &str| {
            let level = name.strip_prefix("at").unwrap_or(name);
            ["info", "warn", "debug", "error", "trace"]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(level))
        };
        matches!(statement.kind, ExprKind::Call { .. })
            && lexemes.within(statement.span).windows(3).any(|three| {
                lexemes.text(&three[0]) == "."
                    && lexemes.text(&three[2]) == "("
                    && is_level(lexemes.text(&three[1]))
            })
    }
}

/// A condition with a `?:` among its operands is counted by that alone.
fn holds_conditional(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary { first, rest } => {
            holds_conditional(first) || rest.iter().any(|link| holds_conditional(&link.1))
        }
        kind => matches!(kind, ExprKind::Conditional { .. }),
    }
}
