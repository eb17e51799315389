//! Serialises a map as a list of pairs, since JSON takes only texts for keys.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<'a, S: Serializer, M, K: Serialize + 'a, V: Serialize + 'a>(
    map: &'a M,
    to: S,
) -> Result<S::Ok, S::Error>
where
    &'a M: IntoIterator<Item = (&'a K, &'a V)>,
{
    to.collect_seq(map)
}

pub fn deserialize<'de, D: Deserializer<'de>, M, K: Deserialize<'de>, V: Deserialize<'de>>(
    from: D,
) -> Result<M, D::Error>
where
    M: FromIterator<(K, V)>,
{
    Vec::deserialize(from).map(M::from_iter)
}
