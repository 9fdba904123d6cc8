//! Learns the world, once, in two steps: the platforms at the first call, and their devices when
//! the application first asks for one. Listing devices starts a driver's threads, which a program
//! that forks in between would lose.

use super::turn::Turn;
use super::{PROCESS, World, announce};
use crate::driver::{Dispatch, Handle, LivePlatform};
use crate::os::{self, Forever};
use crate::spec::Answers;
use crate::view::{self, Arrangement, PlatformInput};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Depth {
    Platforms,
    Devices,
}

/// The platforms to learn about.
pub struct Listing {
    pub platforms: Vec<(&'static Dispatch, Handle)>,
    /// `None` if we lie below the loader.
    pub loader: Option<&'static Dispatch>,
}

static WORLD: Forever<World> = Forever::empty();
/// [`WORLD`] once it has devices, unless every call needs the full path.
static FAST_WORLD: Forever<World> = Forever::empty();
/// The last world of each depth. A reloaded loader mostly leads to the same one, which is then reused.
static EARLIER: [Forever<World>; 2] = [const { Forever::empty() }; 2];

impl Listing {
    fn of(loader: &'static Dispatch) -> Self {
        // SAFETY: `list` passes valid outputs.
        let handles =
            Handle::list(|capacity, list, count| unsafe { loader.clGetPlatformIDs(capacity, list, count) });
        Self { platforms: handles.into_iter().map(|handle| (loader, handle)).collect(), loader: Some(loader) }
    }

    fn of_known(world: &World) -> Self {
        let platforms = world.platforms.iter().map(|platform| (platform.driver, platform.handle)).collect();
        Self { platforms, loader: world.loader }
    }

    fn needs_devices(&self) -> bool {
        if PROCESS.settings.view.chooses_devices() {
            return true;
        }
        // Where the loader lists the devices to sort its platforms, waiting for them gains nothing.
        #[cfg(unix)]
        if self.platforms.len() > 1 {
            return crate::driver::loader::Loader::calling().sorts_platforms();
        }
        false
    }
}

impl World {
    pub fn current() -> Option<&'static Self> {
        WORLD.get()
    }

    #[inline(always)]
    pub fn for_fast_path() -> Option<&'static Self> {
        FAST_WORLD.get_unannotated()
    }

    /// For a reloaded loader, whose handles may differ.
    pub fn forget() {
        FAST_WORLD.set(None);
        WORLD.set(None);
    }

    /// The platforms and devices that `loader` lists. `None` for a call that is only to be passed
    /// on, such as one that a driver makes while we ask it.
    #[inline]
    pub fn through(loader: &'static Dispatch) -> Option<&'static Self> {
        match Self::current() {
            Some(world) if world.depth == Depth::Devices => Some(world),
            _ => Self::learn(Depth::Devices, || Listing::of(loader)),
        }
    }

    /// The same, for a call that needs no device.
    pub fn platforms_through(loader: &'static Dispatch) -> Option<&'static Self> {
        match Self::current() {
            Some(world) if world.depth == Depth::Devices || !Turn::is_ours() => Some(world),
            _ => Self::learn(Depth::Platforms, || Listing::of(loader)),
        }
    }

    /// A world of at least this depth. `list` is called only if no platform is known yet.
    #[cold]
    #[inline(never)]
    pub fn learn(depth: Depth, list: impl FnOnce() -> Listing) -> Option<&'static Self> {
        let _turn = Turn::take()?;
        os::uncancellable(|| os::with_ample_stack(|| deepen(depth, list)));
        os::uncancellable(os::drop_start_up_pages);
        Self::current()
    }
}

/// Makes the current world at least this deep. The caller has the turn.
fn deepen(depth: Depth, list: impl FnOnce() -> Listing) {
    if let Some(known) = World::current() {
        if known.depth < depth {
            publish(&Listing::of_known(known), depth, Some(known));
        }
        return;
    }
    let listing = list();
    let with_devices = depth == Depth::Devices || listing.needs_devices();
    publish(&listing, if with_devices { Depth::Devices } else { Depth::Platforms }, None);
}

fn ask_drivers(listing: &Listing, depth: Depth) -> Vec<LivePlatform<'static>> {
    // SAFETY: each platform is its driver's.
    let ask = |&(driver, handle): &(&'static Dispatch, Handle)| unsafe {
        match depth {
            Depth::Platforms => LivePlatform::without_devices(driver, handle),
            Depth::Devices => LivePlatform::new(driver, handle),
        }
    };
    listing.platforms.iter().map(ask).collect()
}

/// `listed` is the world of platforms that the application has seen so far.
fn publish(listing: &Listing, depth: Depth, listed: Option<&World>) {
    let found = ask_drivers(listing, depth);
    let mut arrangement = arrange(&found, listing);
    if let Some(listed) = listed {
        arrangement.keep_showing(&listed.shown);
    }
    let fresh = World::new(listing, depth, &found, &arrangement);
    let earlier = &EARLIER[depth as usize];
    if let Some(same) = earlier.get().filter(|earlier| earlier.is_same_as(&fresh)) {
        return make_current(same);
    }
    let world = os::keep(fresh);
    if let Some(listed) = listed {
        for (platform, before) in world.platforms.iter().zip(&listed.platforms) {
            platform.scope.inherit(&before.scope);
        }
    }
    earlier.set(Some(world));
    make_current(world);
    announce::world(world, listed, &found, &arrangement);
}

fn arrange(found: &[LivePlatform<'_>], listing: &Listing) -> Arrangement {
    let inputs: Vec<PlatformInput<'_>> = found
        .iter()
        .map(|live| PlatformInput {
            answers: &live.platform,
            devices: live.devices.iter().map(|device| device as &dyn Answers).collect(),
            default: live.default,
        })
        .collect();
    view::arrange(&PROCESS.settings.view, &inputs, listing.loader.is_none())
}

fn make_current(world: &'static World) {
    WORLD.set(Some(world));
    let panics_on_purpose = cfg!(debug_assertions) && std::env::var_os("CLGUARD_PANIC_ON").is_some();
    let needs_full_path = world.depth == Depth::Platforms
        || PROCESS.reporter.announces
        || PROCESS.times_calls()
        || !PROCESS.settings.guard
        || os::sanitizer::watches_threads()
        || panics_on_purpose;
    if !needs_full_path {
        FAST_WORLD.set(Some(world));
    }
}
