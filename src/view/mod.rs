//! What the application is shown, as a pure function of the settings and the drivers' answers.
//! The live library, `list`, `info` and the audit all call [`arrange`].
#![forbid(unsafe_code)]

mod angle;
mod arrangement;
mod aspects;
mod candidate;
mod dependents;
mod device;
mod draft;
mod honest;
pub mod kernels;
mod overlay;
mod platform;
mod policy;
mod rank;
mod select;
mod selector;
mod shown;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod unmatched;

pub use arrangement::{Arrangement, DeviceView, PlatformInput, PlatformView};
pub use aspects::aspect_names;
#[cfg(feature = "cli")]
pub use aspects::aspects;
pub use policy::{Clamp, Pattern, Policy, ProfileMode};
pub use select::arrange;
pub use selector::Selector;
#[cfg(feature = "cli")]
pub use selector::type_names;
pub use shown::View;
