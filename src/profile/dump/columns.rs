//! The layouts with a label and a value on each line: `clinfo`'s default, `--raw` and the AMD SDK's.
//! Indentation is not used, because pastes lose it.

use super::label_table::Label;
use super::labels::{self, Layout};
use super::model::{Dump, PlatformListing, Section};
use super::open_value::OpenValue;
use super::values;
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
    let is_landmark = |line: &Line| {
        labels::split(&spaced(line)).is_some_and(|(layout, label, value)| {
            matches!(label, Label::PlatformCount | Label::DeviceCount) || starts_device(layout, label, value)
        })
    };
    let mut dumps = blocks.iter().filter(|lines| lines.iter().any(is_landmark)).peekable();
    dumps.peek()?;
    let mut reader = Reader::default();
    for lines in dumps {
        for line in lines {
            match reader.take(line) {
                None => reader.dump.skip(line),
                // Prose may follow the trailer, where every line is accepted.
                Some(()) if reader.place == Place::Trailer => {}
                Some(()) => reader.dump.understood.push(line.number),
            }
        }
        reader.close_value(false);
        reader.place = Place::Between;
    }
    Some(reader.dump)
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
    /// `None` if the line is not understood.
    fn take(&mut self, line: &Line) -> Option<()> {
        let text = spaced(line);
        let follows_blank = std::mem::replace(&mut self.line, line.number) + 1 < line.number;
        if follows_blank && matches!(self.open, Some(OpenValue::Extensions { .. })) {
            self.close_value(true);
        }
        if !line.ended && self.place != Place::Trailer && !values::is_visibly_whole(&text) {
            return self.leave_out_last_line(line, &text);
        }
        if self.open.as_mut().is_some_and(|open| open.extend(&text)) {
            self.open_until = line.number;
            return Some(());
        }
        let parts = labels::split(&text);
        let is_ignored = match (self.place, parts.map(|(_, label, _)| label)) {
            (_, Some(Label::PlatformCount | Label::Trailer)) => false,
            (Place::OfflineDevices, Some(Label::One(CL_PLATFORM_NAME))) => false,
            (place, _) => matches!(place, Place::Trailer | Place::OfflineDevices),
        };
        if is_ignored {
            return Some(());
        }
        let (layout, label, value) = parts?;
        if matches!(self.place, Place::Device(own) if own != layout) && label != Label::PlatformCount {
            return None;
        }
        self.close_value(true);
        self.apply(layout, label, value)
    }

    fn leave_out_last_line(&mut self, line: &Line, text: &str) -> Option<()> {
        if self.open.take_if(|open| open.extend(text)).is_none() {
            let (_, label, value) = labels::split(text)?;
            self.close_value(label == Label::Trailer || !value.is_empty());
            if matches!(label, Label::Ignored | Label::Trailer) {
                return Some(());
            }
        }
        self.dump.notices.push(format!(
            "line {} may be cut short, so it is left out; if it is whole, end it with a line break",
            line.number
        ));
        Some(())
    }

    fn apply(&mut self, layout: Layout, label: Label, value: &str) -> Option<()> {
        // The vendor follows the name, so a second one is a device whose name was lost.
        let repeats_vendor = layout != Layout::AmdSdk
            && label == Label::One(CL_DEVICE_VENDOR)
            && self.section().is_some_and(|section| section.answers.contains_key(&CL_DEVICE_VENDOR));
        match label {
            Label::PlatformCount => {
                let total = self.dump.announced_platforms.unwrap_or(0).saturating_add(value.parse().ok()?);
                (self.dump.announced_platforms, self.place, self.owner) = (Some(total), Place::Between, None);
                // What came before the dump was prose.
                while self.dump.platforms.pop_if(|platform| !platform.is_reached()).is_some() {}
            }
            Label::DeviceCount => {
                let count = value.parse().ok()?;
                // A platform has one count, so a second one is not its own.
                if self.owning_platform()?.announced_devices.is_some() {
                    self.owner = None;
                }
                self.owning_platform()?.announced_devices = Some(count);
                self.place = Place::Between;
            }
            Label::OfflineDevices => self.place = Place::OfflineDevices,
            Label::Trailer => self.place = Place::Trailer,
            Label::Ignored => {}
            Label::One(key) if is_platform_query(key) => {
                if self.place != Place::Platform || self.section()?.answers.contains_key(&key) {
                    self.dump.platforms.push(PlatformListing::default());
                    (self.place, self.owner) = (Place::Platform, None);
                }
                self.read_value(layout, label, value)?;
            }
            _ => {
                if starts_device(layout, label, value) || repeats_vendor {
                    self.owning_platform()?.devices.push(Section::default());
                    self.place = Place::Device(layout);
                }
                (self.place == Place::Device(layout)).then_some(())?;
                self.read_value(layout, label, value)?;
            }
        }
        Some(())
    }

    fn read_value(&mut self, layout: Layout, label: Label, value: &str) -> Option<()> {
        if let Some(failure) = values::failure(value) {
            return failure.into_iter().try_for_each(|(key, status)| self.store(key, Err(status)));
        }
        self.open = OpenValue::start(layout, label, value);
        if self.open.is_some() {
            self.open_until = self.line;
            return Some(());
        }
        values::of_label(label, value)?.into_iter().try_for_each(|(key, value)| self.store(key, Ok(value)))
    }

    /// A dump describes its platforms first, then repeats each one's name above its devices.
    fn owning_platform(&mut self) -> Option<&mut PlatformListing> {
        let platforms = &mut self.dump.platforms;
        if self.owner.is_none() {
            let heading = platforms.pop_if(|_| self.place == Place::Platform).unwrap_or_default();
            self.owner = described_earlier(platforms, &heading.own).or_else(|| {
                platforms.push(heading);
                Some(platforms.len() - 1)
            });
        }
        platforms.get_mut(self.owner?)
    }

    fn section(&mut self) -> Option<&mut Section> {
        match self.place {
            Place::Platform => Some(&mut self.dump.platforms.last_mut()?.own),
            Place::Device(_) => self.dump.platforms.get_mut(self.owner?)?.devices.last_mut(),
            _ => None,
        }
    }

    fn store(&mut self, key: u32, answer: Answer) -> Option<()> {
        self.store_from(self.line, key, answer)
    }

    /// The first answer stands. A different second one is not understood.
    fn store_from(&mut self, line: usize, key: u32, answer: Answer) -> Option<()> {
        let section = self.section()?;
        section.lines.entry(key).or_insert(line);
        (*section.answers.entry(key).or_insert_with(|| answer.clone()) == answer).then_some(())
    }

    fn close_value(&mut self, dump_goes_on: bool) {
        if let Some(open) = self.open.take()
            && let Some(section) = self.section()
            && let Some((key, value)) = open.finish(&section.answers, dump_goes_on)
        {
            self.store_from(self.open_until, key, Ok(value));
        }
    }
}

/// The index of the platform that `heading`, which has only a name, stands for.
fn described_earlier(platforms: &[PlatformListing], heading: &Section) -> Option<usize> {
    let name = heading.answers.text(CL_PLATFORM_NAME).filter(|_| heading.answers.len() == 1)?;
    let find = |is_meant: &dyn Fn(String) -> bool| {
        platforms.iter().take(MAX_DEVICES).position(|platform| {
            !platform.is_reached() && platform.own.answers.text(CL_PLATFORM_NAME).is_some_and(is_meant)
        })
    };
    // `--raw` indents the heading further, so a terminal clips it sooner.
    find(&|own| own == name).or_else(|| find(&|own| own.starts_with(&name)))
}
