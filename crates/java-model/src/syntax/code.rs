//! Statements and expressions. Chains of operators and of `else if` are flat, and nothing else
//! nests deeper than a fixed limit, so recursion over them is safe.

use super::{Annotation, ClassIndex, Ident, Name, Primitive, Span, TypeRef};

/// Statements in braces, or those of one `case`.
#[derive(Debug, Clone, Default)]
pub struct Block {
    /// In their order.
    pub statements: Vec<Stmt>,
    /// From brace to brace.
    pub span: Span,
}

/// A parameter, a local variable or a resource.
#[derive(Debug, Clone, Default)]
pub struct Variable {
    /// Its name.
    pub name: Ident,
    /// Its type, as it is written.
    pub ty: TypeRef,
    /// What follows `=`.
    pub value: Option<Expr>,
}

/// A statement.
#[derive(Debug, Clone)]
pub struct Stmt {
    /// Its form and its parts.
    pub kind: StmtKind,
    /// Where it is in the file.
    pub span: Span,
}

/// The forms of a [`Stmt`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum StmtKind {
    /// `;`, or what could not be parsed.
    Empty,
    /// `{ … }`.
    Block(Block),
    /// `int a = 1, b;`.
    Variables(Vec<Variable>),
    /// The declaration of a local class.
    Class(ClassIndex),
    /// An expression and `;`.
    Expr(Expr),
    /// `if`, with each `else if` as a further arm.
    If {
        /// Each condition, and what runs if it holds.
        arms: Vec<(Expr, Stmt)>,
        /// What follows the last `else`.
        otherwise: Option<Box<Stmt>>,
    },
    /// `while (condition) body`.
    While {
        /// Tested before each turn.
        condition: Expr,
        /// What repeats.
        body: Box<Stmt>,
    },
    /// `do body while (condition);`.
    Do {
        /// What repeats.
        body: Box<Stmt>,
        /// Tested after each turn.
        condition: Expr,
    },
    /// `for (init; condition; update) body`.
    For {
        /// Runs once.
        init: Vec<Stmt>,
        /// Tested before each turn.
        condition: Option<Expr>,
        /// Runs after each turn.
        update: Vec<Expr>,
        /// What repeats.
        body: Box<Stmt>,
    },
    /// `for (variable : source) body`.
    ForEach {
        /// Takes each element.
        variable: Box<Variable>,
        /// An array or an `Iterable`.
        source: Expr,
        /// What repeats.
        body: Box<Stmt>,
    },
    /// A switch as a statement.
    Switch(Box<Switch>),
    /// A resource that names an existing variable has only a `value`.
    Try {
        /// What is closed afterwards.
        resources: Vec<Variable>,
        /// What is tried.
        body: Block,
        /// In their order.
        catches: Vec<Catch>,
        /// What runs in any case.
        finally: Option<Block>,
    },
    /// `synchronized (lock) body`.
    Synchronized {
        /// The object whose monitor is held.
        lock: Expr,
        /// What runs meanwhile.
        body: Block,
    },
    /// `label: body`.
    Labeled {
        /// What `break` and `continue` may name.
        label: Name,
        /// The statement that has the label.
        body: Box<Stmt>,
    },
    /// `break`, with its label if it has one.
    Break(Option<Name>),
    /// `continue`, with its label if it has one.
    Continue(Option<Name>),
    /// `return`, with its value if it has one.
    Return(Option<Expr>),
    /// `yield`, or the value after `->` in a switch expression.
    Yield(Expr),
    /// `throw`, with the exception.
    Throw(Expr),
    /// The condition, and the message if there is one.
    Assert(Vec<Expr>),
    /// `this(…)`, `super(…)` or `outer.super(…)`.
    Delegate {
        /// Whether it calls a constructor of the superclass.
        to_super: bool,
        /// What comes before `.super`.
        outer: Option<Expr>,
        /// The arguments.
        args: Vec<Expr>,
    },
}

/// `catch (A | B name) { … }`.
#[derive(Debug, Clone)]
pub struct Catch {
    /// The exceptions that it takes.
    pub types: Vec<TypeRef>,
    /// The variable that holds one.
    pub name: Ident,
    /// The handler.
    pub body: Block,
}

/// A switch statement or expression.
#[derive(Debug, Clone)]
pub struct Switch {
    /// What is switched on.
    pub subject: Expr,
    /// In their order.
    pub cases: Vec<Case>,
}

/// The labels before some statements, and those statements.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The labels that are values.
    pub constants: Vec<Expr>,
    /// The labels that are patterns.
    pub patterns: Vec<Pattern>,
    /// What follows `when`.
    pub guard: Option<Expr>,
    /// Whether `default` is among the labels.
    pub is_default: bool,
    /// Whether it is written with `->`, and so does not fall through.
    pub is_rule: bool,
    /// What runs.
    pub body: Block,
}

/// `T`, `T name` or `T(components)`.
#[derive(Debug, Clone, Default)]
pub struct Pattern {
    /// The type that matches.
    pub ty: TypeRef,
    /// The variable that it declares.
    pub binding: Option<Ident>,
    /// The patterns of a record's components.
    pub components: Option<Vec<Pattern>>,
}

/// An expression, without the parentheses around it.
#[derive(Debug, Clone, Default)]
pub struct Expr {
    /// Its form and its parts.
    pub kind: ExprKind,
    /// Where it is in the file.
    pub span: Span,
}

/// An operator as it is written, such as `>>>=`.
pub type Operator = &'static str;

/// The forms of an [`Expr`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum ExprKind {
    /// What could not be parsed.
    #[default]
    Unknown,
    /// A constant that is written out.
    Literal(Literal),
    /// A variable, or the start of the name of a type or package.
    Name(Name),
    /// A field, or a further part of the name of a type or package.
    Select {
        /// What comes before the dot.
        target: Box<Expr>,
        /// What comes after it.
        name: Ident,
    },
    /// `this` or `Outer.this`.
    This(Option<Box<Expr>>),
    /// `super` or `Outer.super`.
    Super(Option<Box<Expr>>),
    /// A type before `::`.
    Type(TypeRef),
    /// `T.class`.
    ClassLiteral(TypeRef),
    /// `target.<type_args>name(args)`.
    Call {
        /// What comes before the dot.
        target: Option<Box<Expr>>,
        /// The type arguments that are written out.
        type_args: Vec<TypeRef>,
        /// The method.
        name: Ident,
        /// The arguments.
        args: Vec<Expr>,
    },
    /// `outer.new ty(args) body`.
    New {
        /// The enclosing instance, if it is given.
        outer: Option<Box<Expr>>,
        /// The class, or the supertype of an anonymous one.
        ty: TypeRef,
        /// The arguments.
        args: Vec<Expr>,
        /// The anonymous class.
        body: Option<ClassIndex>,
    },
    /// `new T[lengths]`, or `new T[] { elements }`.
    NewArray {
        /// The type of the whole array.
        ty: TypeRef,
        /// The lengths that are given, from the outside in.
        lengths: Vec<Expr>,
        /// The initializer in braces.
        elements: Option<Box<Expr>>,
    },
    /// `{a, b}`.
    Elements(Vec<Expr>),
    /// `array[index]`.
    Index {
        /// What is indexed.
        array: Box<Expr>,
        /// What is in the brackets.
        index: Box<Expr>,
    },
    /// An operator before or after one operand.
    Unary {
        /// Such as `!` or `++`.
        operator: Operator,
        /// What it applies to.
        operand: Box<Expr>,
    },
    /// Operators applied from left to right: `a * b + c`.
    Binary {
        /// The leftmost operand.
        first: Box<Expr>,
        /// Each further operator, and its right operand.
        rest: Vec<(Operator, Expr)>,
    },
    /// `target = value`, or with a compound operator.
    Assign {
        /// What changes.
        target: Box<Expr>,
        /// Such as `=` or `+=`.
        operator: Operator,
        /// The right side.
        value: Box<Expr>,
    },
    /// `condition ? then : otherwise`.
    Conditional {
        /// What is tested.
        condition: Box<Expr>,
        /// The value if it holds.
        then: Box<Expr>,
        /// The value if it does not.
        otherwise: Box<Expr>,
    },
    /// `(A & B) value`.
    Cast {
        /// One type, or those of an intersection.
        types: Vec<TypeRef>,
        /// What is cast.
        value: Box<Expr>,
    },
    /// `value instanceof pattern`.
    InstanceOf {
        /// What is tested.
        value: Box<Expr>,
        /// What it must match.
        pattern: Box<Pattern>,
    },
    /// `params -> body`.
    Lambda(Box<Lambda>),
    /// `target::name`, where the name may be `new`.
    Reference {
        /// An expression or a type.
        target: Box<Expr>,
        /// The method.
        name: Ident,
    },
    /// A switch as an expression.
    Switch(Box<Switch>),
    /// An annotation as the value of another.
    Annotation(Box<Annotation>),
}

/// A literal.
#[derive(Debug, Clone)]
pub enum Literal {
    /// `null`.
    Null,
    /// A number, a character or a truth value, of which only the type is kept.
    Primitive(Primitive),
    /// A string, with its value.
    Text(String),
}

/// A lambda. Its body is a block or an expression statement.
#[derive(Debug, Clone)]
pub struct Lambda {
    /// Its parameters.
    pub params: Vec<Variable>,
    /// What follows `->`.
    pub body: Stmt,
}

impl Stmt {
    /// The statements directly inside it, not counting those in its expressions, each run of
    /// them apart.
    pub fn inner(&self) -> Vec<&[Stmt]> {
        use std::slice::from_ref;
        match &self.kind {
            StmtKind::Block(body) | StmtKind::Synchronized { body, .. } => vec![&body.statements],
            StmtKind::If { arms, otherwise } => {
                arms.iter().map(|arm| &arm.1).chain(otherwise.as_deref()).map(from_ref).collect()
            }
            StmtKind::While { body, .. }
            | StmtKind::Do { body, .. }
            | StmtKind::For { body, .. }
            | StmtKind::ForEach { body, .. }
            | StmtKind::Labeled { body, .. } => vec![from_ref(body)],
            StmtKind::Switch(switch) => {
                switch.cases.iter().map(|case| &case.body.statements[..]).collect()
            }
            StmtKind::Try { body, catches, finally, .. } => {
                let blocks = [body].into_iter().chain(catches.iter().map(|catch| &catch.body));
                blocks.chain(finally).map(|block| &block.statements[..]).collect()
            }
            _ => Vec::new(),
        }
    }
}
