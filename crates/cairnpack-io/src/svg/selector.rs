//! CSS selectors, matched against the elements of a file.

use std::cell::Cell;
use std::fmt;

use cssparser::ToCss;
use roxmltree::Node;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches,
};
use selectors::matching::{ElementSelectorFlags, matches_selector};
use selectors::parser::{NonTSPseudoClass, PseudoElement, SelectorParseErrorKind};
use selectors::{OpaqueElement, SelectorImpl};

/// Selectors can ask for exponentially many comparisons.
pub const MOST_COMPARISONS: usize = 100_000_000;

pub struct Selector(selectors::parser::Selector<Svg>);

impl Selector {
    /// Those of a list that can match a still picture, unlike `a:hover`.
    pub fn list(input: &mut cssparser::Parser) -> Vec<Self> {
        input.parse_comma_separated_ignoring_errors(|own| {
            selectors::parser::Selector::parse(&Svg, own).map(Self)
        })
    }

    pub fn specificity(&self) -> u32 {
        self.0.specificity()
    }

    /// Counts its comparisons, and matches nothing once they are over the limit.
    pub fn matches(&self, node: Node, comparisons: &Cell<usize>, caches: &mut Caches) -> bool {
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut caches.0,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        matches_selector(&self.0, 0, None, Element { node, comparisons }, &mut context)
    }
}

/// What matching remembers of a file, such as each element's position among its siblings.
#[derive(Default)]
pub struct Caches(SelectorCaches);

#[derive(Clone, Debug)]
struct Svg;

impl SelectorImpl for Svg {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = Never;
    type PseudoElement = Never;
}

impl selectors::Parser<'_> for Svg {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_is_and_where(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Name(String);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl precomputed_hash::PrecomputedHash for Name {
    // Hashes only serve a filter of ancestors, and none is used.
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

/// A file has no states and no generated content.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Never {}

impl ToCss for Never {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}

impl NonTSPseudoClass for Never {
    fn is_active_or_hover(&self) -> bool {
        match *self {}
    }

    fn is_user_action_state(&self) -> bool {
        match *self {}
    }
}

impl PseudoElement for Never {}

#[derive(Clone, Copy, Debug)]
struct Element<'a, 'input> {
    node: Node<'a, 'input>,
    comparisons: &'a Cell<usize>,
}

impl<'a, 'input> Element<'a, 'input> {
    /// Counts a comparison, and tells whether it is within the limit.
    fn may_compare(&self) -> bool {
        self.comparisons.update(|count| count + 1);
        self.comparisons.get() <= MOST_COMPARISONS
    }

    fn step(&self, to: Option<Node<'a, 'input>>) -> Option<Self> {
        to.filter(|_| self.may_compare()).map(|node| Self { node, ..*self })
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|_| self.may_compare())
    }
}

impl selectors::Element for Element<'_, '_> {
    type Impl = Svg;

    fn opaque(&self) -> OpaqueElement {
        // Nodes have no address of their own, but each starts at one in the file's text.
        OpaqueElement::new(&self.node.document().input_text().as_bytes()[self.node.range().start])
    }

    fn parent_element(&self) -> Option<Self> {
        self.step(self.node.parent_element())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step(self.node.prev_sibling_element())
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.step(self.node.next_sibling_element())
    }

    fn first_element_child(&self) -> Option<Self> {
        self.step(self.node.first_element_child())
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.may_compare() && self.node.tag_name().name() == name.0
    }

    fn has_namespace(&self, space: &Name) -> bool {
        self.node.tag_name().namespace().unwrap_or_default() == space.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node.tag_name() == other.node.tag_name()
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Name>,
        name: &Name,
        test: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.attribute(&name.0).is_some_and(|value| test.eval_str(value))
    }

    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.attribute("id") == Some(&id.0)
    }

    fn has_class(&self, class: &Name, _: CaseSensitivity) -> bool {
        self.may_compare()
            && self
                .attribute("class")
                .is_some_and(|all| all.split_whitespace().any(|own| own == class.0))
    }

    fn is_empty(&self) -> bool {
        !self.node.has_children()
    }

    fn is_root(&self) -> bool {
        self.node.parent_element().is_none()
    }

    fn match_non_ts_pseudo_class(&self, class: &Never, _: &mut MatchingContext<Svg>) -> bool {
        match *class {}
    }

    fn match_pseudo_element(&self, element: &Never, _: &mut MatchingContext<Svg>) -> bool {
        match *element {}
    }

    // The rest concerns HTML and live pages.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn is_html_element_in_html_document(&self) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_link(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
