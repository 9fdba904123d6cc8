//! Queues and events.

use super::Checker;
use crate::api::Handle;
use crate::api::rows::clSetDefaultDeviceCommandQueue;
use crate::api::types::{DeviceId, Properties};
use crate::intercept::asking::Asker;
use crate::intercept::handles::root_limits;
use crate::intercept::reading;
use crate::rules::calls::{Check, event, queue};
use crate::spec::Function;
use crate::spec::table::CL_EVENT_COMMAND_EXECUTION_STATUS;

impl Checker<'_> {
    pub(super) fn create_queue(self, device: DeviceId, bits: u64) -> Check {
        self.has_device(device.0)?;
        queue::host_bits(bits, root_limits(self.call, device.0))
    }

    pub(super) unsafe fn create_queue_with(self, device: DeviceId, properties: Properties) -> Check {
        self.has_device(device.0)?;
        // SAFETY: the module's contract.
        let properties = unsafe { reading::properties(properties.0) }?;
        queue::properties(&properties, root_limits(self.call, device.0))
    }

    pub(super) fn set_default_queue(self, set: &clSetDefaultDeviceCommandQueue) -> Check {
        self.has_device(set.device.0)?;
        self.known.get(set.queue.0).map_or(Ok(()), |queue| queue::placed(queue, true))
    }

    pub(super) fn event_has_times(self, handle: Handle) -> Check {
        let Some(event) = self.subject() else { return Ok(()) };
        // SAFETY: it is a live event.
        let driver = unsafe { Asker::new(self.call, Function::Event, handle) };
        event::has_times(event, || Some(driver.number(CL_EVENT_COMMAND_EXECUTION_STATUS)? as i32))
    }
}
