//! The list of shots, in columns. The page filters and totals it without unpacking any shot.

use std::collections::HashMap;

use serde::Serialize;

use crate::names::Names;
use crate::study::Study;
use crate::verdict::Verdict;
use crate::{ShotOutcome, ShotSummary};

/// A name is its index among the `words`.
type Word = usize;

/// Times are in milliseconds, and damage in hundredths.
#[derive(Debug, Default, Serialize)]
pub(super) struct List {
    words: Vec<String>,
    #[serde(skip)]
    indices: HashMap<String, Word>,
    /// Until [`Self::count_from`], in seconds.
    time: Vec<f64>,
    shooter: Vec<Word>,
    number: Vec<u32>,
    weapon: Vec<Word>,
    targets: Vec<Vec<Word>>,
    outcome: Vec<ShotOutcome>,
    verdict: Vec<String>,
    /// Each owner that its hits on others had, with their damage.
    dealt: Vec<Vec<(Word, i64)>>,
    rewind: Vec<Option<i64>>,
    clamped: Vec<u8>,
    disagrees: Vec<u8>,
    claims: Vec<usize>,
    #[serde(rename = "refusedClaims")]
    refused_claims: Vec<usize>,
    /// If the server heard a claim: its shooter's lag after the last, and the highest suspicion, in hundredths.
    conduct: Vec<Option<(i64, i64)>>,
}

impl List {
    pub fn add(&mut self, study: &Study<'_>, verdict: &Verdict, summary: &ShotSummary, names: &Names) {
        let case = study.subject.case;
        let mut actor = |id| self.word(&names.actor(id, case.arrived));
        let targets = study.targets(&verdict.key_moment).into_iter().map(&mut actor).collect();
        let mut dealt: Vec<(Word, f64)> = Vec::new();
        for hit in case.hits().filter(|hit| hit.target != hit.source.owner) {
            let owner = actor(hit.source.owner);
            match dealt.iter_mut().find(|(word, _)| *word == owner) {
                Some((_, sum)) => *sum += hit.damage,
                None => dealt.push((owner, hit.damage)),
            }
        }
        let (shooter, weapon) = (self.word(&summary.shooter), self.word(&summary.weapon));
        // Rounded down, so that only a flagged player reaches 1.
        let suspicion = (100.0 * case.findings.iter().map(|finding| finding.suspicion).fold(0.0, f64::max)) as i64;
        self.time.push(summary.time);
        self.shooter.push(shooter);
        self.number.push(summary.number);
        self.weapon.push(weapon);
        self.targets.push(targets);
        self.outcome.push(summary.outcome);
        self.verdict.push(verdict.sentence.clone());
        self.dealt.push(dealt.into_iter().map(|(owner, damage)| (owner, (100.0 * damage).round() as i64)).collect());
        self.rewind.push(summary.rewind.map(milliseconds));
        self.clamped.push(summary.clamped.into());
        self.disagrees.push(summary.disagrees.into());
        self.claims.push(study.claims.len());
        self.refused_claims.push(study.claims.iter().filter(|claim| claim.is_refused()).count());
        self.conduct.push(case.findings.last().map(|finding| (milliseconds(finding.lag), suspicion)));
    }

    /// Gives the times as whole milliseconds since `epoch`.
    pub fn count_from(&mut self, epoch: f64) {
        self.time.iter_mut().for_each(|time| *time = milliseconds(*time - epoch) as f64);
    }

    fn word(&mut self, name: &str) -> Word {
        *self.indices.entry(name.into()).or_insert_with(|| {
            self.words.push(name.into());
            self.words.len() - 1
        })
    }
}

fn milliseconds(seconds: f64) -> i64 {
    (1000.0 * seconds).round() as i64
}
