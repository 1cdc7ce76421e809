//! The control flow of expressions. As in bytecode, a comparison branches even where only its
//! value is wanted.

use java_model::syntax::{Expr, ExprKind, Literal, Operator, Primitive};

use super::builder::{Builder, Ends, Jump};
use crate::operands::{each_operand, is_comparison};

impl<'a> Builder<'a, '_> {
    pub fn value(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Lambda(lambda) => self.lambdas.push(&lambda.body),
            ExprKind::Switch(switch) => self.switch(switch, Jump::Yield),
            ExprKind::Conditional { condition, then, otherwise } => {
                let mut done = Ends::new();
                for (ends, value) in self.condition(condition).into_iter().zip([then, otherwise]) {
                    self.join(ends);
                    self.run([&**value], value.span);
                    done.extend(self.take_ends());
                }
                self.join(done);
            }
            ExprKind::Unary { operator: "!", .. } => {
                self.truth_value(|builder| builder.condition(expr), expr)
            }
            ExprKind::InstanceOf { pattern, .. }
                if pattern.binding.is_some() || pattern.components.is_some() =>
            {
                self.truth_value(|builder| builder.condition(expr), expr);
            }
            ExprKind::Binary { rest, .. } if rest.last().is_some_and(|link| is_logical(link.0)) => {
                self.truth_value(|builder| builder.condition(expr), expr);
            }
            ExprKind::Binary { first, rest } => self.chain(first, rest),
            _ => each_operand(expr, |operand| self.value(operand)),
        }
    }

    /// Operators other than `&&` and `||`.
    fn chain(&mut self, first: &'a Expr, links: &'a [(Operator, Expr)]) {
        self.value(first);
        for (operator, operand) in links {
            self.value(operand);
            if is_comparison(operator) {
                self.truth_value(|builder| builder.test(operand.span), operand);
            }
        }
    }

    /// Gives each outcome a block that yields `true` or `false`.
    fn truth_value(&mut self, test: impl FnOnce(&mut Self) -> [Ends; 2], at: &Expr) {
        let outcomes = test(self).map(|ends| {
            self.join(ends);
            self.code(at.span);
            self.take_ends()
        });
        outcomes.into_iter().for_each(|ends| self.join(ends));
    }

    /// Goes on where a condition holds, and gives the edges where it does not.
    pub fn assume(&mut self, condition: &'a Expr) -> Ends {
        if constant(condition) == Some(true) {
            self.code(condition.span);
            return Ends::new();
        }
        let [holds, fails] = self.condition(condition);
        self.join(holds);
        fails
    }

    /// The edges for true and for false.
    pub fn condition(&mut self, expr: &'a Expr) -> [Ends; 2] {
        if let Some(holds) = constant(expr) {
            self.code(expr.span);
            let ends = self.take_ends();
            return if holds { [ends, Ends::new()] } else { [Ends::new(), ends] };
        }
        match &expr.kind {
            ExprKind::Unary { operator: "!", operand } => {
                let [holds, fails] = self.condition(operand);
                [fails, holds]
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let mut all = [Ends::new(), Ends::new()];
                for (ends, value) in self.condition(condition).into_iter().zip([then, otherwise]) {
                    self.join(ends);
                    all.iter_mut()
                        .zip(self.condition(value))
                        .for_each(|(all, more)| all.extend(more));
                }
                all
            }
            ExprKind::Binary { first, rest } => self.logic(first, rest),
            ExprKind::InstanceOf { value, .. } => {
                self.value(value);
                self.test(expr.span)
            }
            _ => {
                self.value(expr);
                self.test(expr.span)
            }
        }
    }

    /// A chain runs from left to right, so `&&` and `||`, which bind least, are at its end.
    fn logic(&mut self, first: &'a Expr, links: &'a [(Operator, Expr)]) -> [Ends; 2] {
        let (plain, logical) =
            links.split_at(links.iter().take_while(|link| !is_logical(link.0)).count());
        let mut outcomes = match plain {
            [] => self.condition(first),
            [before @ .., (_, last)] => {
                self.chain(first, before);
                self.value(last);
                self.test(first.span)
            }
        };
        for (operator, operand) in logical {
            let undecided = usize::from(*operator == "||");
            self.join(std::mem::take(&mut outcomes[undecided]));
            outcomes
                .iter_mut()
                .zip(self.condition(operand))
                .for_each(|(all, more)| all.extend(more));
        }
        outcomes
    }
}

fn is_logical(operator: &str) -> bool {
    matches!(operator, "&&" | "||")
}

/// The value of `true` or `false`, which the syntax tree tells apart only by their lengths.
fn constant(expr: &Expr) -> Option<bool> {
    matches!(expr.kind, ExprKind::Literal(Literal::Primitive(Primitive::Boolean)))
        .then(|| expr.span.range().len() == "true".len())
}
