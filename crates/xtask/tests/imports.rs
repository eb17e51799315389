//! No file of these crates imports one that imports it, however indirectly.
#![allow(clippy::unwrap_used, reason = "a test's own functions may panic too")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each module's source, by its path from the crate's root, which has the empty one.
type Modules = BTreeMap<Vec<String>, String>;

fn read(folder: &Path, parent: &[String], modules: &mut Modules) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = [parent, &[name.to_owned()]].concat();
        if path.is_dir() {
            read(&path, &own, modules);
        } else if path.extension().is_some_and(|it| it == "rs") {
            let is_folders = ["lib", "main", "mod"].contains(&name);
            modules.insert(
                if is_folders { parent.to_vec() } else { own },
                fs::read_to_string(&path).unwrap(),
            );
        }
    }
}

/// Every path in the code, with the braces of a `use` multiplied out.
fn paths(source: &str) -> Vec<Vec<String>> {
    let lines = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = Vec::from_iter(lines)
        .join("\n")
        .replace('{', "{ ")
        .replace('}', " } ");
    let is_separator = |c: char| !c.is_alphanumeric() && !"_:{}".contains(c);
    let (mut found, mut prefixes) = (Vec::new(), vec![String::new()]);
    for word in code.split(is_separator) {
        let path = format!("{}{word}", prefixes.last().unwrap());
        if word == "}" {
            prefixes.truncate((prefixes.len() - 1).max(1));
        } else if word.ends_with('{') {
            prefixes.push(
                path.strip_suffix('{')
                    .filter(|it| it.ends_with("::"))
                    .unwrap_or_default()
                    .to_owned(),
            );
        } else if !word.is_empty() && path.contains("::") {
            found.push(path.split("::").map(str::to_owned).collect());
        }
    }
    found
}

fn imports(module: &[String], modules: &Modules) -> BTreeSet<Vec<String>> {
    let resolve = |path: Vec<String>| {
        let mut whole = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            "super" => [module.split_last()?.1, &path[1..]].concat(),
            "self" => [module, &path[1..]].concat(),
            _ => Some([module, &path[..1]].concat()).filter(|child| modules.contains_key(child))?,
        };
        while !modules.contains_key(&whole) {
            whole.pop()?;
        }
        (whole != module).then_some(whole)
    };
    paths(&modules[module])
        .into_iter()
        .filter_map(resolve)
        .collect()
}

/// The modules that are in a circle, or that lead to one.
fn entangled(modules: &Modules) -> Vec<String> {
    let mut left: BTreeMap<_, _> = modules
        .keys()
        .map(|module| (module.clone(), imports(module, modules)))
        .collect();
    while let Some(leaf) = left
        .iter()
        .find(|(_, imports)| imports.iter().all(|it| !left.contains_key(it)))
        .map(|(it, _)| it.clone())
    {
        left.remove(&leaf);
    }
    left.keys().map(|module| module.join("::")).collect()
}

#[test]
fn the_panel_the_executors_and_the_session_have_no_import_circle() {
    for name in [
        "sidepanel",
        "page",
        "page-protocol",
        "session",
        "conversation",
    ] {
        let mut modules = Modules::new();
        read(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{name}/src")),
            &[],
            &mut modules,
        );
        // A module's own tests import it.
        modules.values_mut().for_each(|source| {
            source.truncate(source.find("#[cfg(test)]").unwrap_or(source.len()))
        });
        assert_eq!(entangled(&modules), [""; 0], "in {name}");
    }
}

#[test]
fn a_circle_is_found_through_braces_parents_and_paths_in_code() {
    let circle = |last: &str| {
        let sources = [
            ("a", "use crate::{\n b::{c::C, B},\n};"),
            ("b", ""),
            ("b::c", "use super::d::D;"),
            ("b::d", last),
        ];
        entangled(
            &sources
                .map(|(path, source)| {
                    (
                        path.split("::").map(str::to_owned).collect(),
                        source.to_owned(),
                    )
                })
                .into(),
        )
    };
    assert_eq!(circle("fn f() { crate::a::g() }"), ["a", "b::c", "b::d"]);
    assert_eq!(circle("// crate::a::g"), [""; 0]);
}
