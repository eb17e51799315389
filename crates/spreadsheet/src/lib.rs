//! The one CSV writer, for the panel's exports and the station's `save_csv`.
//!
//! Invariant: cells come from web pages, so none is written in a form that a spreadsheet would run.

/// Without it in front, Excel reads a file in the system's code page.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Spreadsheets run a cell that begins so, even after white space and in these other widths.
const FORMULA_SIGNS: &str = "=+-@＝＋－＠﹦﹢﹣﹫";
const CURRENCIES: &str = "$¢£¥€₹₩₽₺₫₱₪฿￥";

/// The text of a file, marked as UTF-8.
pub fn csv(rows: &[impl AsRef<[String]>]) -> String {
    let mut text = String::from(BYTE_ORDER_MARK);
    for row in rows {
        for (column, cell) in row.as_ref().iter().enumerate() {
            text.extend((column > 0).then_some(','));
            write_cell(cell, &mut text);
        }
        text.push_str("\r\n");
    }
    text
}

/// Leaves the mark off a file that reads the same without it, since scripts often stumble on one.
pub fn csv_marked_if_needed(rows: &[Vec<String>]) -> String {
    let mut text = csv(rows);
    if rows.iter().flatten().all(|cell| cell.is_ascii()) {
        text.remove(0);
    }
    text
}

fn write_cell(cell: &str, text: &mut String) {
    // Some locales split on semicolons.
    let quote = cell
        .contains(['"', ',', ';', '\t', '\r', '\n'])
        .then_some('"');
    text.extend(quote);
    text.extend(would_run(cell).then_some('\''));
    text.push_str(&cell.replace('"', "\"\""));
    text.extend(quote);
}

fn would_run(cell: &str) -> bool {
    let is_blank = |c: char| c.is_whitespace() || c.is_control() || c == BYTE_ORDER_MARK;
    let first = cell.chars().find(|c| !is_blank(*c));
    cell.starts_with(['\t', '\r', '\n'])
        || (first.is_some_and(|sign| FORMULA_SIGNS.contains(sign)) && !is_negative_amount(cell))
}

/// Such as `-1,200.50`, `-12 %`, `-$5` or `-1e-7`: no formula, though it begins like one.
fn is_negative_amount(cell: &str) -> bool {
    let Some(amount) = cell.strip_prefix('-') else {
        return false;
    };
    let is_space = |c: char| matches!(c, ' ' | '\u{a0}' | '\u{202f}');
    let amount = amount.trim_matches(|c| c == '%' || CURRENCIES.contains(c) || is_space(c));
    let (digits, exponent) = amount.split_once(['e', 'E']).unwrap_or((amount, "0"));
    digits.contains(|c: char| c.is_ascii_digit())
        && (digits.chars()).all(|c| c.is_ascii_digit() || matches!(c, '.' | ',') || is_space(c))
        && exponent.parse::<i16>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(cell: &str) -> String {
        csv(&[vec![cell.to_owned()]])[3..].replace("\r\n", "")
    }

    #[test]
    fn a_formula_stays_text_in_any_width_and_after_any_blank() {
        for cell in [
            "=1+1",
            "＝1+1",
            "＋1",
            "－A1",
            "＠SUM(A1)",
            "\u{3000}=1",
            "\u{feff}=1",
            "+8613800000000",
            "-1+1",
            "-e1",
            "-",
        ] {
            assert_eq!(written(cell), format!("'{cell}"));
        }
        assert_eq!(written("\tx"), "\"'\tx\"");
    }

    #[test]
    fn an_amount_stays_a_number() {
        for cell in [
            "-5",
            "-.5",
            "-12 %",
            "-$5.20",
            "-1 200 €",
            "-1e-7",
            "a=1",
            "",
        ] {
            assert_eq!(written(cell), cell);
        }
    }

    #[test]
    fn a_cell_with_any_separator_is_quoted() {
        let rows = [vec!["a \"b\"".into(), "c;=1".into()], vec!["d\ne".into()]];
        assert_eq!(
            csv_marked_if_needed(&rows),
            "\"a \"\"b\"\"\",\"c;=1\"\r\n\"d\ne\"\r\n"
        );
    }
}
