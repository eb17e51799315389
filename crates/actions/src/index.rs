//! The numbers by which the model names elements.

use std::{collections::HashMap, fmt, hash::Hash};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::outline::Entry;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Index(pub u32);

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An element as the model last saw it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed<Element> {
    pub element: Element,
    pub role: String,
    pub name: String,
}

/// What happens to an index when its element is shown under another role or name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rebinding {
    /// The model asked to see the element, so the index follows it.
    Keep,
    /// The model may have queued actions that mean the old name. They must fail as stale, so the
    /// element gets a new index.
    Retire,
}

/// One conversation's indices, over all its tabs and documents. None is ever reused.
#[derive(Debug)]
pub struct Indices<Element> {
    listed: Vec<Listed<Element>>,
    latest: HashMap<Element, usize>,
}

impl<Element> Default for Indices<Element> {
    fn default() -> Self {
        Self {
            listed: Vec::new(),
            latest: HashMap::new(),
        }
    }
}

impl<Element: Serialize> Serialize for Indices<Element> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.listed.serialize(to)
    }
}

impl<'de, Element: Deserialize<'de> + Clone + Eq + Hash> Deserialize<'de> for Indices<Element> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let listed = Vec::<Listed<Element>>::deserialize(from)?;
        let latest = listed
            .iter()
            .map(|it| it.element.clone())
            .zip(0..)
            .collect();
        Ok(Self { listed, latest })
    }
}

impl<Element: Clone + Eq + Hash> Indices<Element> {
    pub fn get(&self, index: Index) -> Option<&Listed<Element>> {
        self.listed
            .get(usize::try_from(index.0).ok()?.checked_sub(1)?)
    }

    /// The index under which the element was last shown.
    pub fn of(&self, element: &Element) -> Option<Index> {
        Some(Index(u32::try_from(self.latest.get(element)? + 1).ok()?))
    }

    /// Offers the element's index to `show`, and records it only if that returns true.
    pub fn assign(
        &mut self,
        element: Element,
        entry: &Entry,
        rebinding: Rebinding,
        show: impl FnOnce(Index) -> bool,
    ) -> bool {
        let still_holds = |slot: &usize| {
            let Listed { role, name, .. } = &self.listed[*slot];
            rebinding == Rebinding::Keep || (*role == entry.role && *name == entry.name)
        };
        let slot = self
            .latest
            .get(&element)
            .copied()
            .filter(still_holds)
            .unwrap_or(self.listed.len());
        if !u32::try_from(slot + 1).is_ok_and(|number| show(Index(number))) {
            return false;
        }
        self.latest.insert(element.clone(), slot);
        let listed = Listed {
            element,
            role: entry.role.clone(),
            name: entry.name.clone(),
        };
        match self.listed.get_mut(slot) {
            Some(known) => *known = listed,
            None => self.listed.push(listed),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(indices: &mut Indices<char>, element: char, name: &str, rebinding: Rebinding) -> u32 {
        let entry = Entry {
            name: name.into(),
            ..Entry::default()
        };
        let mut shown = 0;
        indices.assign(element, &entry, rebinding, |index| {
            shown = index.0;
            true
        });
        shown
    }

    #[test]
    fn an_index_stays_with_its_element() {
        let indices = &mut Indices::default();
        assert_eq!(show(indices, 'a', "Play", Rebinding::Keep), 1);
        assert_eq!(show(indices, 'b', "Play", Rebinding::Keep), 2);
        assert_eq!(show(indices, 'a', "Pause", Rebinding::Keep), 1);
        assert_eq!(show(indices, 'a', "Pause", Rebinding::Retire), 1);
        assert_eq!(indices.get(Index(0)), None);
    }

    #[test]
    fn a_rename_that_the_model_did_not_ask_about_leaves_the_old_index_stale() {
        let indices = &mut Indices::default();
        show(indices, 'a', "Delete Ann", Rebinding::Keep);
        assert_eq!(show(indices, 'a', "Delete Bob", Rebinding::Retire), 2);
        assert_eq!(indices.get(Index(1)).unwrap().name, "Delete Ann");
    }

    #[test]
    fn an_element_that_was_not_shown_has_no_index() {
        let mut indices = Indices::default();
        indices.assign('a', &Entry::default(), Rebinding::Keep, |_| false);
        assert_eq!(indices.get(Index(1)), None);
    }
}
