//! Reads PGN: ours, and that of cutechess and of Othello programs.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_till1, take_while1};
use nom::character::complete::{char, digit1, none_of, satisfy, space0};
use nom::combinator::{all_consuming, peek, recognize, value};
use nom::multi::{many0, many0_count};
use nom::sequence::{delimited, preceded};

use crate::api::Board;
use crate::formats::tags::unescaped;
use crate::formats::{Cause, Record, othello};
use crate::protocol::uci::VARIANTS;
use crate::protocol::words::Parsed;
use crate::rules::notation::quoted;

/// The characters that start a comment which runs to the end of the line.
const LINE_COMMENTS: [char; 3] = [';', '%', '#'];

#[derive(Clone, Copy)]
enum Token<'a> {
    Tag(&'a str, &'a str),
    Word(&'a str),
    Result,
    Ignored,
}

/// Whether a game starts at the head of `text`.
pub fn starts(text: &str) -> bool {
    text.starts_with('[') && !othello::starts_ggf_board(text)
}

/// Whether `text` begins with a well-formed tag, after any comments.
pub fn has_tags(text: &str) -> bool {
    tag_pair(&text[preamble(text)..]).is_ok()
}

/// The length of the comments before the first tag; 0 if `text` is not PGN.
pub fn preamble(text: &str) -> usize {
    let comments = (many0_count(ignored), peek(tag_pair)).parse(text);
    comments.map_or(0, |(rest, _)| text.len() - rest.len())
}

/// The length in bytes of the first game. It ends at the next game's tags, or where a GGF or SGF
/// game follows its result.
pub fn length(text: &str) -> usize {
    let (mut end, mut in_moves, mut in_comment) = (0, false, false);
    for line in text.split_inclusive('\n') {
        let head = line.trim_start_matches(crate::formats::is_blank);
        // Inside a comment, a line that starts with a bracket ends the game only if it is a
        // well-formed tag.
        let is_tag = if in_comment { tag_pair(head).is_ok() } else { starts(head) };
        if in_moves
            && (is_tag || (!in_comment && head.starts_with('(') && ends_in_result(&text[..end])))
        {
            break;
        }
        if !is_tag && !head.is_empty() && !head.starts_with(LINE_COMMENTS) {
            in_moves = true;
            in_comment =
                line.rfind(['{', '}']).map_or(in_comment, |at| line[at..].starts_with('{'));
        }
        end += line.len();
    }
    end
}

/// Whether `text` ends with a result, which shows that the game is complete.
pub fn has_ended(text: &str) -> bool {
    let is_in_comment = text.rfind(['{', '}']).is_some_and(|at| text[at..].starts_with('{'));
    !is_in_comment && ends_in_result(text)
}

fn ends_in_result(text: &str) -> bool {
    text.split_whitespace().next_back().is_some_and(is_result)
}

/// The game that the tag `Game` or `Variant` names.
pub fn named_game(text: &str) -> Option<Board> {
    let (_, tags) = many0(preceded(many0_count(ignored), tag_pair)).parse(text).ok()?;
    let value = |wanted| tags.iter().find(|it| it.0.eq_ignore_ascii_case(wanted)).map(|it| it.1);
    let variant = value("variant").map(|name| {
        VARIANTS.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map_or(name, |it| it.1)
    });
    Board::new(value("game").or(variant)?).ok()
}

/// Reads one game. The caller uses [`length`] to find where it ends.
pub fn read(board: &Board, mut text: &str) -> Result<Record, Cause> {
    let (mut fen, mut moves, mut ended) = (None, Vec::new(), false);
    let mut tags = Vec::new();
    while !text.is_empty() {
        let unreadable = || Cause::Pgn(quoted(text.lines().next().unwrap_or_default()));
        let (rest, token) = token(text).map_err(|_| unreadable())?;
        if let Token::Tag(name, value) = token {
            tags.push((name.to_owned(), unescaped(value)));
        }
        match token {
            Token::Tag(..) | Token::Word(_) if ended => return Err(unreadable()),
            Token::Tag(name, spec) if name.eq_ignore_ascii_case("game") => same_game(board, spec)?,
            Token::Tag(name, variant)
                if name.eq_ignore_ascii_case("variant") && !board.may_be_variant(variant) =>
            {
                let found = format!("the variant {}", quoted(variant));
                return Err(Cause::OtherGame { found, expected: board.spec().to_owned() });
            }
            Token::Tag(name, start) if name.eq_ignore_ascii_case("fen") => {
                if fen.replace(start).is_some() {
                    return Err(unreadable());
                }
            }
            Token::Word(word) => moves.push(without_marks(word)),
            Token::Result => ended = true,
            Token::Tag(..) | Token::Ignored => {}
        }
        text = rest;
    }
    if !ended && moves.is_empty() && fen.is_none() {
        return Err(Cause::PgnWithoutMoves);
    }
    Ok(Record { tags, ..Record::of_game(board, fen.unwrap_or("startpos"), &moves)? })
}

fn same_game(board: &Board, spec: &str) -> Result<(), Cause> {
    match Board::new(spec) {
        Ok(named) if named.spec() == board.spec() => Ok(()),
        _ => Err(Cause::OtherGame { found: quoted(spec), expected: board.spec().to_owned() }),
    }
}

/// A move without the marks that chess programs put after one, as in `P@c1#` or `f5!?`.
fn without_marks(word: &str) -> &str {
    Some(word.trim_end_matches(['+', '#', '!', '?'])).filter(|mv| !mv.is_empty()).unwrap_or(word)
}

/// White space, or a comment.
pub(super) fn ignored(input: &str) -> Parsed<'_, &str> {
    alt((
        take_while1(crate::formats::is_blank),
        delimited(char('{'), take_till(|c| c == '}'), char('}')),
        preceded(satisfy(|c| LINE_COMMENTS.contains(&c)), take_till(|c| c == '\n')),
        preceded(char('$'), digit1),
    ))
    .parse(input)
}

fn token(input: &str) -> Parsed<'_, Token<'_>> {
    let word = take_till1(|c: char| c.is_whitespace() || "[]{}();".contains(c));
    alt((
        value(Token::Ignored, ignored),
        tag_pair.map(|(name, text)| Token::Tag(name, text)),
        word.map(|word| if is_result(word) { Token::Result } else { Token::Word(word) }),
    ))
    .parse(input)
}

pub(super) fn tag_pair(input: &str) -> Parsed<'_, (&str, &str)> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let escaped = recognize((char('\\'), none_of("\n")));
    let text =
        delimited(char('"'), recognize(many0_count(alt((is_not("\"\\\n"), escaped)))), char('"'));
    delimited((char('['), space0), (name, preceded(space0, text)), (space0, char(']'))).parse(input)
}

/// Besides the standard results, Othello's PGN files end a game with its disc counts: `33-31`.
fn is_result(word: &str) -> bool {
    let result = alt((tag("*"), tag("1/2-1/2"), recognize((digit1, char('-'), digit1))));
    let parsed: Parsed<_> = all_consuming(result).parse(word);
    parsed.is_ok()
}
