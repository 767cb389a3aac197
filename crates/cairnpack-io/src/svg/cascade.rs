//! What an element's attributes, its `style` and the file's style sheets declare about it.

use std::cell::Cell;

use cairnpack_core::{Error, Result};
use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, PseudoClass, StyleSheet};

/// The properties that decide whether a curve counts, and its colour.
const PROPERTIES: [&str; 17] = [
    "display",
    "visibility",
    "opacity",
    "color",
    "fill",
    "fill-opacity",
    "fill-rule",
    "stroke",
    "stroke-opacity",
    "stroke-width",
    "clip-path",
    "mask",
    "marker-start",
    "marker-end",
    "transform",
    "transform-origin",
    "transform-box",
];
/// Selectors can ask for exponentially many comparisons.
const MAX_COMPARISONS: usize = 100_000_000;

/// The winning value of each property, before inheritance.
#[derive(Clone, Copy, Default)]
pub struct Declared<'a>([Option<(&'a str, bool)>; PROPERTIES.len()]);

fn index(property: &str) -> Option<usize> {
    PROPERTIES.iter().position(|known| known.eq_ignore_ascii_case(property))
}

impl<'a> Declared<'a> {
    pub fn get(&self, property: &str) -> Option<&'a str> {
        self.0[index(property)?].map(|(value, _)| value).filter(|&value| value != "inherit")
    }

    /// Whether a property links to another element.
    pub fn refers(&self, property: &str) -> bool {
        self.get(property).is_some_and(|value| value.starts_with("url("))
    }

    fn set(&mut self, property: &str, value: &'a str, important: bool) {
        if let Some(slot) = index(property).map(|i| &mut self.0[i])
            && (important || !matches!(slot, Some((_, true))))
        {
            *slot = Some((value.trim(), important));
        }
    }
}

pub struct Cascade<'a> {
    sheet: StyleSheet<'a>,
    comparisons: Cell<usize>,
}

impl<'a> Cascade<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut sheet = StyleSheet::new();
        let styles = document.descendants().filter(|node| node.tag_name().name() == "style");
        for text in styles.flat_map(|style| style.children()).filter(Node::is_text) {
            sheet.rules.extend(StyleSheet::parse(text.text().unwrap_or_default()).rules);
        }
        sheet.rules.retain(|rule| rule.declarations.iter().any(|own| index(own.name).is_some()));
        sheet.rules.sort_by_cached_key(|rule| rule.selector.specificity());
        Self { sheet, comparisons: Cell::new(0) }
    }

    pub fn declared(&self, node: Node<'a, '_>) -> Result<Declared<'a>> {
        let mut declared = Declared::default();
        for attribute in node.attributes().filter(|attribute| attribute.namespace().is_none()) {
            declared.set(attribute.name(), attribute.value(), false);
        }
        let element = Element { node, comparisons: &self.comparisons };
        for rule in self.sheet.rules.iter().filter(|rule| rule.selector.matches(&element)) {
            for own in &rule.declarations {
                declared.set(own.name, own.value, own.important);
            }
        }
        if self.comparisons.get() > MAX_COMPARISONS {
            return Err(Error::new(
                format!("its style sheets take over {MAX_COMPARISONS} comparisons to apply"),
                "save it with styles as attributes",
            ));
        }
        // Split here, since simplecss drops all that follows a value which it doesn't know.
        let inline = node.attribute("style").unwrap_or_default().split(';');
        for (property, value) in inline.filter_map(|own| own.split_once(':')) {
            let plain = value.trim().strip_suffix("!important");
            declared.set(property.trim(), plain.unwrap_or(value), plain.is_some());
        }
        Ok(declared)
    }
}

#[derive(Clone, Copy)]
struct Element<'a, 'input> {
    node: Node<'a, 'input>,
    comparisons: &'a Cell<usize>,
}

impl Element<'_, '_> {
    /// Counts a comparison, and tells whether it is within the limit.
    fn may_compare(&self) -> bool {
        self.comparisons.update(|count| count + 1);
        self.comparisons.get() <= MAX_COMPARISONS
    }
}

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.node.parent_element().filter(|_| self.may_compare()).map(|node| Self { node, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let sibling = self.node.prev_sibling_element().filter(|_| self.may_compare());
        sibling.map(|node| Self { node, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.may_compare() && self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.may_compare() && self.node.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        self.may_compare()
            && class == PseudoClass::FirstChild
            && self.node.prev_sibling_element().is_none()
    }
}
