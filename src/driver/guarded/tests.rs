use super::*;
use crate::spec::table::*;
use crate::spec::{Function, Query};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::cell::{Cell, RefCell};

/// What the application's buffer holds before the call.
const UNTOUCHED: u8 = b'.';

/// The last three arguments of an info call.
struct Call {
    offered: usize,
    buffer: *mut u8,
    size_ret: *mut usize,
}

impl Call {
    fn is_probe(&self) -> bool {
        self.buffer.is_null()
    }

    fn write(&self, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= self.offered + SPARE);
        if !self.is_probe() {
            // SAFETY: a guarded buffer has `SPARE` bytes past the offered size.
            unsafe { self.buffer.add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        }
    }

    fn succeed(&self, size: usize) -> Status {
        if !self.size_ret.is_null() {
            // SAFETY: the caller passes NULL or a variable of its own.
            unsafe { self.size_ret.write(size) };
        }
        Status::SUCCESS
    }

    /// As a correct driver does.
    fn answer(&self, bytes: &[u8]) -> Status {
        if !self.is_probe() {
            if self.offered < bytes.len() {
                return Status::INVALID_VALUE;
            }
            self.write(0, bytes);
        }
        self.succeed(bytes.len())
    }
}

/// An object's handle is the address of one of these.
struct Driver<'a> {
    behaviour: Box<dyn Fn(&Call) -> Status + 'a>,
    /// The size of each call's buffer; `None` for a probe.
    calls: RefCell<Vec<Option<usize>>>,
}

unsafe extern "system" fn get_info(
    object: Handle,
    _name: u32,
    offered: usize,
    buffer: Pointer,
    size_ret: *mut usize,
) -> Status {
    // SAFETY: the only handles are those of `Driver::handle`, whose driver outlives the call.
    let driver = unsafe { &*std::ptr::with_exposed_provenance::<Driver<'_>>(object.address()) };
    let call = Call { offered, buffer: buffer.cast(), size_ret };
    driver.calls.borrow_mut().push((!call.is_probe()).then_some(offered));
    (driver.behaviour)(&call)
}

impl<'a> Driver<'a> {
    fn new(behaviour: impl Fn(&Call) -> Status + 'a) -> Self {
        Self { behaviour: Box::new(behaviour), calls: RefCell::default() }
    }

    fn honest(answer: &'a [u8]) -> Self {
        Self::new(|call| call.answer(answer))
    }

    fn handle(&self) -> Handle {
        Handle::from_address(std::ptr::from_ref(self).expose_provenance())
    }

    fn asking<R>(&self, name: u32, ask: impl FnOnce(Question) -> R) -> R {
        let function = Query::by_value(name).map_or(Function::Device, |row| row.function);
        // SAFETY: `get_info` takes no further arguments, and no test keeps the question.
        ask(unsafe { Question::new(get_info as Pointer, function, self.handle(), QueryInputs::None, name) })
    }

    fn read(&self, name: u32, capacity: usize) -> Option<Seen> {
        self.asking(name, |question| question.read(capacity, Seen::of))
    }

    fn whole(&self, name: u32) -> Option<Seen> {
        self.asking(name, |question| question.whole(Seen::of))
    }

    fn scalar<T: Word>(&self, admits: impl FnOnce(u64) -> bool) -> Result<T, ScalarAttempt> {
        let name = CL_DEVICE_MAX_COMPUTE_UNITS;
        // SAFETY: as in `asking`.
        unsafe { ScalarAttempt::make(get_info as Pointer, self.handle(), QueryInputs::None, name, admits) }
    }
}

/// An owned copy of a [`Fetched`].
#[derive(Debug, PartialEq)]
struct Seen {
    status: Status,
    size: Option<usize>,
    bytes: Option<Vec<u8>>,
    unwritten: Vec<usize>,
    overrun: usize,
    probe: Option<Result<usize, Status>>,
    /// The application's buffer afterwards, up to the last byte that was copied to it.
    relayed: Vec<u8>,
}

impl Seen {
    fn of(fetched: Fetched<'_>) -> Self {
        let mut relayed = Vec::new();
        fetched.for_each_written(|offset, run| {
            if !run.is_empty() {
                relayed.resize(offset, UNTOUCHED);
                relayed.extend(run);
            }
        });
        let Reply { status, size, bytes, unwritten, overrun, probe, .. } = fetched.reply;
        Self {
            status,
            size,
            bytes: bytes.map(Vec::from),
            unwritten: unwritten.into(),
            overrun,
            probe,
            relayed,
        }
    }

    fn clean(answer: &[u8]) -> Self {
        Self {
            status: Status::SUCCESS,
            size: Some(answer.len()),
            bytes: Some(answer.into()),
            unwritten: Vec::new(),
            overrun: 0,
            probe: None,
            relayed: answer.into(),
        }
    }
}

#[test]
fn a_clean_read_asks_the_driver_once() {
    let driver = Driver::honest(b"abc\0");
    assert_eq!(driver.read(CL_DEVICE_NAME, 64), Some(Seen::clean(b"abc\0")));
    assert_eq!(driver.read(CL_DEVICE_MAX_COMPUTE_UNITS, 4), Some(Seen::clean(b"abc\0")));
    assert_eq!(driver.calls.take(), [Some(64), Some(4)]);
}

#[test]
fn a_probe_passes_on_the_stated_size_and_notices_an_unwritten_one() {
    let echoing = Driver::new(|call| call.succeed(call.offered));
    assert_eq!(echoing.asking(CL_DEVICE_NAME, |question| question.probe(7).size), Some(7));
    let silent = Driver::new(|_| Status::SUCCESS);
    assert_eq!(silent.asking(CL_DEVICE_NAME, |question| question.probe(0).size), None);
    assert_eq!(silent.asking(CL_DEVICE_NAME, |question| question.probed_size()), None);
}

#[test]
fn an_overrun_is_measured_and_not_relayed() {
    for (excess, measured) in [(1, 1), (GUARD, GUARD), (SPARE, GUARD)] {
        let driver = Driver::new(|call| {
            call.write(0, &vec![1; 4 + excess]);
            call.succeed(4)
        });
        let expected = Seen { overrun: measured, ..Seen::clean(&[1; 4]) };
        assert_eq!(driver.read(CL_DEVICE_MAX_COMPUTE_UNITS, 4), Some(expected));
    }
}

#[test]
fn writing_the_unused_part_of_the_buffer_is_no_overrun() {
    let driver = Driver::new(|call| {
        call.write(6, b"zz");
        call.answer(b"abc\0")
    });
    let expected = Seen { relayed: b"abc\0..zz".into(), ..Seen::clean(b"abc\0") };
    assert_eq!(driver.read(CL_DEVICE_NAME, 8), Some(expected));
}

#[test]
fn unwritten_bytes_read_as_0_and_are_not_relayed() {
    let driver = Driver::new(|call| {
        call.write(0, b"a");
        call.write(3, b"d");
        call.succeed(5)
    });
    let expected = Seen { unwritten: vec![1, 2, 4], relayed: b"a..d".into(), ..Seen::clean(b"a\0\0d\0") };
    assert_eq!(driver.read(CL_DEVICE_NAME, 64), Some(expected));
}

#[test]
fn an_answer_may_hold_either_poison() {
    let answer = [POISON, SECOND_POISON, POISON, POISON];
    assert_eq!(Driver::honest(&answer).read(CL_DEVICE_MAX_COMPUTE_UNITS, 4), Some(Seen::clean(&answer)));
}

#[test]
fn without_a_size_the_answer_ends_by_its_type_or_at_its_last_written_byte() {
    let driver = Driver::new(|call| {
        call.write(0, b"abcde\0");
        Status::SUCCESS
    });
    assert_eq!(driver.read(CL_DEVICE_NAME, 64), Some(Seen { size: None, ..Seen::clean(b"abcde\0") }));
    assert_eq!(driver.read(CL_DEVICE_MAX_COMPUTE_UNITS, 64).unwrap().bytes.unwrap(), b"abcd");
}

#[test]
fn a_refusal_comes_with_the_size_that_was_needed() {
    let seen = Driver::honest(b"abcdefgh\0").read(CL_DEVICE_NAME, 8).unwrap();
    assert_eq!((seen.status, seen.probe), (Status::INVALID_VALUE, Some(Ok(9))));
    assert_eq!((seen.bytes, seen.relayed), (None, Vec::new()));
}

#[test]
fn an_answer_that_is_cut_to_fit_is_shown_by_a_probe() {
    let driver =
        Driver::new(|call| call.answer(&b"abcdefgh\0"[..if call.is_probe() { 9 } else { call.offered }]));
    assert_eq!(driver.read(CL_DEVICE_NAME, 4), Some(Seen { probe: Some(Ok(9)), ..Seen::clean(b"abcd") }));
}

#[test]
fn a_probe_that_says_too_little_does_not_cost_the_answer() {
    let answer = vec![b'a'; 10 * POOLED];
    let driver = Driver::new(|call| if call.is_probe() { call.succeed(4) } else { call.answer(&answer) });
    let expected = Some(Seen { probe: Some(Ok(4)), ..Seen::clean(&answer) });
    assert_eq!(driver.read(CL_DEVICE_NAME, answer.len()), expected);
    assert_eq!(driver.whole(CL_DEVICE_NAME), expected);
}

#[test]
fn a_driver_that_ignores_the_size_gets_room_for_its_whole_answer() {
    let answer = vec![b'a'; 10 * POOLED];
    let driver = Driver::new(|call| {
        if call.offered >= answer.len() {
            call.write(0, &answer);
        }
        call.succeed(answer.len())
    });
    assert_eq!(driver.read(CL_DEVICE_NAME, 1 << 20).unwrap().relayed, answer);
    assert_eq!(driver.calls.take(), [None, Some(answer.len() + GUARD)]);
}

#[test]
fn the_whole_answer_is_asked_for_with_its_exact_size() {
    let driver = Driver::honest(b"abc\0");
    assert_eq!(driver.whole(CL_DEVICE_NAME).unwrap().relayed, b"abc\0");
    assert_eq!(driver.calls.take(), [None, Some(4)]);
    assert_eq!(driver.whole(CL_DEVICE_MAX_COMPUTE_UNITS).unwrap().relayed, b"abc\0");
    assert_eq!(driver.calls.take(), [Some(4)]);
}

#[test]
fn an_answer_that_grows_after_the_probe_is_fetched_whole() {
    let log = Cell::new(b"ab\0".as_slice());
    let driver = Driver::new(|call| call.answer(log.replace(b"abcdef\0")));
    assert_eq!(driver.whole(CL_DEVICE_NAME).unwrap().relayed, b"abcdef\0");
}

#[test]
fn an_absurd_capacity_is_not_allocated() {
    let driver = Driver::honest(b"abc\0");
    assert_eq!(driver.read(CL_DEVICE_NAME, usize::MAX).unwrap().relayed, b"abc\0");
    assert_eq!(driver.calls.take(), [None, Some(POOLED)]);
    assert_eq!(driver.asking(CL_DEVICE_NAME, |question| question.attempt(usize::MAX, true, Seen::of)), None);
    assert_eq!(driver.calls.take(), []);
}

#[test]
fn an_absurd_size_is_not_followed() {
    for size in [ANSWER_LIMIT + GUARD + 1, usize::MAX] {
        let driver = Driver::new(|call| {
            call.write(0, b"abc\0");
            call.succeed(size)
        });
        assert_eq!(driver.whole(CL_DEVICE_NAME), None);
        assert_eq!(driver.read(CL_DEVICE_NAME, 4), Some(Seen { size: Some(size), ..Seen::clean(b"abc\0") }));
    }
}

#[test]
fn a_driver_that_reads_the_buffer_is_never_given_ours() {
    let driver = Driver::honest(&[0; 8]);
    assert_eq!(driver.read(CL_PROGRAM_BINARIES, 8), None);
    assert_eq!(driver.whole(CL_PROGRAM_BINARIES), None);
    assert_eq!(driver.asking(CL_PROGRAM_BINARIES, |question| question.attempt(8, true, Seen::of)), None);
    assert!(driver.calls.take().iter().all(Option::is_none));
}

#[test]
fn the_fast_path_gives_a_clean_scalar_that_is_admitted() {
    assert_eq!(Driver::honest(&7u32.to_ne_bytes()).scalar::<u32>(|value| value == 7).ok(), Some(7));
    assert_eq!(Driver::honest(&7u32.to_ne_bytes()).scalar::<u32>(|value| value != 7).ok(), None);
    assert_eq!(Driver::honest(&u64::MAX.to_ne_bytes()).scalar::<u64>(|_| true).ok(), Some(u64::MAX));
}

#[test]
fn the_fast_path_hands_over_the_poison_in_any_byte() {
    for position in 0..8 {
        let mut answer = [1; 8];
        answer[position] = POISON;
        assert!(Driver::honest(&answer).scalar::<u64>(|_| true).is_err(), "byte {position}");
    }
}

#[test]
fn the_full_path_sees_the_fast_paths_fault_without_repeating_the_call() {
    let writing = |length: usize, size: Option<usize>| {
        Driver::new(move |call| {
            call.write(0, &vec![1; length]);
            size.map_or(Status::SUCCESS, |size| call.succeed(size))
        })
    };
    let faulty = [
        ("an overrun", writing(SPARE, Some(4))),
        ("an unwritten byte", writing(3, Some(4))),
        ("an unwritten size", writing(4, None)),
        ("a wrong size", writing(4, Some(8))),
        ("a refusal", Driver::new(|_| Status::INVALID_DEVICE)),
    ];
    for (fault, driver) in faulty {
        let direct = driver.read(CL_DEVICE_MAX_COMPUTE_UNITS, 4);
        let direct_calls = driver.calls.take();
        let attempt = driver.scalar::<u32>(|_| true).expect_err(fault);
        let replayed = driver.asking(CL_DEVICE_MAX_COMPUTE_UNITS, |question| {
            question.replaying(Some(attempt)).read(4, Seen::of)
        });
        assert_eq!(replayed, direct, "{fault}");
        assert_eq!(driver.calls.take(), direct_calls, "{fault}");
    }
}

/// Small, or near the end of a pooled buffer, or past it.
fn sizes() -> impl Strategy<Value = usize> {
    prop_oneof![0..40usize, POOLED - 2 * GUARD..POOLED + 2 * GUARD, 0..3 * POOLED]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_honest_answer_is_relayed_unchanged(
        name in prop::sample::select(&[CL_DEVICE_NAME, CL_DEVICE_GLOBAL_MEM_SIZE, CL_PROGRAM_BINARY_SIZES, 0x7777][..]),
        pattern in prop::collection::vec(prop_oneof![any::<u8>(), Just(POISON), Just(SECOND_POISON)], 1..12),
        length in sizes(),
        capacity in prop_oneof![sizes().prop_map(Some), Just(Some(usize::MAX)), Just(None)],
    ) {
        let length = Query::by_value(name).and_then(|row| row.ty.fixed_size()).unwrap_or(length);
        let capacity = capacity.unwrap_or(length);
        let answer: Vec<u8> = pattern.into_iter().cycle().take(length).collect();
        let driver = Driver::honest(&answer);
        let read = driver.read(name, capacity).unwrap();
        if capacity < length {
            prop_assert_eq!((read.status, read.relayed), (Status::INVALID_VALUE, Vec::new()));
        } else {
            prop_assert_eq!(Seen { probe: None, ..read }, Seen::clean(&answer));
        }
        prop_assert_eq!(Seen { probe: None, ..driver.whole(name).unwrap() }, Seen::clean(&answer));
    }
}
