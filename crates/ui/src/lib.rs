//! Components, words and themes shared by the extension's pages.
