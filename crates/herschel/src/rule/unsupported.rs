//! The families that other programs run and Herschel does not, so that a refusal can name them.

/// The family of a text that is no rule here, in words.
pub(super) fn family_of(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_uppercase();
    // The letters that start its fields, as `RCSBN` for HROT.
    let initials = text.split(',').filter_map(|field| field.chars().next()).filter(char::is_ascii_uppercase);
    let initials: String = initials.collect();
    let has_range =
        text.split_once(',').is_some_and(|(range, _)| range.ends_with(|c: char| c.is_ascii_digit()));
    Some(match initials.split('N').next().filter(|_| has_range) {
        Some("RISB") => "an Integer HROT rule",
        Some("RDSB") => "a deficient HROT rule",
        Some("RBSG") => "an Extended Generations rule",
        Some("RBSFKL") => "a BSFKL rule",
        Some("RCW") => "a one-dimensional rule with a range and states",
        _ if has_range && initials.starts_with("RGL") => "a Regenerating Generations rule",
        _ if has_range && initials.starts_with("RCBM") => "a multistate cyclic HROT rule",
        _ if text.starts_with("2PCA4,") => "a partitioned cellular automaton",
        _ if has_far_neighbourhood(&text) => "an isotropic rule with neighbours beyond range 1",
        _ if text == "NONE" => "LifeViewer's word for cells that are shown and never run",
        _ => return None,
    })
}

/// Whether it ends in one of CAViewer's neighbourhoods, as `B2x/S3x/NV2` and `3x/2x/4/V2` do.
fn has_far_neighbourhood(text: &str) -> bool {
    let last = match text.split(['/', '_']).collect::<Vec<_>>()[..] {
        [birth, survival, .., last] if birth.starts_with('B') && survival.starts_with('S') => {
            last.strip_prefix('N')
        }
        [_, _, states, last] if states.parse::<u8>().is_ok() => Some(last),
        _ => None,
    };
    matches!(last, Some("V2" | "C2" | "C3" | "FC" | "FE" | "K" | "B"))
}
