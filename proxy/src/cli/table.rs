//! Tables in kubectl's plain style, and paragraphs, that fit a terminal of 80 columns.
//!
//! Long text wraps and nothing is cut off. Tenants choose much of what is printed, so control
//! characters are escaped.

use std::fmt;

use textwrap::{Options, WordSplitter, core::display_width};

pub const WIDTH: usize = 80;
const GAP: usize = 3;

/// Prints its head and its rows, each line with a newline.
pub struct Table<const N: usize> {
    /// The head comes first.
    rows: Vec<[String; N]>,
    width: usize,
}

impl<const N: usize> Table<N> {
    pub fn new(head: [&str; N]) -> Self {
        Self { rows: vec![head.map(printable)], width: WIDTH }
    }

    /// As wide as its cells are, so that each row can be found by `grep`.
    pub fn unwrapped(head: [&str; N]) -> Self {
        Self { width: usize::MAX, ..Self::new(head) }
    }

    /// A `\n` in a cell starts a line within it.
    pub fn row(&mut self, cells: [impl Into<String>; N]) -> &mut Self {
        self.rows.push(cells.map(|cell| printable(&cell.into())));
        self
    }

    /// Whether it has nothing but its head.
    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    /// Whether no cell has to wrap.
    pub fn fits(&self) -> bool {
        self.widths() == self.widest(&['\n'])
    }

    /// Narrows the widest columns first, and splits a word only if nothing else is left to give.
    fn widths(&self) -> [usize; N] {
        let room = self.width.saturating_sub(GAP * N.saturating_sub(1));
        let mut widths = self.widest(&['\n']);

        for floors in [self.widest(&['\n', ' ']), [1; N]] {
            while widths.iter().sum::<usize>() > room {
                let can_give = (0..N).filter(|&column| widths[column] > floors[column]);
                let Some(column) = can_give.max_by_key(|&column| widths[column]) else { break };
                widths[column] -= 1;
            }
        }
        widths
    }

    /// For each column, its widest piece between such separators. A piece that could never be
    /// kept whole counts as half a line, so that it does not squeeze the other columns.
    fn widest(&self, separators: &[char]) -> [usize; N] {
        let are_words = separators.contains(&' ');
        let counted = |width| if are_words && width > WIDTH * 3 / 4 { WIDTH / 2 } else { width };

        std::array::from_fn(|column| {
            let pieces = self.rows.iter().flat_map(|row| row[column].split(separators));
            pieces.map(display_width).map(counted).max().unwrap_or_default().clamp(1, self.width)
        })
    }
}

impl<const N: usize> fmt::Display for Table<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.widths();

        for row in &self.rows {
            let cells: [_; N] =
                std::array::from_fn(|column| textwrap::wrap(&row[column], options(widths[column])));

            for index in 0..cells.iter().map(Vec::len).max().unwrap_or_default() {
                let mut line = String::new();
                for (cell, width) in cells.iter().zip(widths) {
                    let text = cell.get(index).map_or("", |text| text.as_ref());
                    line += text;
                    line += &" ".repeat((width + GAP).saturating_sub(display_width(text)));
                }
                writeln!(f, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }
}

/// Prose with every line indented by so many spaces, and a newline after the last. The lines
/// that continue an item of a list, which starts with `- `, hang under its text.
pub fn paragraph(indent: usize, text: &str) -> String {
    let margin = " ".repeat(indent);
    let hanging = format!("{margin}  ");

    let mut wrapped = String::new();
    for line in printable(text).split('\n') {
        let rest = if line.starts_with("- ") { &hanging } else { &margin };
        let options = options(WIDTH).initial_indent(&margin).subsequent_indent(rest);
        wrapped += textwrap::fill(line, options).trim_end();
        wrapped.push('\n');
    }
    wrapped
}

/// Tenants choose names, and a line break in one must not pass for another row.
pub fn one_line(name: &str) -> String {
    name.replace('\n', r"\n")
}

/// Names are full of hyphens, and should stay whole so that they can be copied.
fn options<'a>(width: usize) -> Options<'a> {
    Options::new(width).word_splitter(WordSplitter::NoHyphenation)
}

pub fn printable(text: &str) -> String {
    let reorders = |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');

    let mut printable = String::new();
    for it in text.chars() {
        if (it.is_control() && it != '\n') || reorders(it) {
            printable.extend(it.escape_default());
        } else {
            printable.push(it);
        }
    }
    printable
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_table_that_fits_looks_like_kubectls() {
        let mut table = Table::new(["NAME", "ROLES", "NOTE"]);
        assert!(table.is_empty());
        table.row(["solar-dev", "admin\nview", ""]).row(["日本", "edit", "new"]);

        let expected = "NAME        ROLES   NOTE\n\
                        solar-dev   admin\n            view\n\
                        日本        edit    new\n";
        assert_eq!(table.to_string(), expected);
    }

    #[test]
    fn prose_wraps_before_a_name_is_split() {
        let name = "system:serviceaccount:solar-production:deployer-of-apps";
        let text = Table::new(["NAME", "WHY"]).row([name, &"so it is ".repeat(20)]).to_string();
        assert!(text.contains(name) && text.lines().count() > 2, "{text}");
    }

    #[test]
    fn an_unwrapped_table_keeps_each_row_on_one_line() {
        let why = "so it is ".repeat(20) + "always";
        let text = Table::unwrapped(["A", "WHY"]).row(["a", &why]).to_string();
        assert_eq!(text, format!("A   WHY\na   {why}\n"));
    }

    #[test]
    fn control_characters_do_not_reach_the_terminal() {
        let hostile = "a\u{1b}[2J\r\u{202e}b";
        let escaped = r"a\u{1b}[2J\r\u{202e}b";
        assert_eq!(Table::new(["A"]).row([hostile]).to_string(), format!("A\n{escaped}\n"));
        assert_eq!(paragraph(2, hostile), format!("  {escaped}\n"));
    }

    #[test]
    fn an_item_of_a_list_hangs_under_its_text() {
        let (first, second) = ("a".repeat(70), "b".repeat(10));
        let text = paragraph(2, &format!("- {first} {second}"));
        assert_eq!(text, format!("  - {first}\n    {second}\n"));
    }

    proptest! {
        #[test]
        fn no_line_is_too_wide_and_nothing_is_cut_off(cells in prop::array::uniform4("[a-c 日\n]{0,200}")) {
            let letters = |text: &str| text.chars().filter(|it| it.is_alphabetic()).count();
            let table = Table::new(["1", "2", "3", "4"]).row(cells.clone()).to_string();

            for text in [table, paragraph(4, &cells.concat())] {
                prop_assert!(text.lines().all(|line| display_width(line) <= WIDTH), "{}", text);
                prop_assert_eq!(letters(&text), letters(&cells.concat()));
            }
        }
    }
}
