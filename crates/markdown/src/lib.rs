//! Renders answers, while they stream.
