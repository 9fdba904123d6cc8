//! Rectangles in buffers and in host memory.

use super::{Check, buffer, require};
use crate::objects::Facts;
use crate::rules::catalog::{COPY_OVERLAP, OUT_OF_BOUNDS, REGION};
use crate::spec::Status;

const STATUS: Status = Status::INVALID_VALUE;

/// One side of a transfer. Its first coordinate is in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    origin: [usize; 3],
    region: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
}

pub fn not_empty(region: [usize; 3]) -> Check {
    require!(
        !region.contains(&0),
        REGION,
        STATUS,
        "the region {region:?} has a side of 0; an unused one is 1"
    );
    Ok(())
}

impl Rectangle {
    /// `side` names the pitches' owner. A pitch of 0 stands for the tightest.
    pub fn new(side: &str, origin: [usize; 3], region: [usize; 3], pitches: [usize; 2]) -> Check<Self> {
        not_empty(region)?;
        let [width, height, _] = region;
        let row_pitch = if pitches[0] == 0 { width } else { pitches[0] };
        require!(
            row_pitch >= width,
            REGION,
            STATUS,
            "the {side} row pitch is {row_pitch}, and a row has {width} bytes"
        );
        let tightest = row_pitch.saturating_mul(height);
        let slice_pitch = if pitches[1] == 0 { tightest } else { pitches[1] };
        require!(
            slice_pitch >= tightest,
            REGION,
            STATUS,
            "the {side} slice pitch is {slice_pitch}, and {height} rows of {row_pitch} bytes take {tightest}"
        );
        require!(
            pitches[1].is_multiple_of(row_pitch),
            REGION,
            STATUS,
            "the {side} slice pitch {slice_pitch} is no multiple of its row pitch {row_pitch}"
        );
        Ok(Self { origin, region, row_pitch, slice_pitch })
    }

    fn offset_of(&self, [x, y, z]: [usize; 3]) -> usize {
        let rows = y.saturating_mul(self.row_pitch);
        z.saturating_mul(self.slice_pitch).saturating_add(rows).saturating_add(x)
    }

    fn start(&self) -> usize {
        self.offset_of(self.origin)
    }

    /// The offset after its last byte.
    fn end(&self) -> usize {
        let [width, height, depth] = self.region;
        self.start().saturating_add(self.offset_of([width, height - 1, depth - 1]))
    }

    pub fn within(&self, buffer: &Facts) -> Check {
        let length = buffer.memory().map_or(0, |memory| memory.size);
        let Self { origin, region, row_pitch, slice_pitch } = self;
        require!(
            length == 0 || self.end() <= length,
            OUT_OF_BOUNDS,
            STATUS,
            "the region {region:?} at {origin:?}, with pitches of {row_pitch} and {slice_pitch}, ends at {}, and {buffer} has {length} bytes",
            self.end()
        );
        Ok(())
    }

    /// Whether it shares a byte with itself when moved by `distance`.
    pub(super) fn overlaps_at(&self, distance: usize) -> bool {
        let [width, height, depth] = self.region;
        // The distance must be some slices, rows and bytes, each less than the region's side.
        let nearest = |distance: usize, pitch: usize| {
            let (whole, rest) = (distance / pitch, distance % pitch);
            [(whole, rest), (whole.saturating_add(1), pitch - rest)]
        };
        for (slices, rest) in nearest(distance, self.slice_pitch) {
            for (rows, bytes) in nearest(rest, self.row_pitch) {
                if slices < depth && rows < height && bytes < width {
                    return true;
                }
            }
        }
        false
    }
}

pub fn no_overlap(source: (&Facts, &Rectangle), destination: (&Facts, &Rectangle)) -> Check {
    let ((source, from), (destination, to)) = (source, destination);
    let Some((from_base, to_base)) = buffer::shared_origins(source, destination) else { return Ok(()) };
    // Versions differ over whether one equal pitch is enough.
    require!(
        source.identity != destination.identity
            || from.row_pitch == to.row_pitch
            || from.slice_pitch == to.slice_pitch,
        REGION,
        STATUS,
        "a copy within {source} has the pitches {} and {} on one side, and {} and {} on the other",
        from.row_pitch,
        from.slice_pitch,
        to.row_pitch,
        to.slice_pitch
    );
    if (from.row_pitch, from.slice_pitch) != (to.row_pitch, to.slice_pitch) {
        return Ok(());
    }
    let distance = from.start().saturating_add(from_base).abs_diff(to.start().saturating_add(to_base));
    require!(
        !from.overlaps_at(distance),
        COPY_OVERLAP,
        Status::MEM_COPY_OVERLAP,
        "the region {:?} at {:?} of {source} overlaps that at {:?} of {destination}",
        from.region,
        from.origin,
        to.origin
    );
    Ok(())
}
