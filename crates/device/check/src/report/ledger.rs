//! All the findings of a process, with the repeats of each folded into a count.

use std::hash::{BuildHasher, Hash};
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use ptxkit_cuda_abi::boundary::say;
use ptxkit_findings::{Settings, Suppressions};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Finding, Kind, Place, json};
use crate::wording::counted;

/// A report waits for the end of its launch, so that it has a count, but no longer than this.
const LONGEST_DELAY: Duration = Duration::from_secs(2);
const MOST_PRINTED: usize = 100;

pub struct Ledger {
    entries: Vec<Entry>,
    by_key: FxHashMap<Key, usize>,
    suppressions: Suppressions,
    /// The sources whose findings a suppression covers. See [`Self::record_from`].
    suppressed: FxHashSet<Key>,
    printed: usize,
    /// When the first finding came that is not yet printed.
    waiting_since: Option<Instant>,
    /// Where the findings go as JSON.
    files: Vec<PathBuf>,
    is_closed: bool,
}

struct Entry {
    key: Key,
    finding: Finding,
    count: u64,
    printed_count: u64,
}

/// What the repeats of a fault have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(Kind, u64);

impl Key {
    pub fn new(kind: Kind, identity: impl Hash) -> Self {
        Self(kind, FxBuildHasher.hash_one(identity))
    }

    pub fn on_host(kind: Kind, place: Option<&Place>) -> Self {
        Self::new(kind, place)
    }
}

impl Ledger {
    pub fn new(settings: &Settings) -> Self {
        // One process number can serve several programs in turn.
        let start = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let own = settings.folder.iter().map(|folder| folder.join(format!("{start}-{}.json", std::process::id())));
        // The program may change its working folder.
        let files = own.chain(settings.json.iter().filter_map(|file| std::path::absolute(file).ok())).collect();
        Self {
            entries: Vec::new(),
            by_key: FxHashMap::default(),
            suppressions: settings.suppressions.clone(),
            suppressed: FxHashSet::default(),
            printed: 0,
            waiting_since: None,
            files,
            is_closed: false,
        }
    }

    /// An empty one for one core of a team. It prints and saves nothing: its findings go to [`Self::take_from`].
    pub fn fork(&self) -> Self {
        let (entries, by_key, suppressed, printed, waiting_since, files, is_closed) = Default::default();
        let suppressions = self.suppressions.clone();
        Self { entries, by_key, suppressions, suppressed, printed, waiting_since, files, is_closed }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn take_from(&mut self, fork: &mut Self) {
        fork.by_key.clear();
        fork.entries.drain(..).for_each(|Entry { key, finding, count, .. }| self.record(key, count, || finding));
    }

    /// Whether [`Self::record_from`] would ask for a description.
    pub fn is_new(&self, source: Key, key: Key) -> bool {
        !self.by_key.contains_key(&key) && !self.suppressed.contains(&source)
    }

    /// `describe` is called only for the first of a kind.
    pub fn record(&mut self, key: Key, count: u64, describe: impl FnOnce() -> Finding) {
        self.record_from(key, key, count, describe);
    }

    /// As [`Self::record`]. `source` narrows `key` to one kernel, since a suppression may cover a line in only some.
    pub fn record_from(&mut self, source: Key, key: Key, count: u64, describe: impl FnOnce() -> Finding) {
        if self.is_new(source, key) {
            let finding = describe();
            let places = finding.marks.iter().filter_map(|mark| mark.place.as_ref());
            let places = Vec::from_iter(places.map(|place| (place.file.as_str(), place.line)));
            let is_fatal = finding.kind == Kind::HostAccess;
            if !is_fatal && self.suppressions.covers(finding.kind.name(), finding.kernel.as_deref(), &places) {
                self.suppressed.insert(source);
                return;
            }
            self.waiting_since.get_or_insert_with(Instant::now);
            self.by_key.insert(key, self.entries.len());
            self.entries.push(Entry { key, finding, count: 0, printed_count: 0 });
        }
        if let Some(&index) = self.by_key.get(&key).filter(|_| !self.suppressed.contains(&source)) {
            self.entries[index].count += count;
        }
    }

    pub fn print_overdue(&mut self) {
        if self.waiting_since.is_some_and(|since| since.elapsed() > LONGEST_DELAY) {
            self.print_new();
        }
    }

    /// It saves the findings too, since the program may crash next.
    pub fn print_new(&mut self) {
        if self.waiting_since.take().is_none() {
            return;
        }
        for entry in self.entries.iter_mut().take(MOST_PRINTED).skip(self.printed) {
            entry.printed_count = entry.count;
            // If stderr is closed there is no one to tell.
            _ = std::io::stderr().write_all(format!("{}\n\n", entry.finding.render(entry.count)).as_bytes());
        }
        self.printed = self.entries.len();
        self.save();
    }

    /// Ends with a summary, and says whether there was an error.
    pub fn close(&mut self) -> bool {
        let errors = self.entries.iter().filter(|entry| entry.finding.kind.is_error()).count();
        if std::mem::replace(&mut self.is_closed, true) {
            return errors > 0;
        }
        self.print_new();
        self.save();
        for Entry { finding, count, .. } in
            self.entries.iter().take(MOST_PRINTED).filter(|it| it.count > it.printed_count)
        {
            let place = finding.marks.first().and_then(|mark| mark.place.as_ref());
            let place = place.map_or_else(String::new, |place| format!(" at {place}"));
            say(format_args!("the {} finding{place} happened {count} times in all", finding.kind.name()));
        }
        if self.entries.len() > MOST_PRINTED {
            say(format_args!("only the first {MOST_PRINTED} findings are shown; --check-json has all"));
        }
        if errors > 0 {
            say(format_args!("checking found {}", counted(errors as u64, "error")));
        }
        errors > 0
    }

    fn save(&self) {
        for file in &self.files {
            let document = json::document(self.entries.iter().map(|entry| (&entry.finding, entry.count)));
            if let Err(error) = std::fs::write(file, document) {
                say(format_args!("cannot write the findings to {}: {error}", file.display()));
            }
        }
    }
}
