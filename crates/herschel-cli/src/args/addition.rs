use super::point;
use herschel::{Point, Transform};
use std::str::FromStr;

/// Each transform's names: ours, and then Golly's or others in common use.
const TRANSFORMS: [(Transform, &[&str]); 8] = [
    (Transform::Rot90, &["rot90", "rcw", "cw"]),
    (Transform::Rot180, &["rot180"]),
    (Transform::Rot270, &["rot270", "rccw", "ccw"]),
    (Transform::FlipX, &["flip-x"]),
    (Transform::FlipY, &["flip-y"]),
    (Transform::Transpose, &["transpose", "swap-xy"]),
    (Transform::AntiTranspose, &["anti-transpose", "swap-xy-flip"]),
    (Transform::Identity, &["identity"]),
];

/// A value of `--add`: `PATTERN@X,Y[:TRANSFORM]`.
#[derive(Clone)]
pub struct Addition {
    pub pattern: String,
    pub at: Point,
    pub transform: Transform,
}

impl FromStr for Addition {
    type Err = String;

    fn from_str(text: &str) -> Result<Addition, String> {
        let parts = text.rsplit_once('@').filter(|(pattern, _)| !pattern.is_empty());
        let (pattern, place) =
            parts.ok_or("expected a pattern and its place, such as glider@20,0 or glider@20,0:flip-x")?;
        let (at, name) = place.split_once(':').unwrap_or((place, "identity"));
        Ok(Addition { pattern: pattern.into(), at: point(at)?, transform: transform(name)? })
    }
}

fn transform(name: &str) -> Result<Transform, String> {
    let plain = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    let found = TRANSFORMS.iter().find(|(_, names)| names.iter().any(|known| plain(known) == plain(name)));
    found
        .map(|&(transform, _)| transform)
        .ok_or_else(|| format!("the transforms are {}", TRANSFORMS.map(|(_, names)| names[0]).join(", ")))
}
