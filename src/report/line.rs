//! The text of one record.

use crate::append::append;
use crate::event::Site;
use crate::spec::text::push_escaped;

/// Built by appending, since the formatting machinery would be most of a trace's cost.
pub struct Line(pub String);

impl Line {
    #[inline(always)]
    pub fn put(&mut self, text: &str) -> &mut Self {
        append(&mut self.0, text);
        self
    }

    /// For text from a driver or a user.
    pub fn foreign(&mut self, text: &str) -> &mut Self {
        push_escaped(&mut self.0, text);
        self
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    pub fn origin(&mut self, kind: &str, pid: u32, thread: u32) -> &mut Self {
        self.put(kind).put("[").number(pid).put(":").number(thread).put("] ")
    }

    pub fn site(&mut self, site: &Site<'_>, arguments: Option<&str>) -> &mut Self {
        self.put(&site.function).put("(");
        let mut separator = "";
        for own in [&site.object, &site.query].into_iter().filter(|part| !part.is_empty()) {
            self.put(std::mem::replace(&mut separator, ", ")).put(own);
        }
        if let Some(arguments) = arguments {
            self.put(separator).foreign(arguments);
        }
        self.put(")")
    }
}
