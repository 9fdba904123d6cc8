//! The findings of `memory`: what kernels write where they must not, and reads of undefined contents.

use super::catalog::{KERNEL_OUT_OF_BOUNDS, READ_ONLY_WRITTEN, UNINITIALIZED_READ};
use super::ordering::{doing, kernel_name};
use crate::event::Finding;
use crate::objects::{Identity, Signature};
use crate::order::Use;
use crate::spec::text::counted;
use crate::stack::StackId;
use std::ops::RangeInclusive;

/// The size of each guard zone, in bytes.
pub const ZONE: usize = 4096;

/// A global size is seldom rounded up by more work-items than this.
const LARGEST_GROUP: usize = 4096;

/// A buffer or a shared allocation that a kernel was given.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub index: u32,
    pub object: Identity,
    pub size: usize,
    pub created: Option<StackId>,
    /// Where the argument starts in it, if the argument is a sub-buffer or an interior pointer.
    pub offset: usize,
}

pub struct Launch<'a> {
    pub kernel: Identity,
    pub signature: &'a Signature,
    /// 1 where the launch has fewer dimensions.
    pub global: [usize; 3],
}

/// The first and last byte that has changed in each zone, counted from the operand's start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Damage {
    pub before: Option<RangeInclusive<isize>>,
    pub after: Option<RangeInclusive<isize>>,
}

impl Launch<'_> {
    /// ``kernel#1 "blur", through argument 0, `global float* out`,``
    fn culprit(&self, operand: &Operand) -> String {
        let argument = self.signature.argument(operand.index);
        format!("{}, through {},", kernel_name(self.kernel, self.signature), argument.trim_end_matches(','))
    }

    pub fn out_of_bounds(&self, operand: &Operand, damage: &Damage) -> Finding {
        let element = self.signature.parameter(operand.index).and_then(|declared| declared.element_size);
        let mut places = Vec::new();
        if let Some(bytes) = &damage.before {
            places.push(format!("{}, before its start", spelt(&in_elements(bytes, element, operand))));
        }
        let after = damage.after.as_ref().map(|bytes| in_elements(bytes, element, operand));
        if let Some(bytes) = &after {
            places.push(format!("{}, past its end", spelt(bytes)));
        }
        let size = counted(operand.size as u64, "byte");
        let (culprit, object) = (self.culprit(operand), operand.object);
        let mut message = format!("{culprit} wrote outside {object} ({size}): {}", places.join(", and "));
        if reaches_a_zones_edge(damage, operand) {
            message += ". That is as far as the guard zone goes, so other memory may be damaged";
        }
        if let Some(cause) = after.and_then(|bytes| self.rounding(operand, *bytes.end() as usize, element)) {
            message += &cause;
        }
        KERNEL_OUT_OF_BOUNDS.found(message).related_to("created", operand.created)
    }

    /// If one element for each work-item explains a write up to the byte `last`.
    fn rounding(&self, operand: &Operand, last: usize, element: Option<usize>) -> Option<String> {
        let items = self.global.iter().try_fold(1_usize, |product, &size| product.checked_mul(size))?;
        let (room, written) = (operand.size - operand.offset, last + 1 - operand.offset);
        // A work-item may write several elements, or a struct.
        let implied = Some(written.div_ceil(items.max(1))).filter(|&it| it * items - written < it.min(4));
        let used = self.global.iter().rposition(|&size| size > 1).map_or(1, |last| last + 1);
        let explains = |&stride: &usize| {
            let (needed, excess) = (items.saturating_mul(stride), items.saturating_sub(room / stride));
            // With rows, the last work-item need not write the last byte.
            let is_reached = used > 1 || written + stride > needed.min(room + ZONE);
            let is_rounding = excess < LARGEST_GROUP || (used > 1 && excess < items / 2);
            room % stride == 0 && needed >= written && is_reached && is_rounding
        };
        let stride = element.into_iter().chain(implied).find(explains)?;
        let sizes: Vec<String> = self.global[..used].iter().map(usize::to_string).collect();
        let (global, fitting) = (sizes.join(" × "), room / stride);
        Some(format!(
            ". The global size, {global}, was rounded up past the {fitting} work-items that it has room for"
        ))
    }

    pub fn read_only_written(&self, operand: &Operand) -> Finding {
        let message =
            format!("{} changed {}, which is CL_MEM_READ_ONLY", self.culprit(operand), operand.object);
        READ_ONLY_WRITTEN.found(message).related_to("created", operand.created)
    }
}

/// Widens a range to whole elements, since a written byte may equal the one that it replaced.
fn in_elements(
    bytes: &RangeInclusive<isize>,
    element: Option<usize>,
    operand: &Operand,
) -> RangeInclusive<isize> {
    // A vector's lanes may be written one by one, and a word of the pattern never survives whole.
    let Some(unit) = element.map(|size| size.min(4) as isize) else { return bytes.clone() };
    let (first, last) =
        (bytes.start().div_euclid(unit) * unit, bytes.end().div_euclid(unit) * unit + unit - 1);
    if *bytes.start() < 0 { first..=last } else { first.max(operand.size as isize)..=last }
}

fn reaches_a_zones_edge(damage: &Damage, operand: &Operand) -> bool {
    const WORD: isize = 4;
    let (zone, size) = (ZONE as isize, operand.size as isize);
    damage.before.as_ref().is_some_and(|bytes| *bytes.start() < -zone + WORD)
        || damage.after.as_ref().is_some_and(|bytes| *bytes.end() >= size + zone - WORD)
}

fn spelt(bytes: &RangeInclusive<isize>) -> String {
    format!("bytes {} to {}", bytes.start(), bytes.end())
}

pub fn unwritten_read(read: &Use) -> Finding {
    UNINITIALIZED_READ.found(format!("{}, which nothing has written", doing(read)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Object;
    use crate::spec::declaration::Declaration;

    fn message(global: [usize; 3], element_size: Option<usize>, after: RangeInclusive<isize>) -> String {
        let parameters = Some(vec![Declaration { element_size, ..Declaration::default() }]);
        let signature = Signature { name: "k".into(), parameters, ..Signature::default() };
        let launch =
            Launch { kernel: Identity { kind: Object::Kernel, serial: 1 }, signature: &signature, global };
        let object = Identity { kind: Object::Buffer, serial: 2 };
        let operand = Operand { index: 0, object, size: 12_000, created: None, offset: 0 };
        launch.out_of_bounds(&operand, &Damage { before: None, after: Some(after) }).message
    }

    #[test]
    fn a_rounded_global_size_is_named_whatever_a_work_item_writes() {
        let cause = "The global size, 1024, was rounded up past the 1000 work-items";
        assert!(message([1024, 1, 1], None, 12_000..=12_287).contains(cause));
        assert!(message([1024, 1, 1], Some(4), 12_000..=12_286).contains(cause));
        assert!(
            message([64, 48, 1], Some(4), 12_000..=12_287).contains("64 × 48, was rounded up past the 3000")
        );
    }

    #[test]
    fn an_index_that_is_off_by_one_is_not_blamed_on_the_global_size() {
        for (items, element_size) in [(3000, Some(4)), (3000, None), (3072, Some(4)), (65_536, Some(4))] {
            let text = message([items, 1, 1], element_size, 12_000..=12_003);
            assert!(text.ends_with("bytes 12000 to 12003, past its end"), "{text}");
        }
    }

    #[test]
    fn a_write_to_the_zones_last_word_may_have_gone_further() {
        assert!(message([1, 1, 1], Some(4), 12_000..=16_095).contains("other memory"));
    }
}
