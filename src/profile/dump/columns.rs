//! The layouts with a label and a value on each line: `clinfo`'s default, `--raw` and the AMD SDK's.
//! Indentation is not used, because pastes lose it.

use super::label_table::Label;
use super::labels::{self, Layout};
use super::model::{Dump, PlatformListing, Section};
use super::open_value::OpenValue;
use super::values::{self, Failure};
use crate::profile::paste::Line;
use crate::profile::source::MAX_DEVICES;
use crate::spec::table::*;
use crate::spec::{Answer, Answers, Function, Query};

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Between,
    Platform,
    /// Only lines in the device's own layout count: prose such as `Version: 2` resembles another's.
    Device(Layout),
    OfflineDevices,
    /// The sections after the last device, which repeat names.
    Trailer,
}

/// The line is counted and reported, and reading goes on.
struct NotUnderstood;

#[derive(Default)]
struct Reader {
    dump: Dump,
    place: Place,
    /// The index of the platform whose devices are being listed.
    owner: Option<usize>,
    open: Option<OpenValue>,
    /// The number of the last line that `open` has taken.
    open_until: usize,
    /// The number of the line that is being read.
    line: usize,
}

/// `None` if no block has a line that starts a dump or a device.
pub fn read(blocks: &[Vec<Line>]) -> Option<Dump> {
    let mut dumps = blocks.iter().filter(|lines| lines.iter().any(starts_dump_or_device)).peekable();
    dumps.peek()?;
    let mut reader = Reader::default();
    for lines in dumps {
        for line in lines {
            match reader.read_line(line) {
                Err(NotUnderstood) => reader.dump.skip(line),
                // Prose may follow the trailer, where every line is accepted.
                Ok(()) if reader.place == Place::Trailer => {}
                Ok(()) => reader.dump.understood.push(line.number),
            }
        }
        reader.close_value(false);
        reader.place = Place::Between;
    }
    Some(reader.dump)
}

fn starts_dump_or_device(line: &Line) -> bool {
    let text = spaced(line);
    let Some((layout, label, value)) = labels::split(&text) else { return false };
    matches!(label, Label::PlatformCount | Label::DeviceCount) || starts_device(layout, label, value)
}

/// Text copied from a web page has no-break spaces between its columns.
fn spaced(line: &Line) -> String {
    line.text.replace('\u{A0}', " ")
}

fn starts_device(layout: Layout, label: Label, value: &str) -> bool {
    match layout {
        // A report's own `Device Type: GPU` is not one.
        Layout::AmdSdk => label == Label::One(CL_DEVICE_TYPE) && value.starts_with("CL_"),
        Layout::Default | Layout::Raw => label == Label::One(CL_DEVICE_NAME),
    }
}

fn is_platform_query(key: u32) -> bool {
    Query::by_value(key).is_some_and(|row| row.function == Function::Platform)
}

impl Reader {
    fn read_line(&mut self, line: &Line) -> Result<(), NotUnderstood> {
        let text = spaced(line);
        let follows_blank = line.number > self.line + 1;
        self.line = line.number;
        if follows_blank && matches!(self.open, Some(OpenValue::Extensions { .. })) {
            self.close_value(true);
        }
        if !line.ended && self.place != Place::Trailer && !values::is_visibly_whole(&text) {
            return self.leave_out_last_line(&text);
        }
        if self.extend_open_value(&text) {
            self.open_until = line.number;
            return Ok(());
        }
        let parts = labels::split(&text);
        if self.ignores(parts.map(|(_, label, _)| label)) {
            return Ok(());
        }
        let (layout, label, value) = parts.ok_or(NotUnderstood)?;
        if matches!(self.place, Place::Device(own) if own != layout) && label != Label::PlatformCount {
            return Err(NotUnderstood);
        }
        self.close_value(true);
        self.apply(layout, label, value)
    }

    /// Whether the line belongs to the open value.
    fn extend_open_value(&mut self, text: &str) -> bool {
        match &mut self.open {
            Some(open) => open.extend(text),
            None => false,
        }
    }

    /// The trailer and the offline devices are ignored up to the line that ends them.
    fn ignores(&self, label: Option<Label>) -> bool {
        match (self.place, label) {
            (_, Some(Label::PlatformCount | Label::Trailer)) => false,
            (Place::OfflineDevices, Some(Label::One(CL_PLATFORM_NAME))) => false,
            (place, _) => matches!(place, Place::Trailer | Place::OfflineDevices),
        }
    }

    fn leave_out_last_line(&mut self, text: &str) -> Result<(), NotUnderstood> {
        if self.extend_open_value(text) {
            self.open = None;
        } else {
            let (_, label, value) = labels::split(text).ok_or(NotUnderstood)?;
            self.close_value(label == Label::Trailer || !value.is_empty());
            if matches!(label, Label::Ignored | Label::Trailer) {
                return Ok(());
            }
        }
        self.dump.notices.push(format!(
            "line {} may be cut short, so it is left out; if it is whole, end it with a line break",
            self.line
        ));
        Ok(())
    }

    fn apply(&mut self, layout: Layout, label: Label, value: &str) -> Result<(), NotUnderstood> {
        let count = || value.parse().map_err(|_| NotUnderstood);
        match label {
            Label::PlatformCount => self.announce_platforms(count()?),
            Label::DeviceCount => self.announce_devices(count()?)?,
            Label::OfflineDevices => self.place = Place::OfflineDevices,
            Label::Trailer => self.place = Place::Trailer,
            Label::Ignored => {}
            Label::One(key) if is_platform_query(key) => {
                self.enter_platform(key)?;
                self.read_value(layout, label, value)?;
            }
            _ => {
                self.enter_device(layout, label, value)?;
                self.read_value(layout, label, value)?;
            }
        }
        Ok(())
    }

    fn announce_platforms(&mut self, count: usize) {
        self.dump.announced_platforms =
            Some(self.dump.announced_platforms.unwrap_or(0).saturating_add(count));
        self.place = Place::Between;
        self.owner = None;
        // What came before the dump was prose.
        while self.dump.platforms.last().is_some_and(|platform| !platform.is_reached()) {
            self.dump.platforms.pop();
        }
    }

    fn announce_devices(&mut self, count: usize) -> Result<(), NotUnderstood> {
        // A platform has one count, so a second one is not its own.
        if self.owning_platform()?.announced_devices.is_some() {
            self.owner = None;
        }
        self.owning_platform()?.announced_devices = Some(count);
        self.place = Place::Between;
        Ok(())
    }

    /// Starts a platform, unless one is being read and does not have `key` yet.
    fn enter_platform(&mut self, key: u32) -> Result<(), NotUnderstood> {
        if self.place != Place::Platform || self.section().ok_or(NotUnderstood)?.answers.contains_key(&key) {
            self.dump.platforms.push(PlatformListing::default());
            self.place = Place::Platform;
            self.owner = None;
        }
        Ok(())
    }

    /// Starts a device if this line does. Fails if the line belongs to no device.
    fn enter_device(&mut self, layout: Layout, label: Label, value: &str) -> Result<(), NotUnderstood> {
        // The vendor follows the name, so a second one is a device whose name was lost.
        let repeats_vendor = layout != Layout::AmdSdk
            && label == Label::One(CL_DEVICE_VENDOR)
            && self.section().is_some_and(|section| section.answers.contains_key(&CL_DEVICE_VENDOR));
        if starts_device(layout, label, value) || repeats_vendor {
            self.owning_platform()?.devices.push(Section::default());
            self.place = Place::Device(layout);
        }
        if self.place == Place::Device(layout) { Ok(()) } else { Err(NotUnderstood) }
    }

    fn read_value(&mut self, layout: Layout, label: Label, value: &str) -> Result<(), NotUnderstood> {
        match values::failure(value) {
            Some(Failure::Refused(key, status)) => return self.store(self.line, key, Err(status)),
            Some(Failure::Other) => return Ok(()),
            None => {}
        }
        self.open = OpenValue::start(layout, label, value);
        if self.open.is_some() {
            self.open_until = self.line;
            return Ok(());
        }
        for (key, value) in values::of_label(label, value).ok_or(NotUnderstood)? {
            self.store(self.line, key, Ok(value))?;
        }
        Ok(())
    }

    fn owning_platform(&mut self) -> Result<&mut PlatformListing, NotUnderstood> {
        let owner = match self.owner {
            Some(owner) => owner,
            None => self.resolve_heading(),
        };
        self.owner = Some(owner);
        self.dump.platforms.get_mut(owner).ok_or(NotUnderstood)
    }

    /// A dump describes its platforms first, then repeats each one's name above its devices.
    /// Returns the index of the platform that such a heading stands for.
    fn resolve_heading(&mut self) -> usize {
        let platforms = &mut self.dump.platforms;
        let heading = match self.place {
            Place::Platform => platforms.pop().unwrap_or_default(),
            _ => PlatformListing::default(),
        };
        if let Some(index) = described_earlier(platforms, &heading.own) {
            return index;
        }
        platforms.push(heading);
        platforms.len() - 1
    }

    fn section(&mut self) -> Option<&mut Section> {
        match self.place {
            Place::Platform => Some(&mut self.dump.platforms.last_mut()?.own),
            Place::Device(_) => self.dump.platforms.get_mut(self.owner?)?.devices.last_mut(),
            _ => None,
        }
    }

    /// The first answer stands. A different second one is not understood.
    fn store(&mut self, line: usize, key: u32, answer: Answer) -> Result<(), NotUnderstood> {
        let section = self.section().ok_or(NotUnderstood)?;
        section.lines.entry(key).or_insert(line);
        let stored = section.answers.entry(key).or_insert_with(|| answer.clone());
        if *stored == answer { Ok(()) } else { Err(NotUnderstood) }
    }

    fn close_value(&mut self, dump_goes_on: bool) {
        if let Some(open) = self.open.take()
            && let Some(section) = self.section()
            && let Some((key, value)) = open.finish(&section.answers, dump_goes_on)
        {
            // Its lines are already counted as understood.
            let _ = self.store(self.open_until, key, Ok(value));
        }
    }
}

/// The index of the platform that `heading`, which has only a name, stands for.
fn described_earlier(platforms: &[PlatformListing], heading: &Section) -> Option<usize> {
    if heading.answers.len() != 1 {
        return None;
    }
    let name = heading.answers.text(CL_PLATFORM_NAME)?;
    let find = |is_meant: &dyn Fn(String) -> bool| {
        platforms.iter().take(MAX_DEVICES).position(|platform| {
            !platform.is_reached() && platform.own.answers.text(CL_PLATFORM_NAME).is_some_and(is_meant)
        })
    };
    // `--raw` indents the heading further, so a terminal clips it sooner.
    find(&|own| own == name).or_else(|| find(&|own| own.starts_with(&name)))
}
