//! `text` elements, as one text for each line that has a place of its own.

use cairnpack_core::Result;
use cairnpack_core::drawing::{Pen, Text};
use glam::DVec2;
use roxmltree::Node;

use super::context::Context;
use super::document::{Tree, name};
use super::style::is_hidden;

/// The height of a capital in most fonts, as a share of the font's size.
pub const CAPITAL: f64 = 0.72;

/// The lines of a `text`; `None` if it follows a path.
pub fn lines<'a>(
    tree: &Tree<'a, '_>,
    node: Node<'a, '_>,
    context: &Context<'a>,
) -> Result<Option<Vec<Text>>> {
    if node.descendants().any(|inner| name(inner) == "textPath") {
        return Ok(None);
    }
    let mut typist = Typist { at: DVec2::ZERO, starts_line: true, lines: Vec::new() };
    typist.span(tree, node, context)?;
    for line in &mut typist.lines {
        line.content = line.content.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    }
    Ok(Some(typist.lines))
}

struct Typist {
    /// Where the line starts, in user units.
    at: DVec2,
    starts_line: bool,
    lines: Vec<Text>,
}

impl Typist {
    fn span<'a>(
        &mut self,
        tree: &Tree<'a, '_>,
        node: Node<'a, '_>,
        context: &Context<'a>,
    ) -> Result<()> {
        let rulers = context.style.rulers;
        for (axis, [place, shift]) in [["x", "dx"], ["y", "dy"]].into_iter().enumerate() {
            // Further numbers place single letters.
            let first = |name| {
                let first = node.attribute(name)?.split([' ', ',']).find(|own| !own.is_empty())?;
                rulers.measure(rulers.parse(first).ok()?, context.viewport.map(|size| size[axis]))
            };
            self.starts_line |= axis == 0 && first(place).is_some();
            self.at[axis] = first(place).unwrap_or(self.at[axis]) + first(shift).unwrap_or(0.0);
        }
        for child in node.children() {
            if let Some(words) = child.text().filter(|_| child.is_text()) {
                self.write(words, context);
            } else if ["tspan", "a"].contains(&name(child)) {
                let mut declared = tree.cascade.declared(child)?;
                let (inner, _) = context.entering(child, &mut declared)?;
                if !is_hidden(&declared) {
                    self.span(tree, child, &inner)?;
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, words: &str, context: &Context) {
        let (pen, style) = (Pen { line_type: None, ..context.pen() }, &context.style);
        if pen.colour.or(pen.fill).is_none() || self.starts_line && words.trim().is_empty() {
            return;
        }
        if std::mem::take(&mut self.starts_line) {
            let height = CAPITAL * style.rulers.em;
            let line = Text {
                pen,
                at: self.at,
                along: DVec2::X * height,
                up: DVec2::NEG_Y * height,
                align: style.align,
                level: style.level,
                font: style.font.to_string(),
                bold: style.bold,
                italic: style.italic,
                ..Text::default()
            };
            self.lines.push(line.mapped(&context.to_page));
        }
        self.lines.last_mut().into_iter().for_each(|line| line.content += words);
    }
}
