use super::registry::SHARDS;
use super::shard::TOMBSTONES;
use super::{Facts, Registry, Released};
use crate::spec::Object;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::HashMap;

fn state(registry: &Registry, address: usize) -> Option<(Object, u64, u64)> {
    registry.with_entry(address, |entry| {
        (entry.facts.identity.kind, entry.facts.identity.serial, entry.references)
    })
}

/// Makes and releases enough objects to push every earlier tombstone out.
fn churn(registry: &Registry) {
    for address in (0..20 * SHARDS * TOMBSTONES).map(|index| 0x100_0000 + 64 * index) {
        registry.add(address, Facts::new(Object::Event), None);
        registry.release(address, Object::Event, None);
    }
}

#[test]
fn a_reused_address_is_a_new_object() {
    let registry = Registry::default();
    registry.add(0x10, Facts::new(Object::Buffer), None);
    registry.add(0x20, Facts::new(Object::Image), None);
    assert_eq!(registry.release(0x10, Object::Mem, None), Released::TheLast);
    assert_eq!(state(&registry, 0x10), Some((Object::Buffer, 1, 0)));
    registry.add(0x10, Facts::new(Object::Buffer), None);
    assert_eq!(state(&registry, 0x10), Some((Object::Buffer, 2, 1)));
    assert_eq!(state(&registry, 0x20), Some((Object::Image, 1, 1)));
}

#[test]
fn a_tombstone_outlasts_its_address() {
    let registry = Registry::default();
    registry.add(0x10, Facts::new(Object::Buffer), None);
    let first = registry.held(0x10).unwrap().identity;
    registry.release(0x10, Object::Mem, None);
    registry.add(0x10, Facts::new(Object::Buffer), None);
    assert_eq!(registry.tombstone(0x10, first).unwrap().identity, first);
    churn(&registry);
    assert!(registry.tombstone(0x10, first).is_none());
}

#[test]
fn what_was_not_seen_made_stays_unknown() {
    let registry = Registry::default();
    registry.retain(0x10, Object::Mem);
    assert_eq!(registry.release(0x10, Object::Mem, None), Released::Nothing);
    assert_eq!(state(&registry, 0x10), None);
    registry.add(0x10, Facts::new(Object::Kernel), None);
    assert_eq!(registry.release(0x10, Object::Mem, None), Released::Nothing);
    assert_eq!(state(&registry, 0x10), Some((Object::Kernel, 1, 1)));
}

#[test]
fn tombstones_are_bounded_and_take_no_live_object_with_them() {
    let registry = Registry::default();
    for address in [0x10, 0x20, 0x30] {
        registry.add(address, Facts::new(Object::Program), None);
        registry.release(address, Object::Program, None);
    }
    registry.retain(0x20, Object::Program);
    registry.add(0x30, Facts::new(Object::Program), None);
    churn(&registry);
    assert_eq!(state(&registry, 0x10), None);
    assert_eq!(state(&registry, 0x20), Some((Object::Program, 2, 1)));
    assert_eq!(state(&registry, 0x30), Some((Object::Program, 4, 1)));
    assert_eq!(registry.len(), SHARDS * TOMBSTONES + 2);
}

#[test]
fn threads_lose_no_reference_and_share_no_serial() {
    let registry = Registry::default();
    registry.add(8, Facts::new(Object::Context), None);
    let addresses = |thread: usize| (1..=1000).map(move |index| 16 * (4 * index + thread));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let registry = &registry;
            scope.spawn(move || {
                for address in addresses(thread) {
                    registry.add(address, Facts::new(Object::Event), None);
                    registry.retain(8, Object::Context);
                }
            });
        }
    });
    let mut serials: Vec<u64> =
        (0..4).flat_map(addresses).map(|address| state(&registry, address).unwrap().1).collect();
    serials.sort();
    assert_eq!(serials, (1..=4000).collect::<Vec<_>>());
    assert_eq!(state(&registry, 8), Some((Object::Context, 1, 4001)));
}

#[test]
fn a_call_from_inside_finds_nothing_and_does_not_deadlock() {
    let registry = Registry::default();
    registry.add(0x10, Facts::new(Object::Queue), None);
    assert_eq!(
        registry.with_entry(0x10, |_| registry.release(0x10, Object::Queue, None)),
        Some(Released::Nothing)
    );
    assert_eq!(registry.release(0x10, Object::Queue, None), Released::TheLast);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(64)
    })]

    #[test]
    fn live_objects_match_a_plain_map(steps in prop::collection::vec((0..3, 1..9_usize), 0..60)) {
        let registry = Registry::default();
        let mut references: HashMap<usize, u64> = HashMap::new();
        for (step, address) in steps {
            match step {
                0 => {
                    registry.add(address, Facts::new(Object::Buffer), None);
                    references.insert(address, 1);
                }
                1 => {
                    registry.retain(address, Object::Mem);
                    references.entry(address).and_modify(|count| *count += 1);
                }
                _ => {
                    let held = references.get(&address).is_some_and(|&count| count > 0);
                    prop_assert_eq!(registry.release(address, Object::Mem, None) != Released::Nothing, held);
                    references.entry(address).and_modify(|count| *count = count.saturating_sub(1));
                }
            }
            prop_assert_eq!(state(&registry, address).map(|state| state.2), references.get(&address).copied());
        }
    }
}
