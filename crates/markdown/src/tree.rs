//! The typed tree between Markdown and the DOM. What it cannot say, an answer cannot do.

/// Quotes, lists and emphasis nested deeper than this keep their text and lose their nesting.
/// A list takes two levels: itself and its item.
pub const MAX_DEPTH: usize = 40;

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
    /// Where a block begins in the text that was parsed. Equality ignores it.
    pub(crate) start: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Paragraph,
    Heading(u8),
    Quote,
    Rule,
    /// Numbered lists have a first number.
    List(Option<u64>),
    /// Its first paragraph is always bare, so a late blank line changes no earlier item.
    Item,
    Footnote(String),
    /// `complete` is set once a fence can no longer grow.
    Code {
        language: String,
        complete: bool,
    },
    /// A run of a code block's lines, which the browser can lay out apart from the others.
    Lines,
    Table,
    TableHead,
    TableBody,
    Row,
    Cell {
        header: bool,
        /// It holds a sentence, which a narrow column would crush.
        wordy: bool,
        align: Option<Align>,
    },

    Text(String),
    Break,
    Emphasis,
    Strong,
    Strikethrough,
    CodeSpan,
    Link(Target),
    Image {
        target: Target,
        alt: String,
    },
    Maths {
        tex: String,
        display: bool,
    },
    Task {
        done: bool,
    },
    FootnoteMark(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// Where a link or image points, as written. It is judged when it is shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Target {
    pub address: String,
    pub title: String,
}

impl Node {
    pub(crate) fn new(kind: Kind, children: Vec<Node>) -> Self {
        Self {
            kind,
            children,
            start: 0,
        }
    }

    pub(crate) fn leaf(kind: Kind) -> Self {
        Self::new(kind, Vec::new())
    }

    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self::leaf(Kind::Text(text.into()))
    }

    pub(crate) fn at(self, start: usize) -> Self {
        Self { start, ..self }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.children == other.children
    }
}

impl Kind {
    pub fn is_inline(&self) -> bool {
        matches!(
            self,
            Self::Text(_)
                | Self::Break
                | Self::Emphasis
                | Self::Strong
                | Self::Strikethrough
                | Self::CodeSpan
                | Self::Link(_)
                | Self::Image { .. }
                | Self::Maths { .. }
                | Self::Task { .. }
                | Self::FootnoteMark(_)
        )
    }
}
