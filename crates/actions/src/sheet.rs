//! A page's table, gathered over its pages.

use std::collections::HashSet;

use crate::{
    Host,
    file::plain_name,
    reading::{Block, Content, TextRun},
};

pub const MAX_PAGES: usize = 200;

/// Letters, digits and dashes alone, so that the browser saves it under this very name.
pub fn file_name(wanted: &str) -> String {
    let wanted = plain_name(wanted);
    let stem = [".csv", ".CSV", ".xlsx"]
        .iter()
        .find_map(|it| wanted.strip_suffix(it))
        .unwrap_or(&wanted);
    let words = stem.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let stem = stem[..stem.floor_char_boundary(120)].trim_end();
    format!("{}.csv", if stem.is_empty() { "table" } else { stem })
}

/// A pager's name may count, as in "Show more (80 left)".
pub fn without_numbers(name: &str) -> String {
    name.replace(|c: char| c.is_numeric() || ",.".contains(c), "")
}

type Row = Vec<String>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub host: Host,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn of(block: &Block, host: &Host) -> Option<Self> {
        let Content::Table { rows } = &block.content else {
            return None;
        };
        let cell = |runs: &Vec<TextRun>| {
            let text = String::from_iter(runs.iter().map(|run| run.text.as_str()));
            Vec::from_iter(text.split_whitespace()).join(" ")
        };
        let rows = rows
            .iter()
            .map(|row| row.iter().map(cell).collect())
            .collect();
        Some(Self {
            host: host.clone(),
            rows,
        })
    }

    pub fn first_row(&self) -> String {
        self.rows
            .first()
            .map(|row| row.join(" | "))
            .unwrap_or_default()
    }

    /// The largest of those that hold all the words, in their first row if any does.
    pub fn choose<'a>(tables: &'a [Self], words: &str) -> Option<&'a Self> {
        let words = words.to_lowercase();
        let holds = |text: String| {
            let text = text.to_lowercase();
            words.split([' ', ',', '|']).all(|word| text.contains(word))
        };
        let fitting = tables
            .iter()
            .rev()
            .filter(|it| holds(it.rows.concat().join(" ")));
        fitting.max_by_key(|it| (holds(it.first_row()), it.cells()))
    }

    fn cells(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

#[derive(Debug)]
pub struct Sheet {
    pages: Vec<Table>,
    /// Every table that was there before, and so is no next page.
    seen: Vec<Table>,
    turns: usize,
}

impl Sheet {
    pub fn new(first: Table, beside: Vec<Table>) -> Self {
        Self {
            pages: vec![first],
            seen: beside,
            turns: 0,
        }
    }

    pub fn pages(&self) -> usize {
        self.turns + 1
    }

    /// Adds the next page, if it is among `tables`. One that was seen before, or is still loading, is not.
    pub fn add_from(&mut self, tables: &[Table]) -> bool {
        let Some(last) = self.pages.last() else {
            return false;
        };
        let unseen = tables
            .iter()
            .filter(|it| it.host == last.host && !self.seen.contains(it));
        let has_heading = |it: &Table| it.rows.first() == last.rows.first();
        // A page may keep its headings in a table of their own.
        let alike = unseen.filter(|it| has_heading(it) || it.width() == last.width());
        let Some(next) = alike.max_by_key(|it| (has_heading(it), it.cells())) else {
            return false;
        };
        let filled = |row: &Row| row.iter().filter(|cell| !cell.is_empty()).count();
        let least = last
            .rows
            .iter()
            .skip(1)
            .map(filled)
            .max()
            .unwrap_or(1)
            .clamp(1, 2);
        let known: HashSet<_> = last.rows.iter().collect();
        if !next
            .rows
            .iter()
            .any(|row| filled(row) >= least && !known.contains(row))
        {
            return false;
        }
        // "Show more" leaves the rows in place, though one that says "a minute ago" may have changed.
        let stayed = next
            .rows
            .iter()
            .zip(&last.rows)
            .skip(1)
            .filter(|(a, b)| a == b)
            .count();
        if next.rows.len() > last.rows.len() && 2 * stayed > last.rows.len().max(2) - 1 {
            self.pages.pop();
        }
        self.pages.push(next.clone());
        self.seen.push(next.clone());
        self.turns += 1;
        true
    }

    /// What two pages begin with is headings, and what they end with a footer. Each stands once.
    pub fn rows(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.pages.iter().take(1).flat_map(|it| &it.rows).collect();
        for (last, next) in self.pages.iter().zip(self.pages.iter().skip(1)) {
            let is_same = |(a, b): &(&Row, &Row)| a == b;
            let headings = last.rows.iter().zip(&next.rows).take_while(is_same).count();
            let (old, fresh) = (&last.rows[headings..], &next.rows[headings..]);
            let footer = old
                .iter()
                .rev()
                .zip(fresh.iter().rev())
                .take_while(is_same)
                .count();
            rows.truncate(rows.len().saturating_sub(footer));
            rows.extend(fresh);
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &str) -> Table {
        Table {
            host: "a.test".parse().unwrap(),
            rows: (rows
                .split(' ')
                .map(|row| row.split(',').map(String::from).collect()))
            .collect(),
        }
    }

    /// A larger table with the same headings stands beside each page.
    fn check(pages: &[&str], expected: &str) {
        let with_other = |page| vec![table("n,v x,7 y,8 z,9 w,0 u,6"), table(page)];
        let mut sheet = Sheet::new(table(pages[0]), with_other(pages[0]));
        for page in &pages[1..] {
            sheet.add_from(&with_other(page));
        }
        assert_eq!(sheet.rows(), Vec::from_iter(&table(expected).rows));
    }

    #[test]
    fn headings_and_a_footer_stand_once_and_rows_that_repeat_are_kept() {
        check(
            &["n,v a,1 a,1", "n,v b,2 a,1 c,3"],
            "n,v a,1 a,1 b,2 a,1 c,3",
        );
        check(
            &["n,v a,1 all,6", "n,v b,2 all,6", "n,v c,3 all,6"],
            "n,v a,1 b,2 c,3 all,6",
        );
        check(&["a,1 b,2", "c,3"], "a,1 b,2 c,3");
        check(&["n,v m,w a,1", "n,v m,w b,2 c,3"], "n,v m,w a,1 b,2 c,3");
    }

    #[test]
    fn a_table_that_grows_gives_each_row_once_though_one_has_changed() {
        check(&["n,v a,1", "n,v a,1 b,2"], "n,v a,1 b,2");
        check(
            &["n,v a,now b,2 c,3", "n,v a,then b,2 c,3 d,4"],
            "n,v a,then b,2 c,3 d,4",
        );
    }

    #[test]
    fn a_page_that_is_loading_or_comes_round_again_adds_nothing() {
        check(
            &["n,v a,1", "n,v", "n,v Loading,", "n,v b,2", "n,v a,1"],
            "n,v a,1 b,2",
        );
    }

    #[test]
    fn the_file_is_a_csv_whatever_it_is_called() {
        let names = ["q1-orders.csv", "../run.bat", "Orders | Shop", "…"].map(file_name);
        assert_eq!(
            names,
            [
                "q1-orders.csv",
                "run bat.csv",
                "Orders Shop.csv",
                "table.csv"
            ]
        );
    }

    #[test]
    fn a_table_is_chosen_by_its_words_and_else_by_its_size() {
        let tables = ["Item,Sum a,1", "Name,Role b,Sum c,3"].map(table);
        let chosen = |words| Table::choose(&tables, words).map(Table::first_row);
        assert_eq!(chosen("").unwrap(), "Name | Role");
        assert_eq!(chosen("sum").unwrap(), "Item | Sum");
        assert_eq!(chosen("nothing"), None);
    }
}
