//! What the user wants of every turn, on all sites or on one.

use actions::Host;
use serde::{Deserialize, Serialize};

pub const MAX_TEXT_CHARS: usize = 4_000;
pub const MAX_INSTRUCTIONS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Instruction {
    /// `None` stands for all sites. A site covers its subdomains, and every port unless it names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Host>,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InstructionError {
    #[error("an instruction needs a text")]
    Blank,
    #[error("an instruction is over {MAX_TEXT_CHARS} characters")]
    TooLong,
    #[error("there would be more than {MAX_INSTRUCTIONS} instructions")]
    TooMany,
}

impl Instruction {
    pub fn new(site: Option<Host>, text: &str) -> Result<Self, InstructionError> {
        match text.trim() {
            "" => Err(InstructionError::Blank),
            text if text.chars().count() > MAX_TEXT_CHARS => Err(InstructionError::TooLong),
            text => Ok(Self {
                site,
                text: text.to_owned(),
            }),
        }
    }

    fn covers(&self, host: &Host) -> bool {
        self.site.as_ref().is_none_or(|site| {
            let has_port = site.name() != site.as_str();
            let host = if has_port { host.as_str() } else { host.name() };
            host.strip_suffix(site.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        })
    }
}

/// Those for a turn that is about these pages, or whose message names their site. The general come first.
pub fn for_turn(list: Vec<Instruction>, urls: &[&str], message: &str) -> Vec<Instruction> {
    let words = message.split(|c: char| !(c.is_ascii_alphanumeric() || "-._:".contains(c)));
    let named = words.filter_map(|word| word.trim_matches(['.', ':']).parse().ok());
    let hosts: Vec<Host> = urls
        .iter()
        .copied()
        .filter_map(Host::of_url)
        .chain(named)
        .collect();
    let applies = |it: &Instruction| it.site.is_none() || hosts.iter().any(|host| it.covers(host));
    let mut found = Vec::from_iter(list.into_iter().filter(applies));
    found.sort_by_key(|it| it.site.is_some());
    found
}

/// Puts `instruction` in the place of the one that it is `replacing`, or else at the end.
pub fn save(
    list: &mut Vec<Instruction>,
    replacing: Option<&Instruction>,
    instruction: Instruction,
) -> Result<(), InstructionError> {
    match list.iter().position(|it| Some(it) == replacing) {
        Some(at) if list[at] != instruction && list.contains(&instruction) => drop(list.remove(at)),
        Some(at) => list[at] = instruction,
        None => merge(list, vec![instruction])?,
    }
    Ok(())
}

/// Adds all that are new, or none.
pub fn merge(
    list: &mut Vec<Instruction>,
    incoming: Vec<Instruction>,
) -> Result<(), InstructionError> {
    let mut merged = list.clone();
    for instruction in incoming {
        if merged.contains(&instruction) {
            continue;
        }
        if merged.len() >= MAX_INSTRUCTIONS {
            return Err(InstructionError::TooMany);
        }
        merged.push(instruction);
    }
    *list = merged;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(site: &str, text: &str) -> Instruction {
        Instruction::new(site.parse().ok(), text).unwrap()
    }

    #[test]
    fn a_sites_instruction_goes_only_with_a_turn_about_that_site() {
        let list = vec![
            on("shop.example", "shop"),
            on("", "all"),
            on("localhost:3000", "dev"),
        ];
        for (url, message, expected) in [
            ("https://www.shop.example:8443/a", "", "all shop"),
            ("https://myshop.example/", "", "all"),
            ("https://shop.example.evil.test/?shop.example", "", "all"),
            ("http://localhost:3000/", "", "all dev"),
            ("http://localhost:4000/", "", "all"),
            ("chrome://newtab", "Buy it at Shop.example.", "all shop"),
            ("", "打开https://shop.example/cart看看", "all shop"),
        ] {
            let found = for_turn(list.clone(), &[url], message);
            let texts = Vec::from_iter(found.into_iter().map(|it| it.text));
            assert_eq!(texts.join(" "), expected, "{url} {message}");
        }
    }

    #[test]
    fn the_limits_refuse_whole_and_nothing_is_kept_twice() {
        assert_eq!(Instruction::new(None, " \n"), Err(InstructionError::Blank));
        assert!(Instruction::new(None, &"长".repeat(MAX_TEXT_CHARS)).is_ok());
        let long = "长".repeat(MAX_TEXT_CHARS + 1);
        assert_eq!(
            Instruction::new(None, &long),
            Err(InstructionError::TooLong)
        );

        let many = |count: usize| Vec::from_iter((0..count).map(|n| on("", &n.to_string())));
        let mut list = many(2);
        assert_eq!(
            merge(&mut list, many(MAX_INSTRUCTIONS + 1)),
            Err(InstructionError::TooMany)
        );
        assert_eq!(list, many(2));
        save(&mut list, Some(&on("", "1")), on("", "0")).unwrap();
        assert_eq!(list, many(1));
        merge(&mut list, many(MAX_INSTRUCTIONS)).unwrap();
        assert_eq!(list, many(MAX_INSTRUCTIONS));
    }
}
