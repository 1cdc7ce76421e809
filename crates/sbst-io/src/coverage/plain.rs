//! Coverage that is no report: a table of pairs, a matrix, or a list with a line for each test.

use std::path::Path;

use super::form::Form;
use super::{Coverage, list, matrix, pairs};
use crate::{Column, ReadError, Table};

pub(super) const FORMS: &str = "give a table with the columns `test` (or `benchmark`) and `unit`, or \
                                with `test` and a column of 0 and 1 for each unit, or lines of a \
                                name and its units";

pub(super) fn read(text: String, path: &Path) -> Result<Coverage, ReadError> {
    let coverage = match Form::of(&text) {
        Form::Pairs(names) => {
            let (table, columns) = Table::from_text(text, path, names)?;
            pairs::read(table, columns)?
        }
        Form::Matrix(name) => {
            let (table, [test]) = Table::from_text(text, path, [name])?;
            matrix::read(table, test, FORMS)?.0
        }
        Form::Indexed => matrix::read(Table::from_text(text, path, [])?.0, Column(0), FORMS)?.0,
        Form::List => list::read(&text, path)?,
    };
    if coverage.units().is_empty() {
        return Err(ReadError::invalid(path, format!("it names no covered unit; {FORMS}")));
    }
    Ok(coverage)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Coverage, ReadError> {
        super::read(text.to_owned(), Path::new("coverage"))
    }

    #[test]
    fn tables_and_lists_say_the_same() {
        for text in [
            "a x y\nb  y\r\n\nc\na x\n",
            "a\u{a0}x\u{a0}y\nb y\nc\n",
            "# From the nightly run\na\tx\ty\rb\ty\rc",
            "benchmark,unit\na,x\nb,y\na,y\nc,\n",
            "test,element\na,x\nb,y\na,y\nc,\n",
            "test\tx\ty\tz\na\t1\t1\t0\nb\t0\t1\t0\nc\t0\t0\t0\n",
            "Test Name;x;y\na;TRUE;yes\nb;no;1\nc;;\n",
            "\tx\ty\tTotal\na\t1\t1\t2\nb\t0\t1\t1\nc\t0\t0\t0\nTotal\t1\t2\t3\n",
            "Test ID\tx\ty\na\tyes\tyes\nb\tno\tyes\nc\tno\tno\n",
            "x,y,test\n1,1,a\n0,1,b\n0,0,c\n",
            ",test,x,y\n0,a,1,1\n1,b,0,1\n2,c,0,0\n",
            "test,unit,hits\na,x,3\na,y,1\nb,x,0\nb,y,2\nc,z,0\n",
            "test,unit,covered\na,x,yes\na,y,yes\nb,x,no\nb,y,yes\nc,y,no\n",
            ",test,file,unit\n0,a,f.c,x\n1,a,g.c,y\n2,b,g.c,y\n3,c,,\n",
            "test,unit\na,x\na,y\ntest,unit\nb,y\nc,\n",
            "Title\nUnit;Test\nx;a\ny;a\ny;b\n;c\n",
        ] {
            let coverage = read(text).unwrap();
            assert!(coverage.units().iter().eq(["x", "y"]), "{text}");
            let covered = ["a", "b", "c", "d"].map(|test| coverage.covered_by(test));
            assert_eq!(covered, [Some(&[0, 1][..]), Some(&[1]), Some(&[]), None], "{text}");
        }
    }

    #[test]
    fn a_unit_may_be_called_like_a_column() {
        for (text, units) in [
            ("test,x,element\na,1,0\nb,0,1\n", ["x", "element"]),
            ("a\tname\telement\nb\tname\n", ["name", "element"]),
            ("a\nb\tname\tx\n", ["name", "x"]),
            ("a\tUsers log in, or out.\nb\tR2\n", ["Users log in, or out.", "R2"]),
            ("a x y\nb y x\na y x\n", ["x", "y"]),
            ("a f(int,name,int) x\n", ["f(int,name,int)", "x"]),
        ] {
            assert!(read(text).unwrap().units().iter().eq(units), "{text}");
        }
    }

    #[test]
    fn with_tabs_a_name_may_hold_spaces() {
        let coverage = read("sort (n = 5)\tf(int, int)\nidle loop\n").unwrap();
        assert!(coverage.tests().iter().eq(["sort (n = 5)", "idle loop"]));
        assert!(coverage.units().iter().eq(["f(int, int)"]));
    }

    #[test]
    fn a_table_with_other_columns_is_not_taken_for_a_list() {
        for text in [
            "case,method\na,x\n",
            "test\tfile\tline\na\tx.c\t1\n",
            "test\tline\na\t1\na\t2\n",
            "case\tx\ty\na\t1\t0\nb\t0\t1\n",
            "a 1 0 0\nb 0 1 1\n",
            "Test case x y\na yes no\nb no yes\n",
            "case\tx\ty\na\tX\t\nb\t\tX\n",
            "a 3 0 0\nb 0 0 5\n",
            "a x 1\na y 0\nb y 1\n",
            "case\tseconds\na\t1.5\nb\t2\n",
            "test unit\na x\n",
            "Case name,x,y\na b,1,0\n",
            "a\tx,y\nb\ty\n",
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains("`test` (or `benchmark`) and `unit`"), "{message}");
        }
        assert_eq!(read("a\t0\t1\ntest\t1\t2\nc\t1\n").unwrap().tests().len(), 3);
    }

    #[test]
    fn other_text_is_not_taken_for_a_list() {
        for text in [
            "# Shop\n\nThis is the shop. It sells things\n",
            "That's all for today\n",
            "mode: set\nshop/cart.go:3.1,5.2 1 1\n",
            "Name Stmts Miss Cover\n-----\ncart.py 10 2 80%\n",
            "def add(a, b):\n    return a + b\n",
            "all: main\n\tcc -o main\tmain.c\n",
            "[package]\nname = shop\n",
        ] {
            assert!(read(text).unwrap_err().to_string().contains(FORMS), "{text}");
        }
    }

    #[test]
    fn another_column_of_pairs_is_named_if_it_may_matter() {
        for (text, expected) in [
            ("test,unit,n\na,x,1\na,y,0\n", "line 3, column 3 (n): `0` may say that"),
            ("test,unit,state\na,x,MISSED\n", "(state): `MISSED` may say that"),
            ("test,file,unit\na,f.c,main\nb,g.c,main\n", "differ in `file`, as `f.c` and `g.c`"),
            ("test,unit,share\na,x,0%\n", "`0%` may say that"),
            ("test,unit,status\na,x,NOT_EXECUTED\n", "`NOT_EXECUTED` may say that"),
            ("test,unit,line\na,f.c,1\nb,f.c,2\n", "differ in `line`"),
            ("test,x,,y\na,1,1,0\n", "column 3 (): give the column a name"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
