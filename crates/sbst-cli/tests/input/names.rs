//! A name stays text in every page, table and command.

use crate::{Folder, STUDY};

const NAME: &str = "=1+<script>&'$(touch${IFS}ran)\u{1b}[2J\\input{x}</svg>";

#[test]
fn in_every_page_and_on_the_terminal() {
    let runs: String = (0..20).map(|n| format!("#{},{},{},9\n", n / 4, n % 2, n * n % 7)).collect();
    let files = [
        ("tests.csv", "test,cost\n#,1\nb,2\n"),
        ("coverage.csv", "test,unit\n#,#\nb,y\n"),
        ("faults.csv", "test,#\n#,1\n"),
        ("results.csv", "technique,subject,value,#\n#,#,1,1\n#,#,2,2\nb,#,3,3\nb,#,4,4\n"),
        (
            "history.csv",
            "version,benchmark,value,unit\n#,#,1,#\n#,b,1,s\n2,#,2,#\n2,b,1,s\n3,#,5,#\n3,b,1,s\n",
        ),
        ("old.csv", "benchmark,value,unit\n#,1,#\n#,1.01,#\n#2,1,s\n"),
        ("new.csv", "benchmark,value,unit\n#,2,#\n#,2.01,#\n"),
        ("subjects.csv", "subject,branches,#\n#0,9,1\n#1,8,2\n#2,7,1\n#3,6,5\n#4,5,3\n"),
        ("runs.csv", &format!("subject,size,score,branches\n{runs}")),
        ("list.txt", "#\n"),
    ];
    let folder =
        Folder::with(&[("study.toml", STUDY), ("<script>.qubo", "p qubo 0 1 1 0\n0 0 -1\n")]);
    files.iter().for_each(|(file, text)| folder.write(file, text.replace('#', NAME)));
    for call in [
        "select --tests tests.csv --coverage coverage.csv --faults faults.csv --why",
        "select --tests tests.csv --coverage coverage.csv --front",
        &format!("compare results.csv --maximize --by-subject --pool {NAME}"),
        &format!("compare results.csv --maximize --matrix --value {NAME} --pool value"),
        "bench order history.csv",
        "bench evaluate history.csv",
        "bench diff old.csv new.csv --all",
        "bench run none.csv --suite list.txt -- sh -c echo${IFS}1 {benchmark}",
        "anneal <script>.qubo",
        "tune rank subjects.csv --runs runs.csv --splits 2",
        "tune run study.toml --trials 10 --dir state",
        "tune replay runs.csv --parameter size=0 --splits 2 --trials 9 --time 1h",
    ] {
        let (own, command) = call.split_at(call.find(" -- ").unwrap_or(call.len()));
        let printed = folder.run(&format!("{own} --report page.html{command}"));
        let page = folder.read("page.html");
        assert!(!page.contains("<script") && !page.contains("x}</svg>"), "{call}");
        let shows_no_names = call.ends_with("--front")
            || call.starts_with("bench evaluate")
            || call.starts_with("tune replay");
        assert!(page.contains("&lt;script") || shows_no_names, "{call}");
        assert!(!(printed + &page).contains('\u{1b}'), "{call}");
    }
    assert!(!folder.path("ran").exists());

    let filter = folder.run("select --tests tests.csv --coverage coverage.csv --filter names");
    assert!(filter.lines().any(|line| line == NAME), "{filter}");
    let latex = folder.run(&format!(
        "compare results.csv --paper --by-subject --format latex --value {NAME} --pool value"
    ));
    assert!(latex.contains(r"\textbackslash{}input\{x\}") && !latex.contains(r"\input"));
    let markdown = folder
        .run(&format!("compare results.csv --paper --by-subject --format markdown --pool {NAME}"));
    assert!(markdown.contains(r"\<script\>") && !markdown.contains("+<script"));

    folder.run(&format!("bench record stored.csv new.csv --version {NAME}"));
    for table in ["stored.csv", "state/trials.csv"].map(|file| folder.read(file)) {
        assert!(table.contains("'=1+"), "{table}");
        assert_eq!(table.matches("=1+").count(), table.matches("'=1+").count(), "{table}");
    }
}
