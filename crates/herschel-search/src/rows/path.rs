//! A sequence of rows, stored as a short text.

use super::Row;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use serde::{Deserialize, Serialize};

/// Its text is the Base64 of the rows in LEB128.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct Path(pub Vec<Row>);

impl From<Path> for String {
    fn from(path: Path) -> String {
        let mut bytes = Vec::new();
        for mut row in path.0 {
            while row >= 0x80 {
                bytes.push(row as u8 | 0x80);
                row >>= 7;
            }
            bytes.push(row as u8);
        }
        BASE64_STANDARD_NO_PAD.encode(bytes)
    }
}

impl TryFrom<String> for Path {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Path, Self::Error> {
        let row = |bytes: &[u8]| bytes.iter().rfold(0, |row, byte| row << 7 | Row::from(byte & 0x7f));
        Ok(Path(BASE64_STANDARD_NO_PAD.decode(text)?.split_inclusive(|&byte| byte < 0x80).map(row).collect()))
    }
}
