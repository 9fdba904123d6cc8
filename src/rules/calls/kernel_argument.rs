//! Setting a kernel's arguments.

use super::{Check, broken, buffer, common, flags, queue, require};
use crate::event::Finding;
use crate::objects::{Facts, Signature};
use crate::rules::catalog::{ARG_ACCESS, ARG_INDEX, ARG_SIZE, ARG_VALUE};
use crate::spec::declaration::Takes;
use crate::spec::image::type_name;
use crate::spec::text::counted;
use crate::spec::version::V3_1;
use crate::spec::{Object, Status};
use cl_sys::*;

const HANDLE_SIZE: usize = size_of::<usize>();

/// One parameter of one kernel.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub kernel: &'a Facts,
    pub signature: &'a Signature,
    pub index: u32,
}

/// What is in a word where an object belongs, if it is none.
pub enum Stray<'a> {
    /// The handle was passed in place of its address.
    HandleByValue(&'a Facts),
    SharedMemory,
    Other(usize),
}

impl Parameter<'_> {
    #[inline(always)]
    pub fn takes(&self) -> Takes {
        self.signature.takes(self.index)
    }

    #[cold]
    pub fn named(&self) -> String {
        self.signature.argument(self.index)
    }

    #[inline(always)]
    pub fn exists(&self) -> Check {
        let Some(count) = self.signature.parameters.as_ref().map(Vec::len) else { return Ok(()) };
        require!(
            (self.index as usize) < count,
            ARG_INDEX,
            Status::INVALID_ARG_INDEX,
            "the index is {}, and \"{}\" has {}",
            self.index,
            self.signature.name,
            counted(count as u64, "argument")
        );
        Ok(())
    }

    /// All that can be told without reading the value.
    #[inline(always)]
    pub fn size_and_pointer(&self, size: usize, is_null: bool) -> Check {
        self.exists()?;
        match self.takes() {
            Takes::Unknown => Ok(()),
            Takes::Local => self.local(size, is_null),
            Takes::Value { size: declared } => {
                require!(
                    !is_null,
                    ARG_VALUE,
                    Status::INVALID_ARG_VALUE,
                    "{} takes a value; NULL was given",
                    self.named()
                );
                self.has_size(size, declared.unwrap_or(size))
            }
            // The size is then of nothing, and drivers ignore it.
            Takes::Buffer { .. } if is_null => Ok(()),
            _ if is_null => Err(self.wrong_value(format_args!("NULL was given"))),
            _ => {
                require!(
                    size == HANDLE_SIZE,
                    ARG_SIZE,
                    Status::INVALID_ARG_SIZE,
                    "{} takes a handle, which has {HANDLE_SIZE} bytes; the size given is {size}",
                    self.named()
                );
                Ok(())
            }
        }
    }

    #[inline(always)]
    fn has_size(&self, size: usize, declared: usize) -> Check {
        require!(
            size == declared,
            ARG_SIZE,
            Status::INVALID_ARG_SIZE,
            "{} takes {}; {size} {} given",
            self.named(),
            counted(declared as u64, "byte"),
            if size == 1 { "was" } else { "were" }
        );
        Ok(())
    }

    fn local(&self, size: usize, is_null: bool) -> Check {
        require!(
            is_null,
            ARG_VALUE,
            Status::INVALID_ARG_VALUE,
            "{} takes a size and NULL; a value was given",
            self.named()
        );
        let version = self.kernel.devices.first().and_then(|device| device.platform.shown);
        require!(
            size > 0 || version.is_none_or(|version| version >= V3_1),
            ARG_SIZE,
            Status::INVALID_ARG_SIZE,
            "{} was given 0 bytes, which needs OpenCL 3.1",
            self.named()
        );
        Ok(())
    }

    /// For a value that points to NULL.
    pub fn null_object(&self) -> Check {
        match self.takes() {
            Takes::Image { .. } | Takes::Pipe | Takes::Sampler | Takes::Queue => {
                Err(self.wrong_value(format_args!("the handle is NULL")))
            }
            _ => Ok(()),
        }
    }

    /// For a value that points to a live object.
    #[inline(always)]
    pub fn object(&self, object: &Facts) -> Check {
        let wanted = match self.takes() {
            Takes::Buffer { .. } => Object::Buffer,
            Takes::Image { .. } => Object::Image,
            Takes::Pipe => Object::Pipe,
            Takes::Sampler => Object::Sampler,
            Takes::Queue => Object::Queue,
            // It may be a number that only equals a handle.
            Takes::Value { .. } | Takes::Local => return Ok(()),
            Takes::Unknown => object.kind(),
        };
        if object.kind() != wanted {
            return Err(self.wrong_object(object, wanted));
        }
        common::same_context(self.kernel, object).map_err(|finding| self.prefixed(finding))?;
        match self.takes() {
            Takes::Image { image_type, access } => self.image(object, image_type, access),
            Takes::Queue if queue::is_on_device(object) == Some(false) => {
                Err(self.wrong_value(format_args!("{object} is on the host")))
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn wrong_object(&self, object: &Facts, wanted: Object) -> Box<Finding> {
        let finding = self.wrong_value(format_args!("{object} was given"));
        // A driver would read it as the type that it expects.
        if object.kind().handle_type() == wanted.handle_type() { finding } else { refusing(finding) }
    }

    fn image(&self, image: &Facts, image_type: Option<u32>, access: u32) -> Check {
        if let (Some(wanted), Some(shape)) = (image_type, image.shape())
            && shape.image_type != wanted
        {
            let (actual, wanted) = (type_name(shape.image_type), type_name(wanted));
            return Err(self.wrong_value(format_args!("{image} is a {actual}, not a {wanted}")));
        }
        let forbidding = match access {
            CL_KERNEL_ARG_ACCESS_READ_ONLY => CL_MEM_WRITE_ONLY,
            CL_KERNEL_ARG_ACCESS_WRITE_ONLY => CL_MEM_READ_ONLY,
            CL_KERNEL_ARG_ACCESS_READ_WRITE => CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
            _ => 0,
        };
        let present = image.memory().map_or(0, |memory| memory.flags & forbidding);
        require!(
            present == 0,
            ARG_ACCESS,
            Status::INVALID_ARG_VALUE,
            "{} was given {image}, which has {}",
            self.named(),
            flags::spelt(present)
        );
        Ok(())
    }

    /// The call is refused, since a driver would follow the word.
    pub fn stray(&self, stray: Stray<'_>) -> Box<Finding> {
        refusing(match stray {
            Stray::HandleByValue(object) => {
                self.wrong_value(format_args!("{object} itself was given, not the address of its handle"))
            }
            Stray::SharedMemory => self
                .wrong_value(format_args!("shared memory was given, which needs clSetKernelArgSVMPointer")),
            Stray::Other(word) => self.wrong_value(format_args!(
                "the value holds {word:#x}, which is no object. It may be host memory, or a pointer to it"
            )),
        })
    }

    /// For `clSetKernelArgSVMPointer`. `object` is what the pointer is the handle of.
    pub fn pointer(&self, object: Option<&Facts>) -> Check {
        const STATUS: Status = Status::INVALID_ARG_VALUE;
        self.exists()?;
        let is_pointer = matches!(self.takes(), Takes::Buffer { .. } | Takes::Unknown);
        require!(
            is_pointer,
            ARG_VALUE,
            STATUS,
            "{} is no pointer to global or constant memory",
            self.named()
        );
        let Some(object) = object else { return Ok(()) };
        let message = format_args!("{} was given {object}, which needs clSetKernelArg", self.named());
        Err(broken(&ARG_VALUE, STATUS, message))
    }

    /// For a call that the driver has failed with `status`, where the declaration did not tell us why.
    pub fn rejected(&self, size: usize, is_null: bool, status: Status) -> Check {
        let name = self.named();
        require!(
            status != Status::INVALID_ARG_SIZE,
            ARG_SIZE,
            status,
            "{name} does not take {}",
            counted(size as u64, "byte")
        );
        let is_about_value = [Status::INVALID_ARG_VALUE, Status::INVALID_MEM_OBJECT, Status::INVALID_SAMPLER]
            .contains(&status);
        require!(
            !is_about_value,
            ARG_VALUE,
            status,
            "{name} does not take {}",
            if is_null { "NULL" } else { "this value" }
        );
        Ok(())
    }

    /// At a launch on `queue`.
    pub fn usable(&self, object: &Facts, queue: &Facts) -> Check {
        if object.kind() != Object::Buffer {
            return Ok(());
        }
        buffer::usable(object, Some(queue)).map_err(|finding| self.prefixed(finding))
    }

    #[cold]
    pub fn prefixed(&self, mut finding: Box<Finding>) -> Box<Finding> {
        finding.message = format!("{}: {}", self.named().trim_end_matches(','), finding.message);
        finding
    }

    /// The status for a bad object.
    pub fn status(&self) -> Status {
        match self.takes() {
            Takes::Sampler => Status::INVALID_SAMPLER,
            Takes::Queue => Status::INVALID_DEVICE_QUEUE,
            _ => Status::INVALID_MEM_OBJECT,
        }
    }

    #[cold]
    fn wrong_value(&self, but: std::fmt::Arguments<'_>) -> Box<Finding> {
        let wanted = match self.takes() {
            Takes::Buffer { .. } => "a buffer",
            Takes::Image { .. } => "an image",
            Takes::Pipe => "a pipe",
            Takes::Sampler => "a sampler",
            Takes::Queue => "a queue on the device",
            _ => "the address of its value",
        };
        broken(&ARG_VALUE, self.status(), format_args!("{} takes {wanted}; {but}", self.named()))
    }
}

fn refusing(mut finding: Box<Finding>) -> Box<Finding> {
    finding.message += ". The call was refused";
    finding.refuses = true;
    finding
}
