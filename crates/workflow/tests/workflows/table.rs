use serde_json::json;
use workflow::{
    Workflow,
    table::{self, MAX_ROWS, Table, TableError},
};

pub fn guests() -> Workflow {
    let inputs = json!({
        "full_name": {"description": "Full name"},
        "town": {"default": "Oslo"},
        "sum": {"type": "number", "required": false},
        "pin": {"secret": true},
    });
    let steps =
        ["browser_type", "browser_click", "browser_wait"].map(|it| json!({"capability": it}));
    Workflow::parse(&json!({"name": "w", "inputs": inputs, "steps": steps})).unwrap()
}

pub fn read(text: &str) -> Result<Table, TableError> {
    table::read(text, guests().inputs())
}

fn values(text: &str) -> Vec<Vec<String>> {
    read(text)
        .unwrap()
        .rows
        .into_iter()
        .map(|it| it.values)
        .collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for text in [
        "Full name,Town\n\"Lee, Ann\",007\nBo,\n",
        "FULL_NAME;town\nLee, Ann;007\nBo;",
        "sep=\t\nfull name *\tTown:\nLee, Ann\t007\nBo\t\n",
        "Guests; 2031,,\n\n Full name , Town,\n\"Lee, Ann\", 007,\n,,\n\nBo,,\n",
        "Note|Full name|Town\n\"a\nb\"|Lee, Ann| \"007\"\nNote|Full name|Town\n|Bo|\n",
    ] {
        assert_eq!(values(text), [["Lee, Ann", "007"], ["Bo", ""]], "{text}");
    }
    assert_eq!(
        values("Full name\nLee, Ann\n\"Yu; Bo\"\n"),
        [["Lee, Ann"], ["Yu; Bo"]]
    );
    for sum in ["-1234,5", "-1.234,5", "−1\u{a0}234,5", "-1,234.5"] {
        assert_eq!(values(&format!("town;sum\na;{sum}")), [["a", "-1234.5"]]);
    }
}

#[test]
fn a_file_that_could_be_misread_is_refused_by_its_line() {
    let column = |name: &str| name.to_owned();
    for (text, error) in [
        ("", TableError::NoHeader),
        ("Town,Sum\na,1\nTotal,1\n", TableError::Total { line: 3 }),
        ("Ann,Oslo\n", TableError::NoHeader),
        ("Town\n\n", TableError::NoRows),
        (
            "Town,TOWN\na,b\n",
            TableError::RepeatedColumn(column("TOWN")),
        ),
        ("Town,PIN\na,b\n", TableError::SecretColumn(column("PIN"))),
        (
            "Full name,Town\n\nLee, Ann,Oslo\n",
            TableError::Ragged {
                line: 3,
                found: 3,
                expected: 2,
            },
        ),
        (
            "Full name,Town\nBo,Oslo\n1 row\n",
            TableError::Ragged {
                line: 3,
                found: 1,
                expected: 2,
            },
        ),
        (
            "Full name,Town\nBo,\"Oslo\nCy,Bergen\n",
            TableError::OpenQuote { line: 2 },
        ),
        (
            "Full name,Town\n,Oslo\n",
            TableError::Blank {
                line: 2,
                column: column("Full name"),
            },
        ),
        (
            "Sum;Town\n1.234;a\n",
            TableError::Invalid {
                line: 2,
                column: column("Sum"),
                value: "1.234".into(),
            },
        ),
        (
            &format!("Town\n{}", "a\n".repeat(MAX_ROWS + 1)),
            TableError::TooManyRows,
        ),
    ] {
        assert_eq!(read(text), Err(error), "{text}");
    }
}
