//! The extension's rules for stations and conversations.
