//! Keeps the files of `src/ui` from importing each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each module's path from `crate`, with its source.
fn modules(path: &Path, name: String, found: &mut BTreeMap<String, String>) {
    if path.is_file() {
        let source = fs::read_to_string(path).unwrap();
        found.insert(name.trim_end_matches("::mod").to_owned(), source);
    }
    for entry in fs::read_dir(path).into_iter().flatten() {
        let path = entry.unwrap().path();
        modules(&path, format!("{name}::{}", path.file_stem().unwrap().display()), found);
    }
}

/// The modules that one declares, or names by a path.
fn imports<'a>(module: &str, all: &'a BTreeMap<String, String>) -> BTreeSet<&'a str> {
    let parent = module.rsplit_once("::").map_or("", |split| split.0);
    let source = all[module].replace("\nmod ", "\nself::");
    let words = source.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let paths = words.filter_map(|word| match word.split_once("::")? {
        ("crate", rest) => Some(format!("{rest}::")),
        ("self", rest) => Some(format!("{module}::{rest}::")),
        ("super", rest) => Some(format!("{parent}::{rest}::")),
        _ => None,
    });
    let owner = |path: String| all.keys().rfind(|name| path.starts_with(&format!("{name}::")));
    paths.filter_map(owner).map(String::as_str).filter(|&other| other != module).collect()
}

#[test]
fn no_view_imports_one_that_imports_it() {
    let mut all = BTreeMap::new();
    modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui"), "ui".to_owned(), &mut all);
    let mut left = BTreeMap::from_iter(all.keys().map(|it| (it.as_str(), imports(it, &all))));
    assert!(left["ui::shell"].contains("ui::navigation"), "the imports are not being found");
    let is_leaf =
        |used: &BTreeSet<&str>, left: &BTreeMap<_, _>| used.iter().all(|it| !left.contains_key(it));
    while let Some((&leaf, _)) = left.iter().find(|(_, used)| is_leaf(used, &left)) {
        left.remove(leaf);
    }
    assert!(left.is_empty(), "these are in a circle, or import one: {:?}", left.keys());
}
