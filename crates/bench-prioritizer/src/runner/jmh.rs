//! The calls that run one JMH benchmark each.

use super::suite::Target;
use crate::harness::jmh::with_parameters;

/// A method with more parameterizations runs in one call.
const MOST_CALLS: usize = 1000;

type Parameter<'a> = (&'a str, Vec<&'a str>);

/// Reads what `-lp` printed.
pub(super) fn targets(
    command: &[String],
    printed: &str,
    is_known: impl Fn(&str) -> bool,
) -> Vec<Target> {
    let mut methods: Vec<(&str, Vec<Parameter>)> = Vec::new();
    let mut lines = printed.lines().skip_while(|line| line.trim() != "Benchmarks:").skip(1);
    while let Some(line) = lines.next() {
        if line.starts_with("  param \"") && !line.ends_with('}') {
            // A value holds a line break, which `-p` could not pass. So the method runs whole.
            lines.find(|line| line.ends_with('}'));
            methods.last_mut().into_iter().for_each(|method| method.1.push(("", Vec::new())));
        } else if let Some((method, parameter)) = methods.last_mut().zip(parse_parameter(line)) {
            method.1.push(parameter);
        } else if !line.is_empty() && !line.contains(' ') {
            methods.push((line, Vec::new()));
        }
    }
    let has = |option: &str| command.iter().any(|word| word == option);
    let mut targets = Vec::new();
    for (method, parameters) in methods {
        // Patterns to include add up, so the command's own would bring in other benchmarks.
        let mut arguments = command.to_vec();
        arguments.extend(["-e".to_owned(), format!(r"^(?!\Q{method}\E$)")]);
        if !has("-foe") {
            arguments.extend(["-foe", "true"].map(String::from));
        }
        let whole = Target { name: method.to_owned(), arguments };
        // The listing cannot tell the value `a, b` from two values. Earlier results can.
        let parts = split(&whole, &parameters)
            .filter(|parts| !has("-p") && parts.iter().all(|part| is_known(&part.name)));
        targets.extend(parts.unwrap_or(vec![whole]));
    }
    targets
}

fn parse_parameter(line: &str) -> Option<Parameter<'_>> {
    let (name, values) = line.strip_prefix("  param \"")?.split_once("\" = {")?;
    Some((name, values.strip_suffix('}')?.split(", ").collect()))
}

/// A target for each parameterization. `None` if `-p` would cut a value at its comma.
fn split(whole: &Target, parameters: &[Parameter]) -> Option<Vec<Target>> {
    let mut parts = vec![(Vec::new(), whole.arguments.clone())];
    for (name, values) in parameters {
        let is_choice = values.len() > 1;
        if values.is_empty()
            || is_choice && values.concat().contains(',')
            || parts.len() * values.len() > MOST_CALLS
        {
            return None;
        }
        let mut longer = Vec::new();
        for (part, value) in parts.iter().flat_map(|part| values.iter().map(move |v| (part, v))) {
            let (mut chosen, mut arguments) = part.clone();
            chosen.push((*name, *value));
            if is_choice {
                arguments.extend(["-p".to_owned(), format!("{name}={value}")]);
            }
            longer.push((chosen, arguments));
        }
        parts = longer;
    }
    let target =
        |(chosen, arguments)| Target { name: with_parameters(&whole.name, chosen), arguments };
    Some(parts.into_iter().map(target).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_split_only_where_that_is_safe() {
        let printed = "Benchmarks: \na.B.c\n  param \"n\" = {1, 2}\n  param \"s\" = {x,y}\n\
                       a.B.d\n  param \"s\" = {x,y, z}\na.B.e\n  param \"s\" = {new, value}\n";
        let targets = targets(&["jmh".into()], printed, |name| !name.contains("new"));
        let names: Vec<_> = targets.iter().map(|target| &*target.name).collect();
        assert_eq!(names, [r#"a.B.c(n=1, s="x,y")"#, r#"a.B.c(n=2, s="x,y")"#, "a.B.d", "a.B.e"]);
        assert_eq!(targets[1].arguments.join(" "), r"jmh -e ^(?!\Qa.B.c\E$) -foe true -p n=2");
        let broken = super::targets(&[], "Benchmarks:\np.B\n  param \"end\" = {;, \n}\n", |_| true);
        assert!(broken.iter().map(|target| &target.name).eq(["p.B"]));
    }
}
