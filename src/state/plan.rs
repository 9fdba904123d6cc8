//! For one platform or device, what to do with each row of the table. Worked out once.

use crate::event::Severity;
use crate::os::{Forever, PerProcess};
use crate::report::Reporter;
use crate::rules::answer::Obligation;
use crate::rules::call::{Legality, Levels};
use crate::spec::query::ROW_COUNT;
use crate::spec::table::ROWS;
use crate::spec::{Answer, Function, Query, Status, Value, text};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub enum Treatment {
    Pass,
    Refuse(Status),
    Stored(Box<Stored>),
    /// The answer depends on the object, so the driver's is fetched and edited.
    Rewrite(Rewrite),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rewrite {
    AtMost(u64),
    Become(u64),
    /// For a sub-device, against its parent's shown answer.
    StricterThan(Value),
    StripPrelude,
    RenumberLog,
    ShownDevices,
}

pub struct Stored {
    pub answer: Answer,
    pub bytes: Result<Vec<u8>, Status>,
    pub text: Option<String>,
    /// Fetched and checked when the application first asks.
    pub driver: Forever<DriverAnswer>,
    /// The application has asked for the size, so its buffer is no fixed guess.
    pub probed: AtomicBool,
}

pub struct DriverAnswer {
    pub size: usize,
    pub text: String,
}

impl Treatment {
    pub fn stored(row: &Query, answer: &Answer) -> Self {
        Self::Stored(Box::new(Stored {
            answer: answer.clone(),
            bytes: answer.as_ref().map(|value| value.encode(row.ty)).map_err(|status| *status),
            text: answer.as_ref().ok().map(|value| text::render(row.ty, value)),
            driver: Forever::empty(),
            probed: AtomicBool::new(false),
        }))
    }
}

pub struct Plan {
    pub legality: Legality,
    pub obligation: Obligation,
    pub treatment: Treatment,
    /// Legal only by an exact profile that does not hold the answer.
    pub is_unstated: bool,
}

impl Plan {
    pub const UNKNOWN: Self = Self {
        legality: Legality::Legal,
        obligation: Obligation {
            must_answer: false,
            in_core: false,
            object_is_sound: false,
            custom_device: false,
        },
        treatment: Treatment::Pass,
        is_unstated: false,
    };

    pub fn is_plain(&self) -> bool {
        self.legality == Legality::Legal && matches!(self.treatment, Treatment::Pass)
    }
}

/// All that the fast path needs to check a legal, unchanged scalar.
#[derive(Clone, Copy)]
pub struct ScalarCheck {
    pub function: Function,
    /// 0 for a row that takes the full path.
    pub width: u8,
    /// The values `first..=first + span`, wrapping, need no further check.
    first: u32,
    span: u32,
}

impl ScalarCheck {
    /// One for each row, in the table's order.
    pub fn table(is_plain: impl Fn(&Query) -> bool) -> Box<[Self]> {
        ROWS.iter().map(|row| Self::of(row, &is_plain)).collect()
    }

    fn of(row: &Query, is_plain: impl Fn(&Query) -> bool) -> Self {
        let (first, span) = row.ty.style().map_or((0, 0), |style| style.admitted_run());
        let width = match row.ty.scalar_width() {
            Some(width) if is_plain(row) => width as u8,
            _ => 0,
        };
        Self { function: row.function, width, first, span }
    }

    /// Only 4-byte types have a range.
    #[inline(always)]
    pub fn admits(&self, value: u64) -> bool {
        (value as u32).wrapping_sub(self.first) <= self.span
    }
}

pub struct Scope {
    /// As records name it: `platform#0`, `device#1`.
    pub name: String,
    pub levels: Levels,
    pub plans: Box<[Plan]>,
    pub scalar_checks: Box<[ScalarCheck]>,
    hidden: PerProcess<HiddenQueries>,
}

struct HiddenQueries {
    any: AtomicBool,
    asked: [AtomicBool; ROW_COUNT],
}

impl Scope {
    pub fn new(name: String, levels: Levels, plan: impl Fn(&Query, Legality) -> Plan) -> Self {
        let plans: Box<[Plan]> = ROWS.iter().map(|row| plan(row, levels.legality(row))).collect();
        Self {
            name,
            levels,
            scalar_checks: ScalarCheck::table(|row| plans[row.index()].is_plain()),
            plans,
            hidden: PerProcess::new(),
        }
    }

    /// Takes over what the application has asked of the scope that this one replaces.
    pub(super) fn inherit(&self, before: &Self) {
        for (plan, old) in self.plans.iter().zip(&before.plans) {
            if let (Treatment::Stored(stored), Treatment::Stored(old)) = (&plan.treatment, &old.treatment) {
                stored.probed.store(old.probed.load(Relaxed), Relaxed);
                stored.driver.set(old.driver.get());
            }
        }
        for row in before.hidden_queries() {
            self.note_hidden(row);
        }
    }

    fn hidden_queries(&self) -> impl Iterator<Item = &'static Query> {
        let hidden = self.hidden.get();
        ROWS.iter().filter(move |row| hidden.is_some_and(|hidden| hidden.asked[row.index()].load(Relaxed)))
    }

    /// Notes a query that the clamp refused. True for the first on this scope.
    pub fn note_hidden(&self, row: &Query) -> bool {
        let hidden = self.hidden.get_or_make(|| HiddenQueries {
            any: false.into(),
            asked: [const { AtomicBool::new(false) }; ROW_COUNT],
        });
        let asked = &hidden.asked[row.index()];
        // The load spares a repeated query the write to a shared cache line.
        if asked.load(Relaxed) || asked.swap(true, Relaxed) {
            return false;
        }
        !hidden.any.swap(true, Relaxed)
    }

    pub(super) fn report_hidden_queries(&self, reporter: &Reporter) {
        let names: Vec<&str> = self.hidden_queries().map(|row| row.name).collect();
        if names.len() > 1 {
            reporter.message(
                Severity::Note,
                &format!("{}: the clamp refused {} queries: {}", self.name, names.len(), names.join(", ")),
            );
        }
    }
}

#[cfg(test)]
mod tests;
