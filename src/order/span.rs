//! Sets of bytes: a range, or a rectangle with gaps between its rows and slices.

use std::ops::Range;

/// Rectangles with equal pitches meet in their first rows or never, so few steps are needed.
const MAX_STEPS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    start: usize,
    width: usize,
    rows: usize,
    row_pitch: usize,
    slices: usize,
    slice_pitch: usize,
}

/// The shortest range that has both.
pub fn hull_of(earlier: Option<&Range<usize>>, new: Range<usize>) -> Range<usize> {
    earlier.map_or(new.clone(), |earlier| earlier.start.min(new.start)..earlier.end.max(new.end))
}

impl Span {
    /// `None` if it is empty, or ends past the address space.
    pub fn linear(start: usize, size: usize) -> Option<Self> {
        Self::rectangle(start, [0; 3], [size, 1, 1], [0, 0])
    }

    /// The first coordinate is in bytes, and a pitch of 0 stands for the tightest. `None` too if
    /// its rows or slices overlap.
    pub fn rectangle(
        base: usize,
        origin: [usize; 3],
        region: [usize; 3],
        pitches: [usize; 2],
    ) -> Option<Self> {
        let [width, rows, slices] = region;
        let row_pitch = if pitches[0] == 0 { width } else { pitches[0] };
        let tightest = row_pitch.checked_mul(rows)?;
        let slice_pitch = if pitches[1] == 0 { tightest } else { pitches[1] };
        if region.contains(&0) || row_pitch < width || slice_pitch < tightest {
            return None;
        }
        let moved = |from: usize, [x, y, z]: [usize; 3]| {
            from.checked_add(x)?
                .checked_add(y.checked_mul(row_pitch)?)?
                .checked_add(z.checked_mul(slice_pitch)?)
        };
        let start = moved(base, origin)?;
        let size = moved(start, [width, rows - 1, slices - 1])? - start;
        if size == width * rows * slices {
            return Some(Self { start, width: size, rows: 1, row_pitch: size, slices: 1, slice_pitch: size });
        }
        Some(Self { start, width, rows, row_pitch, slices, slice_pitch })
    }

    /// From its first byte to its last.
    pub fn hull(&self) -> Range<usize> {
        self.start..self.row(self.row_count() - 1).end
    }

    /// Of all slices together.
    pub fn row_count(&self) -> usize {
        self.rows * self.slices
    }

    pub fn row(&self, index: usize) -> Range<usize> {
        let (slice, row) = if index == 0 { (0, 0) } else { (index / self.rows, index % self.rows) };
        let start = self.start + slice * self.slice_pitch + row * self.row_pitch;
        start..start + self.width
    }

    /// Whether its hull has a byte of `range`.
    pub fn meets(&self, range: &Range<usize>) -> bool {
        let own = self.hull();
        own.start < range.end && range.start < own.end
    }

    /// It may say no of a rectangle that does.
    pub fn covers(&self, other: &Self) -> bool {
        let (own, others) = (self.hull(), other.hull());
        self == other || (self.row_count() == 1 && own.start <= others.start && others.end <= own.end)
    }

    /// From the first byte that both have, to where the earlier of them ends.
    pub fn overlap(&self, other: &Self) -> Option<Range<usize>> {
        let mut candidate = self.start.max(other.start);
        let end = self.hull().end.min(other.hull().end);
        if candidate >= end {
            return None;
        }
        for _ in 0..MAX_STEPS {
            let own = self.first_from(candidate)?;
            candidate = other.first_from(own)?;
            if candidate == own {
                return Some(candidate..end);
            }
        }
        None
    }

    /// Its first byte at or after `offset`.
    fn first_from(&self, offset: usize) -> Option<usize> {
        let inside = offset.saturating_sub(self.start);
        let (slice, in_slice) = (inside / self.slice_pitch, inside % self.slice_pitch);
        let (row, in_row) = (in_slice / self.row_pitch, in_slice % self.row_pitch);
        if slice >= self.slices {
            return None;
        }
        if row < self.rows && in_row < self.width {
            return Some(self.start + inside);
        }
        let next = slice * self.rows + (row + 1).min(self.rows);
        (next < self.row_count()).then(|| self.row(next).start)
    }
}
