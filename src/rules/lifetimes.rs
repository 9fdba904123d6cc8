//! Handles that are not what a call needs, and objects that are never released.

use super::catalog::{
    DOUBLE_RELEASE, GROWING_LEAK, INVALID_HANDLE, KEPT_ALIVE, LEAK, NULL_HANDLE, USE_AFTER_RELEASE,
    WRONG_KIND,
};
use crate::event::{Finding, Rule, Severity};
use crate::objects::{Identity, Tombstone};
use crate::spec::text::counted;
use crate::spec::{Object, Status};
use crate::stack::StackId;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A place with this many leaked objects gets a warning.
pub const MANY: u64 = 16;
/// The note on the others shows this many places.
const PLACES_SHOWN: usize = 8;

/// Where in a call a handle is.
pub struct Operand {
    /// Such as `src`, or `entry 2 of the wait list`.
    pub name: String,
    pub kind: Object,
    /// The specification's error for a bad one. `None` if the function has no status.
    pub status: Option<Status>,
}

impl Operand {
    fn refused(&self, rule: &'static Rule, message: &str) -> Finding {
        let Some(status) = self.status else {
            return rule
                .found(format!("{message}. The call was refused"))
                .refusing_with(Status::INVALID_VALUE);
        };
        rule.found(format!("{message}. The call was refused with {status}")).refusing_with(status)
    }

    /// The call goes on, since the driver may have another error that comes first.
    pub fn is_null(&self) -> Finding {
        let Some(status) = self.status else { return NULL_HANDLE.found(format!("{} is NULL", self.name)) };
        NULL_HANDLE.found(format!("{} is NULL ({status})", self.name)).rejected_with(status)
    }

    /// Where drivers follow it untested: in a list, or as a command's kernel or memory object.
    pub fn is_null_and_followed(&self) -> Finding {
        self.refused(&NULL_HANDLE, &format!("{} is NULL", self.name))
    }

    pub fn is_no_object(&self, address: usize) -> Finding {
        let message = format!("{} is {address:#x}, which is no OpenCL object", self.name);
        self.refused(&INVALID_HANDLE, &message)
    }

    /// `actual` names what it is.
    pub fn is_of_wrong_kind(&self, actual: &str, created: Option<StackId>) -> Finding {
        let c_type = match self.kind {
            Object::Mem => "memory object",
            kind => kind.name(),
        };
        let message = format!("{} is {actual}, which is no {c_type}", self.name);
        self.refused(&WRONG_KIND, &message).related_to("created", created)
    }

    pub fn is_released(&self, object: &Tombstone) -> Finding {
        let message = format!("{} is {}, which was {}", self.name, with_size(object), released_word(object));
        with_places(self.refused(&USE_AFTER_RELEASE, &message), object)
    }

    /// `keeper` is a child that the application still holds.
    pub fn is_released_twice(&self, object: &Tombstone, keeper: Option<Identity>) -> Finding {
        let mut message = format!("{} was {} before", with_size(object), released_word(object));
        if let Some(keeper) = keeper {
            message += &format!(", and this would take the reference that {keeper} holds");
        }
        with_places(self.refused(&DOUBLE_RELEASE, &message), object)
    }

    /// For a kernel argument without a declaration, which may be a number that equals an old handle.
    pub fn may_be_released(&self, object: &Tombstone) -> Finding {
        let message = format!("{} holds the handle of {}, which was released", self.name, with_size(object));
        with_places(USE_AFTER_RELEASE.found(message), object).weakened_if(true)
    }
}

pub fn kept_alive(object: &Tombstone, keeper: Identity) -> Finding {
    let message = format!("{} was released, and only {keeper} keeps it alive", object.identity);
    with_places(KEPT_ALIVE.found(message), object)
}

fn released_word(object: &Tombstone) -> &'static str {
    if object.identity.kind == Object::Allocation { "freed" } else { "released" }
}

fn with_size(object: &Tombstone) -> String {
    match object.size {
        0 => object.identity.to_string(),
        size => format!("{} ({})", object.identity, counted(size as u64, "byte")),
    }
}

fn with_places(finding: Finding, object: &Tombstone) -> Finding {
    finding.related_to("released", object.released).related_to("created", object.created)
}

/// The objects of one kind that one place has made, and that the application still holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held {
    pub kind: Object,
    pub place: Option<StackId>,
    pub count: u64,
    pub bytes: u64,
}

impl Held {
    fn amount(&self) -> String {
        let objects = counted(self.count, self.kind.name());
        if self.bytes == 0 { objects } else { format!("{objects} ({})", counted(self.bytes, "byte")) }
    }

    fn finding(&self, rule: &'static Rule, message: String) -> Finding {
        Finding { place: self.place, shows_stack: false, ..rule.found(message) }
    }

    pub fn keeps_growing(&self) -> Finding {
        let message = format!("{} from this place are held, and their number keeps growing", self.amount());
        self.finding(&GROWING_LEAK, message)
    }
}

/// At exit: the largest leaks first, then one note for the rest.
pub fn leaks(mut held: Vec<Held>) -> Vec<Finding> {
    held.sort_by_key(|held| Reverse((held.count, held.bytes)));
    let (many, few) = held.split_at(held.partition_point(|held| held.count >= MANY));
    let warning =
        |held: &Held| held.finding(&LEAK, format!("{} from this place were never released", held.amount()));
    many.iter().map(warning).chain(few_leaks(few)).collect()
}

fn few_leaks(places: &[Held]) -> Option<Finding> {
    let mut by_kind: BTreeMap<Object, Held> = BTreeMap::new();
    for held in places {
        let total = by_kind.entry(held.kind).or_insert(Held { count: 0, bytes: 0, ..*held });
        total.count += held.count;
        total.bytes += held.bytes;
    }
    let amounts: Vec<String> = by_kind.values().map(Held::amount).collect();
    if amounts.is_empty() {
        return None;
    }
    let mut message = format!("never released: {}", amounts.join(", "));
    if places.len() > PLACES_SHOWN {
        message += &format!(". These are the largest {PLACES_SHOWN} of {} places", places.len());
    }
    let mut note = Finding { severity: Severity::Note, shows_stack: false, ..LEAK.found(message) };
    for held in places.iter().take(PLACES_SHOWN) {
        note = note.related_to(format!("{} created", held.amount()), held.place);
    }
    Some(note)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(kind: Object, count: u64, bytes: u64) -> Held {
        Held { kind, place: None, count, bytes }
    }

    #[test]
    fn large_leaks_come_first_and_the_rest_are_one_note() {
        let findings = leaks(vec![
            held(Object::Buffer, 15, 60),
            held(Object::Buffer, 16, 64),
            held(Object::Context, 1, 0),
            held(Object::Event, 500, 0),
            held(Object::Buffer, 1, 4),
        ]);
        let shown: Vec<_> =
            findings.iter().map(|finding| (finding.severity, finding.message.as_str())).collect();
        assert_eq!(
            shown,
            [
                (Severity::Warning, "500 events from this place were never released"),
                (Severity::Warning, "16 buffers (64 bytes) from this place were never released"),
                (Severity::Note, "never released: 1 context, 16 buffers (64 bytes)"),
            ]
        );
        assert_eq!(leaks(Vec::new()), []);
    }

    #[test]
    fn a_dead_handle_is_refused_with_the_operands_status() {
        let identity = Identity { kind: Object::Buffer, serial: 7 };
        let object = Tombstone { address: 8, identity, size: 4096, created: None, released: None };
        let operand =
            Operand { name: "src".into(), kind: Object::Mem, status: Some(Status::INVALID_MEM_OBJECT) };
        let finding = operand.is_released(&object);
        assert!(finding.message.starts_with("src is buffer#7 (4096 bytes), which was released"));
        assert_eq!((finding.refuses, finding.rejection), (true, Status::INVALID_MEM_OBJECT));
        assert!(!operand.may_be_released(&object).refuses);
    }
}
