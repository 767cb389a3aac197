//! Imports run one way: no modules side by side lead back to each other.
//!
//! A module counts as one with those inside it, and a name that is re-exported counts where it is
//! defined.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::{Folder, checkout};

type Name = Vec<String>;

/// The paths that one module names, as they are written.
#[derive(Default)]
struct Mentions {
    used: Vec<Name>,
    exported: Vec<Name>,
    inner: Vec<String>,
}

fn leaves(tree: &UseTree) -> Vec<Name> {
    match tree {
        UseTree::Path(step) => {
            let after = |rest: Name| [vec![step.ident.to_string()], rest].concat();
            leaves(&step.tree).into_iter().map(after).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        UseTree::Name(leaf) => vec![vec![leaf.ident.to_string()]],
        UseTree::Rename(leaf) => vec![vec![leaf.ident.to_string()]],
        UseTree::Glob(_) => vec![Vec::new()],
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &ItemUse) {
        let is_private = matches!(item.vis, Visibility::Inherited);
        if is_private { &mut self.used } else { &mut self.exported }.extend(leaves(&item.tree));
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.inner.extend((item.ident != "tests").then(|| item.ident.to_string()));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|own| own.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

struct Crate(BTreeMap<Name, Mentions>);

impl Crate {
    fn read(source: &Path) -> Self {
        let (mut modules, mut unread) = (BTreeMap::new(), vec![Name::new()]);
        while let Some(module) = unread.pop() {
            let path = source.join(module.join("/"));
            let files = [path.join("lib.rs"), path.join("mod.rs"), path.with_extension("rs")];
            let Some(text) = files.iter().find_map(|own| std::fs::read_to_string(own).ok()) else {
                continue;
            };
            let mut mentions = Mentions::default();
            mentions.visit_file(&syn::parse_file(&text).unwrap());
            unread.extend(mentions.inner.iter().map(|own| [&module[..], &[own.into()]].concat()));
            modules.insert(module, mentions);
        }
        Self(modules)
    }

    /// The module in which a path's item is defined; `None` if it is of another crate.
    fn home(&self, from: &[String], path: &[String]) -> Option<Name> {
        let (first, rest) = path.split_first()?;
        let mut module = match first.as_str() {
            "crate" => Name::new(),
            "super" => from.split_last()?.1.to_vec(),
            _ if self.0[from].inner.contains(first) => [from, &path[..1]].concat(),
            _ => return None,
        };
        for step in rest {
            let own = self.0.get(&module)?;
            if step == "super" {
                module.pop();
            } else if own.inner.contains(step) {
                module.push(step.clone());
            } else if let Some(source) = own.exported.iter().find(|own| own.last() == Some(step)) {
                return self.home(&module, source);
            } else {
                break;
            }
        }
        Some(module)
    }

    /// The modules that lead back to themselves.
    fn circles(&self) -> Vec<String> {
        let mut edges = BTreeSet::new();
        for (module, mentions) in &self.0 {
            for home in mentions.used.iter().filter_map(|path| self.home(module, path)) {
                if let Some(depth) = module.iter().zip(&home).position(|(a, b)| a != b) {
                    edges.insert([module, &home].map(|own| own[..=depth].join("::")));
                }
            }
        }
        // What is left when every import without one before it and one after it is gone.
        loop {
            let all = edges.clone();
            edges.retain(|[from, to]| {
                all.iter().any(|own| own[1] == *from) && all.iter().any(|own| own[0] == *to)
            });
            if edges == all {
                return edges.iter().map(|edge| edge.join(" uses ")).collect();
            }
        }
    }
}

#[test]
fn no_crate_has_a_circle_of_modules() {
    for folder in checkout().join("crates").read_dir().unwrap().map(|own| own.unwrap().path()) {
        let circles = Crate::read(&folder.join("src")).circles();
        assert!(circles.is_empty(), "{}: {circles:#?}", folder.display());
    }
}

#[test]
fn a_circle_is_found_through_a_name_that_is_exported_again() {
    let folder = Folder::new();
    folder.write("lib.rs", "mod a; mod b; mod c; pub use a::A;");
    folder.write("a.rs", "pub struct A(super::b::B);");
    folder.write("b.rs", "use crate::{A, c::C}; pub struct B;");
    folder.write("c.rs", "pub struct C;");
    assert_eq!(Crate::read(folder.0.path()).circles(), ["a uses b", "b uses a"]);
}
