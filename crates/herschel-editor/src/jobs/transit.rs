//! How the library's types are serialised in a portable job, for `#[serde(with)]`.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// Macrocell carries the cells, the rule with its file, and the grid. The rest goes beside it, since a file's reader
/// limits a generation and interprets comments.
pub mod document {
    use super::*;
    use herschel::{Document, Format, ReadOptions};
    use std::borrow::Borrow;

    pub fn serialize<S: Serializer>(
        document: &impl Borrow<Document>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let Document { pattern, rule, topology, generation, name, author, comments, .. } = document.borrow();
        let (mut cells, mut text) = (Document::from(pattern.clone()), Vec::new());
        (cells.rule, cells.topology) = (rule.clone(), *topology);
        cells.write(&mut text, Format::Macrocell).map_err(ser::Error::custom)?;
        (String::from_utf8_lossy(&text), generation, name, author, comments).serialize(serializer)
    }

    #[expect(clippy::disallowed_methods, reason = "this is part of a job")]
    pub fn deserialize<'de, D: Deserializer<'de>, T: From<Document>>(deserializer: D) -> Result<T, D::Error> {
        let (text, generation, name, author, comments): (String, _, _, _, _) =
            Deserialize::deserialize(deserializer)?;
        let mut document = ReadOptions::default().parse("", &text).map_err(de::Error::custom)?.document;
        (document.generation, document.name, document.author, document.comments) =
            (generation, name, author, comments);
        Ok(document.into())
    }
}

pub mod format {
    use super::*;
    use herschel::Format;

    /// The formats that are written.
    const ALL: [Format; 4] = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106];

    pub fn serialize<S: Serializer>(format: &Format, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(format)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Format, D::Error> {
        let name = String::deserialize(deserializer)?;
        let format = ALL.into_iter().find(|format| format.to_string() == name);
        format.ok_or_else(|| de::Error::custom(format!("{name} is not written")))
    }
}

pub mod bytes {
    use super::*;
    use base64::Engine;
    use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
    use std::sync::Arc;

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
        BASE64.decode(String::deserialize(deserializer)?).map(Arc::from).map_err(de::Error::custom)
    }
}
