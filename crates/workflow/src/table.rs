//! Reads a workflow's inputs from a CSV file, as spreadsheets and people save one.

use serde_json::Value;

use crate::{
    Input, Kind,
    batch::{Row, RowState},
};

pub const MAX_ROWS: usize = 1_000;
pub const MAX_BYTES: usize = 1 << 20;
/// The last is in no file, and so reads each line as one value.
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', 0x1f];
/// A title and notes may stand above the header.
const MAX_PREAMBLE: usize = 30;
const TOTALS: [&str; 7] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "合计",
    "总计",
    "小计",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    /// The name of the input that each of a row's values is for.
    pub columns: Vec<String>,
    /// The headings that name no input.
    pub ignored: Vec<String>,
    pub rows: Vec<Row>,
}

/// A line is counted from 1, and a column is named by its heading.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TableError {
    TooLarge,
    TooManyRows,
    NoHeader,
    NoRows,
    RepeatedColumn(String),
    SecretColumn(String),
    /// The last line sums up the others.
    Total {
        line: usize,
    },
    OpenQuote {
        line: usize,
    },
    Ragged {
        line: usize,
        found: usize,
        expected: usize,
    },
    Blank {
        line: usize,
        column: String,
    },
    Invalid {
        line: usize,
        column: String,
        value: String,
    },
}

struct Record {
    line: usize,
    cells: Vec<String>,
}

pub fn read(text: &str, inputs: &[Input]) -> Result<Table, TableError> {
    if text.len() > MAX_BYTES {
        return Err(TableError::TooLarge);
    }
    let (separator, header) = find_header(text, inputs).ok_or(TableError::NoHeader)?;
    let (mut columns, mut ignored) = (Vec::<(usize, &Input)>::new(), Vec::new());
    for (at, heading) in header.cells.iter().enumerate() {
        match input_named(heading, inputs) {
            Some(input) if input.secret => return Err(TableError::SecretColumn(heading.clone())),
            Some(input) if columns.iter().any(|(_, it)| it.name == input.name) => {
                return Err(TableError::RepeatedColumn(heading.clone()));
            }
            Some(input) => columns.push((at, input)),
            None => ignored.extend(Some(heading.clone()).filter(|it| !it.is_empty())),
        }
    }
    let used = |cells: &[String]| {
        cells
            .iter()
            .rposition(|it| !it.is_empty())
            .map_or(0, |at| at + 1)
    };
    let (expected, mut rows) = (used(&header.cells), Vec::new());
    let is_row = |it: &Record| it.line > header.line && it.cells != header.cells;
    let mut below = records(text, separator).filter(is_row).peekable();
    while let Some(Record { line, cells }) = below.next() {
        let lead = cells
            .iter()
            .find(|it| !it.is_empty())
            .map(|it| it.to_lowercase());
        if below.peek().is_none()
            && lead.is_some_and(|it| TOTALS.contains(&it.trim_end_matches(':')))
        {
            return Err(TableError::Total { line });
        }
        if is_left_open(text, line, &cells) {
            return Err(TableError::OpenQuote { line });
        }
        // Either way its values may have slipped into the wrong columns, or it is a footer.
        if cells.len() < expected || used(&cells) > header.cells.len() {
            let found = cells.len();
            return Err(TableError::Ragged {
                line,
                found,
                expected,
            });
        }
        if rows.len() == MAX_ROWS {
            return Err(TableError::TooManyRows);
        }
        let value = |&(at, input): &(usize, &Input)| {
            let (cell, column) = (&cells[at], header.cells[at].clone());
            match value_for(input, cell, separator) {
                Some(value) if value.is_empty() && input.required => {
                    Err(TableError::Blank { line, column })
                }
                Some(value) => Ok(value),
                None => Err(TableError::Invalid {
                    line,
                    column,
                    value: cell.clone(),
                }),
            }
        };
        rows.push(Row {
            line,
            values: columns.iter().map(value).collect::<Result<_, _>>()?,
            state: RowState::Waiting,
        });
    }
    if rows.is_empty() {
        return Err(TableError::NoRows);
    }
    let columns = columns.iter().map(|(_, it)| it.name.clone()).collect();
    Ok(Table {
        columns,
        ignored,
        rows,
    })
}

/// Those that hold anything.
fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(separator);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let records = records.map(move |record| {
        // A record's position is where the one before it ended, above any empty lines.
        let (line, byte) =
            (record.position()).map_or((1, 0), |it| (it.line() as usize, it.byte() as usize));
        let empty = text
            .bytes()
            .skip(byte)
            .take_while(|it| *it == b'\n')
            .count();
        Record {
            line: line + empty,
            cells: record.iter().map(tidy).collect(),
        }
    });
    records.filter(|it| it.cells.iter().any(|cell| !cell.is_empty()))
}

/// After a space, as in `a, "b"`, the reader takes quotation marks for text.
fn tidy(cell: &str) -> String {
    let text = cell.trim().replace(['\u{a0}', '\u{202f}'], " ");
    let inner = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    match inner.filter(|_| cell.starts_with(' ')) {
        Some(inner) => inner.replace("\"\"", "\""),
        None => text,
    }
}

/// A quotation mark that is never closed takes the lines below it into its cell.
fn is_left_open(text: &str, line: usize, cells: &[String]) -> bool {
    let breaks: usize = cells.iter().map(|it| it.matches('\n').count()).sum();
    let own = || text.lines().skip(line - 1).take(breaks + 1);
    breaks > 0 && own().map(|it| it.matches('"').count()).sum::<usize>() % 2 == 1
}

/// The separator and the line by which the most inputs are named.
fn find_header(text: &str, inputs: &[Input]) -> Option<(u8, Record)> {
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        let head = records(text, separator).take(MAX_PREAMBLE);
        head.map(move |record| (separator, record))
    });
    let merit = |(separator, record): &(u8, Record)| {
        let named = record.cells.iter().filter_map(|it| input_named(it, inputs));
        let is_whole_line = Some(separator) == SEPARATORS.last();
        (
            named.count(),
            record.cells.len(),
            usize::MAX - record.line,
            is_whole_line,
        )
    };
    let (separator, header) = (candidates.max_by_key(merit)).filter(|it| merit(it).0 > 0)?;
    Some((separator, header))
}

/// By its name or its label, whatever their case, spaces and marks.
fn input_named<'i>(heading: &str, inputs: &'i [Input]) -> Option<&'i Input> {
    let bare = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let heading = Some(bare(heading)).filter(|it| !it.is_empty())?;
    let by = |key: fn(&Input) -> &str| inputs.iter().find(|it| bare(key(it)) == heading);
    by(Input::label).or_else(|| by(|it| &it.name))
}

/// The cell as the input's kind is written, or `None` if it is no such value, or could be two.
fn value_for(input: &Input, cell: &str, separator: u8) -> Option<String> {
    let value = match (input.kind, cell.to_lowercase().as_str()) {
        (Kind::Boolean, "true" | "yes" | "y" | "1" | "x" | "是") => "true".to_owned(),
        (Kind::Boolean, "false" | "no" | "n" | "0" | "" | "否") => "false".to_owned(),
        (Kind::Number | Kind::Integer, _) => number(cell, separator)?,
        _ => cell.to_owned(),
    };
    let fits = value.is_empty() || input.kind.accept(&Value::from(value.as_str())).is_some();
    fits.then_some(value)
}

/// With a decimal point and no grouping. `None` if its one mark could be either.
fn number(cell: &str, separator: u8) -> Option<String> {
    let plain = cell.replace(' ', "").replace('−', "-");
    let Some(at) = plain.rfind([',', '.']) else {
        return Some(plain);
    };
    let (whole, mark, tail) = (&plain[..at], &plain[at..=at], &plain[at + 1..]);
    let grouping = if mark == "," { '.' } else { ',' };
    // Where the separator is a semicolon, a full stop may part thousands too.
    let may_group =
        tail.len() == 3 && (mark == "," || separator == b';') && !whole.contains(grouping);
    let is_grouped_well = whole.split(grouping).skip(1).all(|group| group.len() == 3);
    (!may_group && is_grouped_well).then(|| format!("{}.{tail}", whole.replace(grouping, "")))
}
