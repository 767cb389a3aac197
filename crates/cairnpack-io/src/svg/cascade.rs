//! What an element's attributes, its `style` and the file's style sheets declare about it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use cairnpack_core::{Error, Result};
use roxmltree::{Document, Node};
use svgtypes::{FontShorthand, FuncIRI};

use super::css::{self, Declaration, Rule};
use super::selector::{Caches, MOST_COMPARISONS};
use super::values;

/// As attributes, these are no styles, and a fault in them is an error.
const GEOMETRY: [&str; 9] = ["x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"];
const MOST_VARIABLES: usize = 256;

/// The values of the variables that an element sees.
pub type Variables = Rc<BTreeMap<String, String>>;

/// The winning value of each property, before inheritance.
#[derive(Default)]
pub struct Declared(Vec<Declaration>);

impl Declared {
    pub fn get(&self, property: &str) -> Option<&str> {
        let value = &self.0.iter().find(|own| own.name == property)?.value;
        let is = |word: &str| value.eq_ignore_ascii_case(word);
        if is("initial") {
            values::initial(property)
        } else {
            (!is("inherit") && !is("unset")).then_some(value)
        }
    }

    pub fn is(&self, property: &str, value: &str) -> Option<bool> {
        self.get(property).map(|own| own.eq_ignore_ascii_case(value))
    }

    /// The id of the element that a property links to.
    pub fn link(&self, property: &str) -> Option<&str> {
        FuncIRI::from_str(self.get(property)?).ok().map(|link| link.0)
    }

    /// Adds the element's own variables to those that it inherits, and puts their values in.
    pub fn resolve(&mut self, variables: &mut Variables) {
        for Declaration { name, value, .. } in
            self.0.iter().filter(|own| own.name.starts_with("--"))
        {
            let value = css::substituted(value, &|name| variables.get(name).cloned());
            if let Some(value) = value.filter(|_| variables.len() < MOST_VARIABLES) {
                Rc::make_mut(variables).insert(name.clone(), value);
            }
        }
        let open: Vec<Declaration> =
            self.0.extract_if(.., |own| own.value.contains("var(")).collect();
        for own in open {
            if let Some(value) = css::substituted(&own.value, &|name| variables.get(name).cloned())
            {
                self.set(&own.name, &value, own.important);
            }
        }
    }

    fn set(&mut self, name: &str, value: &str, important: bool) {
        let value = value.trim();
        if !values::is_valid(name, value) {
            return;
        }
        if name == "font"
            && let Ok(font) = FontShorthand::from_str(value)
        {
            self.set("font-size", font.font_size, important);
            self.set("font-family", font.font_family, important);
            self.set("font-weight", font.font_weight.unwrap_or("normal"), important);
            return self.set("font-style", font.font_style.unwrap_or("normal"), important);
        } else if name == "marker" {
            self.set("marker-start", value, important);
            return self.set("marker-end", value, important);
        }
        let own = Declaration { name: name.into(), value: value.into(), important };
        match self.0.iter().position(|known| known.name == name) {
            Some(known) if important || !self.0[known].important => self.0[known] = own,
            None if self.0.len() < MOST_VARIABLES || !name.starts_with("--") => self.0.push(own),
            _ => {}
        }
    }
}

pub struct Cascade {
    rules: Vec<Rule>,
    /// Each selector, as its rule and its position in that; the weakest first.
    order: Vec<(usize, usize)>,
    comparisons: Cell<usize>,
    caches: RefCell<Caches>,
}

impl Cascade {
    pub fn new(document: &Document) -> Self {
        let is_for_screen = |node: &Node| node.attribute("media").is_none_or(|own| own != "print");
        let styles = document.descendants().filter(|node| node.tag_name().name() == "style");
        let sheet = |style: Node| {
            style.children().filter(Node::is_text).filter_map(|own| own.text()).collect::<String>()
        };
        let mut rules: Vec<Rule> =
            styles.filter(is_for_screen).flat_map(|own| css::rules(&sheet(own))).collect();
        for rule in &mut rules {
            rule.declarations.retain(|own| values::is_valid(&own.name, &own.value));
        }
        rules.retain(|rule| !rule.declarations.is_empty());
        let selectors =
            |(i, rule): (usize, &Rule)| (0..rule.selectors.len()).map(move |own| (i, own));
        let mut order: Vec<(usize, usize)> = rules.iter().enumerate().flat_map(selectors).collect();
        order.sort_by_key(|&(rule, own)| rules[rule].selectors[own].specificity());
        Self { rules, order, comparisons: Cell::new(0), caches: RefCell::default() }
    }

    pub fn declared(&self, node: Node) -> Result<Declared> {
        let mut declared = Declared::default();
        for attribute in node.attributes().filter(|own| own.namespace().is_none()) {
            if !GEOMETRY.contains(&attribute.name()) {
                declared.set(attribute.name(), attribute.value(), false);
            }
        }
        let mut caches = self.caches.borrow_mut();
        for &(rule, selector) in &self.order {
            let Rule { selectors, declarations } = &self.rules[rule];
            if selectors[selector].matches(node, &self.comparisons, &mut caches) {
                // Applying a declaration costs some tens of comparisons.
                self.comparisons.update(|count| count + 10 * declarations.len());
                declarations
                    .iter()
                    .for_each(|own| declared.set(&own.name, &own.value, own.important));
            }
            self.comparisons.update(|count| count + 1);
            if self.comparisons.get() > MOST_COMPARISONS {
                return Err(Error::new(
                    format!("its style sheets take over {MOST_COMPARISONS} comparisons to apply"),
                    "save it with styles as attributes",
                ));
            }
        }
        for own in node.attribute("style").map(css::declarations).unwrap_or_default() {
            declared.set(&own.name, &own.value, own.important);
        }
        Ok(declared)
    }
}
