//! A fate, for programs.

use super::{Cutoff, Fate, Law, Object, Portrait};
use crate::format::Document;
use crate::rule::Rulestring;
use serde::Serialize;
use std::fmt::Display;

impl Fate {
    /// Its facts as a JSON object, with the rule of the document whose fate it is. Integers are written in full,
    /// however large, and a fact that does not apply or was not found is null.
    pub fn to_json(&self, document: &Document) -> String {
        let rule = Rulestring { rule: document.rule.clone(), topology: Some(document.topology) };
        let (portrait, seen) = (self.portrait.as_ref(), self.observation.as_ref());
        let pair = |(generation, cells): &(_, _)| format!("[{generation},{cells}]");
        let populations = seen.map(|it| array(it.populations.iter().map(pair)));
        let law = seen.and_then(|it| it.law.as_ref());
        let ends = |Law { generations, .. }: &Law| format!("[{},{}]", generations.start(), generations.end());
        object(&[
            ("name", value(self.name)),
            ("fate", value(self.fate.name())),
            ("proved", value(self.proved)),
            ("lifespan", bare(self.lifespan.as_ref())),
            ("final_population", bare(self.final_population.as_ref())),
            ("period", bare(self.period.as_ref())),
            ("dx", bare(self.shift.as_ref().map(|(dx, _)| dx))),
            ("dy", bare(self.shift.as_ref().map(|(_, dy)| dy))),
            ("apgcode", value(&self.apgcode)),
            ("escaping", value(self.escaping())),
            ("census", bare(self.census.as_deref().map(rows))),
            ("rule", value(rule.to_string())),
            ("speed", value(self.speed().map(|speed| speed.to_string()))),
            ("mod", value(portrait.map(|it| it.modulus))),
            ("min_population", bare(portrait.map(|it| &it.min_population))),
            ("max_population", bare(portrait.map(|it| &it.max_population))),
            ("width", bare(portrait.map(|it| &it.width))),
            ("height", bare(portrait.map(|it| &it.height))),
            ("heat", value(portrait.map(|it| it.heat))),
            ("rotor", bare(portrait.and_then(|it| it.rotor.as_ref()))),
            ("stator", bare(portrait.and_then(|it| it.stator.as_ref()))),
            ("volatility", value(portrait.and_then(Portrait::volatility))),
            ("min_rule", value(self.min_rule.as_ref().map(ToString::to_string))),
            ("max_rule", value(self.max_rule.as_ref().map(ToString::to_string))),
            ("output", bare(self.output.as_deref().map(rows))),
            ("cells_per_period", bare(self.cells_per_period)),
            ("generations", bare(seen.map(|it| &it.generations))),
            ("trend", value(seen.map(|it| it.trend().name()))),
            ("law", bare(law.map(terms))),
            ("law_generations", bare(law.map(ends))),
            ("populations", bare(populations)),
            ("meeting", bare(seen.and_then(|it| it.meeting.as_ref()))),
            ("cutoff", value(self.cutoff.map(Cutoff::name))),
        ])
    }
}

fn rows(objects: &[Object]) -> String {
    array(objects.iter().map(|it| {
        object(&[
            ("apgcode", value(&it.apgcode)),
            ("name", value(it.name)),
            ("count", value(it.count)),
            ("period", value(it.period)),
        ])
    }))
}

fn terms(law: &Law) -> String {
    object(&[
        ("degree", value(law.degree)),
        ("period", value(law.period)),
        ("coefficient", value(law.fraction())),
    ])
}

fn object(facts: &[(&str, String)]) -> String {
    let members: Vec<_> = facts.iter().map(|(key, fact)| format!("\"{key}\":{fact}")).collect();
    format!("{{{}}}", members.join(","))
}

fn array(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

fn value(fact: impl Serialize) -> String {
    serde_json::to_string(&fact).expect("strings and numbers are always JSON")
}

/// For whole numbers without a point, and those beyond 64 bits, which serde_json writes only with a feature that would
/// change it for every user.
fn bare(fact: Option<impl Display>) -> String {
    fact.map_or("null".into(), |fact| fact.to_string())
}
