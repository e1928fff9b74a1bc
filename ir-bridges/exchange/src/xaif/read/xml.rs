//! The elements of an XML text, in a flat list. Nothing outside the text is read, and no entity is defined.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Rejection;

pub struct Xml<'d> {
    /// In the order of their start tags.
    tags: Vec<Tag<'d>>,
}

struct Tag<'d> {
    start: BytesStart<'d>,
    offset: usize,
    /// The length of its name's prefix.
    prefix: usize,
    /// The elements in it, itself included.
    size: usize,
}

impl<'d> Tag<'d> {
    fn new(start: BytesStart<'d>, offset: usize) -> Tag<'d> {
        let prefix = start.name().0.bytes().position(|byte| byte == b':').map_or(0, |colon| colon + 1);
        Tag { start, offset, prefix, size: 1 }
    }
}

/// An element, and after it all that it holds.
#[derive(Clone, Copy)]
pub struct Element<'x>(&'x [Tag<'x>]);

pub type Value<'x> = Option<Cow<'x, str>>;

impl<'d> Xml<'d> {
    pub fn parse(text: &'d str) -> Result<Xml<'d>, Rejection> {
        let (mut reader, mut tags, mut open) = (Reader::from_str(text), Vec::<Tag>::new(), Vec::new());
        loop {
            let offset = reader.buffer_position() as usize;
            let malformed =
                |at, cause: &dyn std::fmt::Display| Rejection::at(at, format!("this is not well-formed XML: {cause}"));
            match reader.read_event().map_err(|error| malformed(reader.error_position() as usize, &error))? {
                Event::Start(_) | Event::Empty(_) if open.is_empty() && !tags.is_empty() => {
                    return Err(malformed(offset, &"a second element follows the outermost one"));
                }
                Event::Start(start) => {
                    open.push(tags.len());
                    tags.push(Tag::new(start, offset));
                }
                Event::Empty(start) => tags.push(Tag::new(start, offset)),
                Event::End(_) => open.pop().into_iter().for_each(|index| tags[index].size = tags.len() - index),
                Event::DocType(_) => {
                    return Err(Rejection::at(offset, "a DOCTYPE is not read, nor are its entities; remove it"));
                }
                Event::Eof if open.is_empty() && !tags.is_empty() => return Ok(Xml { tags }),
                Event::Eof => return Err(malformed(offset, &"it ends too soon")),
                _ => {}
            }
        }
    }

    pub fn root(&self) -> Element<'_> {
        Element(&self.tags)
    }
}

impl<'x> Element<'x> {
    /// Without its prefix.
    pub fn name(self) -> &'x str {
        &self.0[0].start.name().0[self.0[0].prefix..]
    }

    pub fn children(self) -> impl Iterator<Item = Element<'x>> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || rest.split_off(..rest.first()?.size).map(Element))
    }

    pub fn children_named(self, name: &str) -> impl Iterator<Item = Element<'x>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Result<Element<'x>, Rejection> {
        self.children_named(name).next().ok_or_else(|| self.reject(format!("this `{}` has no `{name}`", self.name())))
    }

    /// The values of some attributes, found in one pass.
    pub fn attributes<const N: usize>(self, names: [&str; N]) -> Result<[Value<'x>; N], Rejection> {
        let mut values = [const { None }; N];
        for attribute in self.0[0].start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.reject(format!("this is not well-formed XML: {error}")))?;
            if let Some(index) = names.iter().position(|&name| name == attribute.key.0) {
                let value = attribute
                    .normalized_value(XmlVersion::Implicit1_0)
                    .map_err(|error| self.reject(error.to_string()))?;
                if values[index].replace(value).is_some() {
                    return Err(self.reject(format!("`{}` is given twice", names[index])));
                }
            }
        }
        Ok(values)
    }

    /// The same, for attributes that must be there.
    pub fn required<const N: usize>(self, names: [&str; N]) -> Result<[Cow<'x, str>; N], Rejection> {
        let values = self.attributes(names)?;
        match values.iter().position(Option::is_none) {
            Some(missing) => Err(self.reject(format!("this `{}` has no `{}`", self.name(), names[missing]))),
            None => Ok(values.map(Option::unwrap_or_default)),
        }
    }

    pub fn number<T: std::str::FromStr>(self, value: &str) -> Result<T, Rejection> {
        value.trim_ascii().parse().map_err(|_| self.reject(format!("`{value}` is not a number that can stand here")))
    }

    pub fn truth(self, value: Value, default: bool) -> Result<bool, Rejection> {
        match value.as_deref().map(str::trim_ascii) {
            None => Ok(default),
            Some("true" | "1") => Ok(true),
            Some("false" | "0") => Ok(false),
            Some(other) => Err(self.reject(format!("`{other}` is neither `true` nor `false`"))),
        }
    }

    /// The elements in it, itself included.
    pub fn size(self) -> usize {
        self.0.len()
    }

    pub fn offset(self) -> usize {
        self.0[0].offset
    }

    pub fn reject(self, reason: impl Into<String>) -> Rejection {
        Rejection::at(self.offset(), reason)
    }

    pub fn unexpected(self) -> Rejection {
        self.reject(format!("a `{}` cannot be imported here", self.name()))
    }
}
