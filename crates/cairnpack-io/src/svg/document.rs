//! The tree of elements, its links, and the limits on what it may expand to.

use std::collections::HashMap;

use cairnpack_core::{Error, Result};
use roxmltree::{Document, Node, NodeId, ParsingOptions};
use svgtypes::{PathParser, PointsParser};

use super::cascade::{Cascade, Declared};
use super::style::is_hidden;
use super::{SVG, XLINK};
use crate::text::cut_off;

/// How deep groups and `use` may nest.
pub const MAX_DEPTH: usize = 200;
/// Elements and path segments together, with every `use` expanded.
const MAX_PIECES: usize = 1_000_000;
/// Long attributes take time to read, however little they draw.
const BYTES_PER_PIECE: usize = 500;
const MAX_NODES: u32 = 2_000_000;
const MAX_ENTITY_BYTES: usize = 100_000_000;
/// How many entities roxmltree lets one refer to.
const MOST_INNER_ENTITIES: usize = 256;
const SIMPLIFY: &str = "save only the parts to be cut, each once, and give quantities as FILE:N";

pub fn parse(text: &str) -> Result<Document<'_>> {
    check_entities(text)?;
    let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(xml_error)?;
    if name(document.root_element()) != "svg" {
        return Err(Error::new("it is XML, but not SVG", "save the drawing as plain SVG"));
    }
    Ok(document)
}

fn xml_error(error: roxmltree::Error) -> Error {
    use roxmltree::Error::{
        NoRootNode, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream,
    };
    match error {
        NodesLimitReached => Error::new(format!("it has over {MAX_NODES} XML nodes"), SIMPLIFY),
        NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => cut_off(),
        _ => {
            let at = error.pos();
            let cause = error.to_string().replace(&format!(" at {at}"), "");
            Error::new(format!("this is not XML: {cause}"), "save the drawing again as plain SVG")
                .at(format!("line {} column {}", at.row, at.col))
        }
    }
}

/// Bounds what entities may expand to. Illustrator declares a few short ones.
fn check_entities(text: &str) -> Result<()> {
    let (mut longest, mut copies, mut rest) = (0, 1, text);
    while let Some((_, declaration)) = rest.split_once("<!ENTITY") {
        let Some(start) = declaration.find(['"', '\'']) else { break };
        let (quote, after) = declaration[start..].split_at(1);
        let value = after.split(quote).next().unwrap_or_default();
        longest = longest.max(value.len());
        copies = if value.contains('&') { MOST_INNER_ENTITIES } else { copies };
        rest = &declaration[start..];
        if value.contains("<!ENTITY") {
            // Quotes can't be paired from here on, so the rest may be one entity.
            (longest, copies) = (longest.max(rest.len()), MOST_INNER_ENTITIES);
            break;
        }
    }
    if text.matches('&').count().saturating_mul(longest).saturating_mul(copies) > MAX_ENTITY_BYTES {
        let cause = format!("its XML entities may expand to over {MAX_ENTITY_BYTES} bytes");
        return Err(Error::new(cause, "save it as plain SVG, without entities"));
    }
    Ok(())
}

/// The name of an SVG element; empty for any other node.
pub fn name<'a>(node: Node<'a, '_>) -> &'a str {
    let tag = node.tag_name();
    if tag.namespace().is_none_or(|space| space == SVG) { tag.name() } else { "" }
}

/// Names an element as the place of an error.
pub fn at(node: Node) -> impl FnOnce(Error) -> Error {
    move |error| {
        let line = node.document().text_pos_at(node.range().start).row;
        error.at(format!("line {line}, <{}>", name(node)))
    }
}

pub fn too_deep() -> Error {
    let cause = format!("groups and `use` are nested over {MAX_DEPTH} deep");
    Error::new(cause, "ungroup the drawing and unlink its clones")
}

/// A document with its ids and style sheets.
pub struct Tree<'a, 'input> {
    pub cascade: Cascade,
    ids: HashMap<&'a str, Node<'a, 'input>>,
}

impl<'a, 'input> Tree<'a, 'input> {
    /// Refuses a document that would expand too far, before any of it is expanded.
    pub fn new(document: &'a Document<'input>) -> Result<Self> {
        let last_first = document.descendants().rev();
        let ids = last_first.filter_map(|node| Some((node.attribute("id")?, node))).collect();
        let tree = Self { cascade: Cascade::new(document), ids };
        tree.pieces(document.root_element(), 0, &mut HashMap::new())?;
        Ok(tree)
    }

    /// What an element draws in its place.
    pub fn contents(&self, node: Node<'a, 'input>) -> Result<Vec<Node<'a, 'input>>> {
        let children = node
            .children()
            .filter(|&child| !["", "symbol", "clipPath", "mask"].contains(&name(child)));
        Ok(match name(node) {
            "svg" | "g" | "a" | "symbol" | "clipPath" | "mask" => children.collect(),
            "switch" => {
                let plain = |child: &Node| {
                    !child.has_attribute("requiredExtensions")
                        && !["title", "desc", "metadata"].contains(&name(*child))
                };
                children.filter(plain).take(1).collect()
            }
            "use" => vec![self.target(node).map_err(at(node))?],
            _ => Vec::new(),
        })
    }

    /// The clip and the mask of an element.
    pub fn clips(&self, declared: &Declared) -> Vec<Node<'a, 'input>> {
        let linked = |(property, kind)| {
            self.ids.get(declared.link(property)?).copied().filter(|&own| name(own) == kind)
        };
        [("clip-path", "clipPath"), ("mask", "mask")].into_iter().filter_map(linked).collect()
    }

    fn target(&self, node: Node<'a, 'input>) -> Result<Node<'a, 'input>> {
        let link = node.attribute("href").or(node.attribute((XLINK, "href"))).unwrap_or_default();
        let found = link.trim().strip_prefix('#').and_then(|id| self.ids.get(id));
        found.copied().ok_or_else(|| {
            let cause = format!("it refers to `{link:.60}`, which is not in this file");
            Error::new(cause, "put the original into the file, or delete the clone")
        })
    }

    /// Counts what an element expands to. `known` holds `None` for those still being counted.
    fn pieces(
        &self,
        node: Node<'a, 'input>,
        depth: usize,
        known: &mut HashMap<NodeId, Option<usize>>,
    ) -> Result<usize> {
        if let Some(count) = known.get(&node.id()) {
            let endless = || Error::new("it holds a `use` of itself", "delete that clone");
            return count.ok_or_else(endless).map_err(at(node));
        }
        if depth > MAX_DEPTH {
            return Err(at(node)(too_deep()));
        }
        known.insert(node.id(), None);
        let attribute = |name| node.attribute(name).unwrap_or_default();
        let bytes: usize = node.attributes().map(|own| own.value().len()).sum();
        let mut count = 1 + if name(node) == "image" { 0 } else { bytes / BYTES_PER_PIECE };
        let declared = self.cascade.declared(node)?;
        if name(node) == "text" {
            count += node
                .descendants()
                .map(|own| 1 + own.text().map_or(0, str::len) / 64)
                .sum::<usize>();
        }
        if !is_hidden(&declared) {
            count += PathParser::from(attribute("d")).take(MAX_PIECES).count()
                + PointsParser::from(attribute("points")).take(MAX_PIECES).count()
                + node.children().filter(|&child| name(child).is_empty()).count() / 16;
            for inner in self.contents(node)?.into_iter().chain(self.clips(&declared)) {
                if count <= MAX_PIECES {
                    count += self.pieces(inner, depth + 1, known)?;
                }
            }
        }
        if count > MAX_PIECES {
            let cause = format!("it expands to over {MAX_PIECES} elements and path segments");
            return Err(at(node)(Error::new(cause, SIMPLIFY)));
        }
        known.insert(node.id(), Some(count));
        Ok(count)
    }
}
