//! The buffers that our kernels write their verdicts to. `kernels.cl` has a slot's layout.

use super::host_block::HostBlock;
use super::own::{Own, Patience, State};
use super::tools::Tools;
use crate::api::Handle;
use crate::objects::Identity;
use crate::os;
use crate::rules::memory::{Damage, ZONE};
use cl_sys::{CL_FALSE, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, CL_TRUE};
use std::ops::{Range, RangeInclusive};
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// How many allocations, and how many digests, one slot has room for.
pub const REGIONS: usize = 4;
pub const DIGESTS_PER_SLOT: usize = 8;
const SLOTS: usize = 256;
const DIGESTS: usize = 4 * REGIONS;
const TICKET: usize = DIGESTS + DIGESTS_PER_SLOT;
const WORDS: usize = 32;

/// The words of one slot.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Reading([u32; WORDS]);

pub struct Page {
    buffer: Own,
    /// What the buffer uses, on a CPU device. We keep it too, since Intel's driver destroys all buffers at exit.
    host: Option<Arc<HostBlock>>,
    /// Some slot may not be 0, so the page is not used again.
    is_spoilt: AtomicBool,
}

pub struct Slot {
    pub page: Arc<Page>,
    pub index: usize,
    pub ticket: u32,
}

/// The pages of one queue. Kernels on two queues that shared one might be made to wait for each other.
#[derive(Default)]
pub struct Desk {
    /// The one in use is the last.
    pages: Vec<Arc<Page>>,
    used: usize,
}

impl Desk {
    fn next_slot(&mut self) -> Option<Slot> {
        static TICKETS: AtomicU32 = AtomicU32::new(0);
        let page = self.pages.last().filter(|_| self.used < SLOTS)?.clone();
        self.used += 1;
        Some(Slot { page, index: self.used - 1, ticket: TICKETS.fetch_add(2, Relaxed) | 1 })
    }

    /// Those that no slot refers to any more.
    fn take_idle(&mut self) -> Vec<Arc<Page>> {
        self.used = SLOTS;
        self.pages.extract_if(.., |page| Arc::strong_count(page) == 1).collect()
    }
}

/// `None` if the queue's page is full.
pub fn free_slot(tools: &Tools, queue: Identity) -> Option<Slot> {
    tools.desks.lock()?.get_mut(&queue.serial)?.next_slot()
}

pub fn slot_of_new_page(tools: &Tools, queue: Identity) -> Option<Slot> {
    let idle = tools.desks.lock()?.entry(queue.serial).or_default().take_idle();
    let clean = idle.into_iter().find(|page| !page.is_spoilt.load(Relaxed));
    let page = clean.or_else(|| Page::new(tools).map(Arc::new))?;
    let mut desks = tools.desks.lock()?;
    let desk = desks.entry(queue.serial).or_default();
    desk.pages.push(page);
    desk.used = 0;
    desk.next_slot()
}

impl Page {
    fn new(tools: &Tools) -> Option<Self> {
        const SIZE: usize = SLOTS * size_of::<Reading>();
        let block = Arc::new(HostBlock::new(SIZE)?);
        let start = block.start();
        // SAFETY: the block has that size, and the driver copies it before it returns.
        let (buffer, host) = unsafe {
            start.write_bytes(0, SIZE);
            if tools.is_on_cpu() {
                (block.clone().into_buffer(tools)?, Some(block))
            } else {
                (tools.hidden_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, SIZE, start.cast())?, None)
            }
        };
        Some(Self { buffer, host, is_spoilt: AtomicBool::new(false) })
    }

    /// Has the driver copy those slots, whose kernels are complete.
    pub fn fetch(&self, tools: &Tools, slots: Range<usize>, patience: Patience) -> Option<Vec<Reading>> {
        let kit = tools.kit()?;
        let mut readings = Vec::new();
        readings.try_reserve_exact(slots.len()).ok()?;
        readings.resize(slots.len(), Reading([0; WORDS]));
        let (offset, size) = (slots.start * size_of::<Reading>(), size_of_val(readings.as_slice()));
        let (queue, buffer, to) = (kit.queue.handle, self.buffer.handle, readings.as_mut_ptr().cast());
        // SAFETY: all are ours, and the memory is not freed while the read may run.
        let read = |blocking, event| unsafe {
            tools.driver.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, 0, null(), event)
        };
        // On NVIDIA this takes a quarter of the time of waiting for an event.
        if patience == Patience::Unlimited {
            return os::uncancellable(|| read(CL_TRUE, null_mut())).is_ok().then_some(readings);
        }
        // SAFETY: it is a call of that driver's.
        let event = unsafe { Own::event(tools.driver, |event| read(CL_FALSE, event)) }?;
        // The launches are complete, so the device is not stalled.
        if event.wait(patience) != State::Complete {
            std::mem::forget(readings);
            return None;
        }
        Some(readings)
    }
}

impl Slot {
    pub fn buffer(&self) -> Handle {
        self.page.buffer.handle
    }

    pub fn first_word(&self) -> u32 {
        (self.index * WORDS) as u32
    }

    pub fn spoil(&self) {
        self.page.is_spoilt.store(true, Relaxed);
    }

    /// With no call of the driver's. The ticket shows that the kernel has run, and in this very memory.
    pub fn read_in_place(&self) -> Option<Reading> {
        let slots = self.page.host.as_ref()?.start().cast::<Reading>();
        // SAFETY: the slot is in the block, and any words make a reading.
        let reading = unsafe { slots.add(self.index).read_volatile() };
        (reading.0[TICKET] == self.ticket).then_some(reading)
    }
}

impl Reading {
    pub fn is_clean(&self) -> bool {
        self.0[..TICKET].iter().all(|&word| word == 0)
    }

    /// Of the allocation at `index`, which has `size` bytes.
    pub fn damage(&self, index: usize, size: usize) -> Option<Damage> {
        let in_zone = |word: usize, zone_start: isize| -> Option<RangeInclusive<isize>> {
            let (first, last) = (!self.0[word], self.0[word + 1].checked_sub(1)?);
            Some(zone_start + first as isize..=zone_start + last as isize)
        };
        let before = in_zone(4 * index, -(ZONE as isize));
        let damage = Damage { before, after: in_zone(4 * index + 2, size as isize) };
        (damage != Damage::default()).then_some(damage)
    }

    pub fn has_digest_changed(&self, index: usize) -> bool {
        self.0[DIGESTS + index] != 0
    }
}
