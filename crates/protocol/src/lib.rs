//! The station's wire types and stream decoding.
