//! Style sheets and `style` attributes, as rules and declarations.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, StyleSheetParser, Token,
    parse_important,
};

use super::selector::Selector;

/// Variables that refer to each other could grow without bound.
const LONGEST_VALUE: usize = 4096;

type Parsed<T> = Result<T, ParseError<()>>;

#[derive(Clone)]
pub struct Declaration {
    /// In lower case, unless it is a variable's.
    pub name: String,
    /// Without comments.
    pub value: String,
    pub important: bool,
}

pub struct Rule {
    pub selectors: Vec<Selector>,
    pub declarations: Vec<Declaration>,
}

/// The rules that hold on a screen. As in a browser, what is malformed is passed over.
pub fn rules(sheet: &str) -> Vec<Rule> {
    rules_in(&mut Parser::new(sheet))
}

pub fn declarations(style: &str) -> Vec<Declaration> {
    declarations_in(&mut Parser::new(style))
}

/// A value with each `var()` replaced; `None` if one has neither a value nor a fallback.
pub fn substituted(value: &str, variable: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    text(&mut Parser::new(value), Some(variable)).ok()
}

fn rules_in(input: &mut Parser) -> Vec<Rule> {
    StyleSheetParser::new(input, &mut Sheet).flatten().flatten().collect()
}

fn declarations_in(input: &mut Parser) -> Vec<Declaration> {
    RuleBodyParser::new(input, &mut Body).flatten().collect()
}

/// Gives the value of a custom property by its name.
type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The tokens up to `!important`, in the file's own digits.
fn text(input: &mut Parser, variable: Option<Variables>) -> Parsed<String> {
    let mut all = String::new();
    while all.len() <= LONGEST_VALUE {
        let before = input.state();
        let Ok(token) = input.next_including_whitespace_and_comments().cloned() else {
            return Ok(all.trim().into());
        };
        match (token, variable) {
            (Token::Comment(_), _) => all.push(' '),
            (Token::Delim('!'), _) => {
                input.reset(&before);
                return Ok(all.trim().into());
            }
            (Token::Function(name), Some(find)) if name.eq_ignore_ascii_case("var") => {
                all += &input.parse_nested_block(|inner| {
                    let known = find(&inner.expect_ident_cloned()?);
                    let fallback =
                        inner.expect_comma().ok().and_then(|()| text(inner, variable).ok());
                    known.or(fallback).ok_or_else(ParseError::unexpected_token)
                })?;
            }
            (Token::Function(_) | Token::ParenthesisBlock, _) => {
                all += input.slice_from(before.position());
                all += &(input.parse_nested_block(|inner| text(inner, variable))? + ")");
            }
            _ => all += input.slice_from(before.position()),
        }
    }
    Err(ParseError::unexpected_token())
}

struct Sheet;

impl<'i> QualifiedRuleParser<'i> for Sheet {
    type Prelude = Vec<Selector>;
    type QualifiedRule = Vec<Rule>;
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Vec<Selector>> {
        Ok(Selector::list(input))
    }

    fn parse_block(
        &mut self,
        selectors: Vec<Selector>,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<Vec<Rule>> {
        Ok(vec![Rule { selectors, declarations: declarations_in(input) }])
    }
}

impl<'i> AtRuleParser<'i> for Sheet {
    type Prelude = ();
    type AtRule = Vec<Rule>;
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<()> {
        let holds = |query: &str| ["", "all", "screen", "only screen"].contains(&query.trim());
        let prelude = text(input, None)?.to_lowercase();
        match &*name.to_lowercase() {
            "media" if prelude.split(',').any(holds) => Ok(()),
            "layer" => Ok(()),
            _ => Err(ParseError::unexpected_token()),
        }
    }

    fn parse_block(
        &mut self,
        (): (),
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<Vec<Rule>> {
        Ok(rules_in(input))
    }
}

struct Body;

impl<'i> DeclarationParser<'i> for Body {
    type Declaration = Declaration;
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<Declaration> {
        let name = if name.starts_with("--") { name.to_string() } else { name.to_lowercase() };
        let value = text(input, None)?;
        Ok(Declaration { name, value, important: input.try_parse(parse_important).is_ok() })
    }
}

impl QualifiedRuleParser<'_> for Body {
    type Prelude = ();
    type QualifiedRule = Declaration;
    type Error = ();
}

impl AtRuleParser<'_> for Body {
    type Prelude = ();
    type AtRule = Declaration;
    type Error = ();
}

impl RuleBodyItemParser<'_, Declaration, ()> for Body {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}
