//! What goes into a statement and comes out of it, in terms that both databases share.

use std::borrow::Cow;

use crate::store::{Result, StoreError};

/// A flag is the integer 0 or 1.
#[derive(Debug, Clone, PartialEq)]
pub enum Value<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
}

pub type Params<'a> = [&'a dyn Param];

pub trait Param {
    fn value(&self) -> Value<'_>;
}

/// A type that a column can be read as.
pub trait Column: Sized {
    fn from_value(value: Value<'static>) -> Option<Self>;
}

/// One row's columns, which are taken in order.
pub struct Row(pub(in crate::store) std::vec::IntoIter<Value<'static>>);

impl Row {
    pub fn take<T: Column>(&mut self) -> Result<T> {
        let found = self.0.next().and_then(T::from_value);
        found.ok_or_else(|| StoreError::Damaged("a column holds the wrong kind of value".into()))
    }
}

macro_rules! integers {
    ($($kind:ty),*) => {$(
        impl Param for $kind {
            fn value(&self) -> Value<'_> {
                Value::Integer(i64::try_from(*self).unwrap_or(i64::MAX))
            }
        }

        impl Column for $kind {
            fn from_value(value: Value<'static>) -> Option<Self> {
                i64::from_value(value)?.try_into().ok()
            }
        }
    )*};
}

integers!(u32, u64, usize);

impl Param for i64 {
    fn value(&self) -> Value<'_> {
        Value::Integer(*self)
    }
}

impl Param for bool {
    fn value(&self) -> Value<'_> {
        Value::Integer((*self).into())
    }
}

impl Param for &str {
    fn value(&self) -> Value<'_> {
        Value::Text((*self).into())
    }
}

impl Param for String {
    fn value(&self) -> Value<'_> {
        Value::Text(self.into())
    }
}

impl Param for &[u8] {
    fn value(&self) -> Value<'_> {
        Value::Bytes((*self).into())
    }
}

impl<const N: usize> Param for [u8; N] {
    fn value(&self) -> Value<'_> {
        Value::Bytes(self.into())
    }
}

impl<T: Param> Param for Option<T> {
    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::value)
    }
}

impl Param for Value<'_> {
    fn value(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::Bytes(bytes) => Value::Bytes(Cow::Borrowed(bytes)),
            small => small.clone(),
        }
    }
}

macro_rules! columns {
    ($($kind:ty: $variant:ident),*) => {$(
        impl Column for $kind {
            fn from_value(value: Value<'static>) -> Option<Self> {
                match value {
                    Value::$variant(held) => Some(held.into()),
                    _ => None,
                }
            }
        }
    )*};
}

columns!(i64: Integer, f64: Real, String: Text, Vec<u8>: Bytes);

impl Column for bool {
    fn from_value(value: Value<'static>) -> Option<Self> {
        i64::from_value(value).map(|flag| flag != 0)
    }
}

impl<T: Column> Column for Option<T> {
    fn from_value(value: Value<'static>) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            value => T::from_value(value).map(Some),
        }
    }
}
