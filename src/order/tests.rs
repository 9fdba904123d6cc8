//! Compares the race finder with a naive model, on random graphs of commands.

use super::*;
use crate::objects::{Identity, Stamp};
use crate::spec::Object;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeSet;

const QUEUES: u64 = 4;
/// The queues from this one on run their commands out of order.
const FIRST_OUT_OF_ORDER: u64 = 2;

fn seeded() -> Config {
    Config { cases: 1000, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() }
}

/// With its bytes, counted out one by one.
fn shapes() -> impl Strategy<Value = (Span, BTreeSet<usize>)> {
    (0..24_usize, [1..6_usize, 1..4, 1..3], [0..5_usize, 0..9]).prop_map(|(start, region, gaps)| {
        let row_pitch = region[0] + gaps[0];
        let slice_pitch = row_pitch * region[1] + gaps[1];
        let mut bytes = BTreeSet::new();
        for slice in 0..region[2] {
            for row in 0..region[1] {
                bytes.extend((0..region[0]).map(|byte| start + slice * slice_pitch + row * row_pitch + byte));
            }
        }
        (Span::rectangle(start, [0; 3], region, [row_pitch, slice_pitch]).unwrap(), bytes)
    })
}

#[derive(Clone, Debug)]
struct Access {
    buffer: u64,
    shape: (Span, BTreeSet<usize>),
    writes: bool,
    is_certain: bool,
}

#[derive(Clone, Debug)]
enum Kind {
    Transfer { access: Access, blocks: bool },
    Marker,
    Barrier,
}

#[derive(Clone, Debug)]
enum Action {
    Enqueue { queue: u64, kind: Kind, waits: Vec<Index> },
    Finish(u64),
    WaitFor(Index),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let access = (0..3_u64, shapes(), any::<bool>(), any::<bool>())
        .prop_map(|(buffer, shape, writes, is_certain)| Access { buffer, shape, writes, is_certain });
    let transfer =
        (access, prop::bool::weighted(0.1)).prop_map(|(access, blocks)| Kind::Transfer { access, blocks });
    let kind = prop_oneof![6 => transfer, 1 => Just(Kind::Marker), 1 => Just(Kind::Barrier)];
    let enqueue = (0..QUEUES, kind, prop::collection::vec(any::<Index>(), 0..4))
        .prop_map(|(queue, kind, waits)| Action::Enqueue { queue, kind, waits });
    let action = prop_oneof![
        14 => enqueue,
        1 => (0..QUEUES).prop_map(Action::Finish),
        1 => any::<Index>().prop_map(Action::WaitFor),
    ];
    prop::collection::vec(action, 1..60)
}

/// Keeps every command, with all that precede it.
#[derive(Default)]
struct Model {
    commands: Vec<(u64, Kind, BTreeSet<usize>)>,
    complete: BTreeSet<usize>,
}

impl Model {
    fn with_ancestors(&self, commands: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        commands.into_iter().flat_map(|index| self.commands[index].2.iter().copied().chain([index])).collect()
    }

    fn of_queue(&self, queue: u64) -> impl Iterator<Item = usize> {
        (0..self.commands.len()).filter(move |&index| self.commands[index].0 == queue)
    }

    fn learn(&mut self, commands: Vec<usize>) {
        self.complete.extend(self.with_ancestors(commands));
    }

    /// Gives each command that the new one races with, and whether that is certain.
    fn enqueue(&mut self, queue: u64, kind: &Kind, waits: &[usize]) -> Vec<(usize, bool)> {
        let waits_for_all =
            queue < FIRST_OUT_OF_ORDER || (waits.is_empty() && !matches!(kind, Kind::Transfer { .. }));
        let in_queue = self
            .of_queue(queue)
            .filter(|&index| waits_for_all || matches!(self.commands[index].1, Kind::Barrier));
        let ancestors = self.with_ancestors(in_queue.chain(waits.iter().copied()));
        let mut races = Vec::new();
        for (index, (_, earlier, _)) in self.commands.iter().enumerate() {
            let (Kind::Transfer { access: old, .. }, Kind::Transfer { access: new, .. }) = (earlier, kind)
            else {
                continue;
            };
            let conflicts = old.buffer == new.buffer
                && (old.writes || new.writes)
                && !old.shape.1.is_disjoint(&new.shape.1);
            if conflicts && !ancestors.contains(&index) && !self.complete.contains(&index) {
                races.push((index, old.is_certain && new.is_certain));
            }
        }
        self.commands.push((queue, kind.clone(), ancestors));
        if matches!(kind, Kind::Transfer { blocks: true, .. }) {
            self.learn(vec![self.commands.len() - 1]);
        }
        races
    }
}

fn identity(kind: Object, serial: u64) -> Identity {
    Identity { kind, serial }
}

fn command(queue: u64, kind: &Kind, waits: Vec<Awaited>) -> Command {
    let issuer =
        Issuer { function: "", queue: identity(Object::Queue, queue), kernel: None, place: None, thread: 1 };
    let mut command = Command { waits, ..Command::new(issuer) };
    if queue >= FIRST_OUT_OF_ORDER {
        command.waits_for_whole_queue = command.waits.is_empty() && !matches!(kind, Kind::Transfer { .. });
        command.is_barrier = matches!(kind, Kind::Barrier);
    }
    if let Kind::Transfer { access, blocks } = kind {
        let (store, span) = (Store::Owner(identity(Object::Buffer, access.buffer)), access.shape.0);
        let (effect, is_certain) =
            (if access.writes { Effect::Writes } else { Effect::Reads }, access.is_certain);
        command.touches.push(Touch {
            store,
            span,
            effect,
            object: None,
            whole_object: None,
            argument: None,
            is_certain,
        });
        command.blocking = if *blocks { Blocking::UntilComplete } else { Blocking::No };
    }
    command
}

/// The earlier command of the race that the ledger has found, and whether that is certain.
fn race_in(mistakes: &[Mistake]) -> Option<(usize, bool)> {
    let [Mistake::Race(Race { earlier, later, .. })] = mistakes else {
        assert!(mistakes.is_empty(), "{mistakes:?}");
        return None;
    };
    Some((earlier.event?.serial as usize, earlier.touch.is_certain && later.touch.is_certain))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn two_spans_overlap_from_the_first_byte_that_both_have(one in shapes(), other in shapes()) {
        let first = one.1.intersection(&other.1).next().copied();
        prop_assert_eq!(one.0.overlap(&other.0).map(|bytes| bytes.start), first);
        prop_assert!(!one.0.covers(&other.0) || one.1.is_superset(&other.1));
    }

    #[test]
    fn the_gravest_race_of_each_command_is_found_and_no_other(actions in actions()) {
        let (mut ledger, mut model, mut stamps) = (Ledger::default(), Model::default(), Vec::<Stamp>::new());
        for action in actions {
            match action {
                Action::Enqueue { queue, kind, waits } => {
                    let count = stamps.len();
                    let waits: Vec<usize> = waits.iter().filter(|_| count > 0).map(|wait| wait.index(count)).collect();
                    let event = identity(Object::Event, count as u64);
                    let awaited = waits.iter().map(|&index| Awaited::Command { stamp: stamps[index].clone(), event, created: None });
                    let enqueued = ledger.enqueue(&command(queue, &kind, awaited.collect()), Some(event), 0);
                    let (found, races) = (race_in(&enqueued.mistakes), model.enqueue(queue, &kind, &waits));
                    prop_assert_eq!(found.map(|race| race.1), races.iter().map(|race| race.1).max());
                    prop_assert!(found.is_none_or(|race| races.contains(&race)));
                    stamps.push(enqueued.stamp);
                }
                Action::Finish(queue) => {
                    let (awaited, _) = ledger.start_finish(identity(Object::Queue, queue), 1);
                    awaited.iter().for_each(|stamp| ledger.complete(stamp));
                    model.learn(model.of_queue(queue).collect());
                }
                Action::WaitFor(index) if !stamps.is_empty() => {
                    ledger.complete(index.get(&stamps));
                    model.learn(vec![index.index(stamps.len())]);
                }
                Action::WaitFor(_) => {}
            }
        }
    }
}

fn write(byte: usize) -> Kind {
    let shape = (Span::linear(byte, 1).unwrap(), BTreeSet::new());
    Kind::Transfer { access: Access { buffer: 0, shape, writes: true, is_certain: true }, blocks: false }
}

#[test]
fn past_its_limits_the_ledger_stays_small_and_invents_no_race() {
    let mut ledger = Ledger::default();
    let mut races_of =
        |kind: Kind| ledger.enqueue(&command(FIRST_OUT_OF_ORDER, &kind, Vec::new()), None, 0).mistakes.len();
    let many = 10 * races::USES_PER_STORE;
    assert_eq!((0..many).map(write).map(&mut races_of).sum::<usize>(), 0);
    assert_eq!(races_of(write(many - 1)), 1);
    races_of(Kind::Barrier);
    assert_eq!((0..many).map(write).map(&mut races_of).sum::<usize>(), 0);
    assert_eq!(ledger.complete_by_lane().len(), timeline::LANES_PER_QUEUE);
}
